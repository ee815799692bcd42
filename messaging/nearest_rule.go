//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/internal/nearest"
	"github.com/shoal/shoal/step"
)

// MaxNearest is the most messages that a rule can ask for by distance.
const MaxNearest = 1 << 15

// Nearest yields the k nearest of the messages within r of a position, the agent's own included, in the order of
// [Spatial2D.ReadNearest]. The step fails unless k is from 0 to [MaxNearest].
func (in *In2D[M]) Nearest(x, y, r float32, k int) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		l := in.port.list
		near(&l.byDistance, &l.source.Index, &l.at, nil, false, false, x, y, 0, r, ask(r, k, 0), func(i int32, at Offset3D) bool {
			return yield(&l.msgs[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// NearestOthers is [In2D.Nearest] among the messages that are not the agent's own.
func (in *In2D[M]) NearestOthers(c *step.Ctx, x, y, r float32, k int) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		l, left := in.port.list, int32(k)
		near(&l.byDistance, &l.source.Index, &l.at, nil, false, false, x, y, 0, r, ask(r, k, l.mostOwn), func(i int32, at Offset3D) bool {
			return !l.counts(c, i, &left) || yield(&l.msgs[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// Nearest is [In2D.Nearest] with a z.
func (in *In3D[M]) Nearest(x, y, z, r float32, k int) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		l := in.port.list
		near(&l.byDistance, &l.source.Index, &l.at, nil, true, false, x, y, z, r, ask(r, k, 0), func(i int32, at Offset3D) bool {
			return yield(&l.msgs[i], at)
		})
	}
}

// NearestOthers is [In3D.Nearest] among the messages that are not the agent's own.
func (in *In3D[M]) NearestOthers(c *step.Ctx, x, y, z, r float32, k int) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		l, left := in.port.list, int32(k)
		near(&l.byDistance, &l.source.Index, &l.at, nil, true, false, x, y, z, r, ask(r, k, l.mostOwn), func(i int32, at Offset3D) bool {
			return !l.counts(c, i, &left) || yield(&l.msgs[i], at)
		})
	}
}

// ask returns what to ask a site for k messages, and for as many more as may be the agent's own.
func ask(r float32, k int, own int32) float32 {
	if k < 0 || k > MaxNearest {
		panic("messaging: the number of nearest messages is negative, or above MaxNearest")
	}
	if own > nearest.MaxAsked-MaxNearest {
		panic("messaging: NearestOthers cannot read a list that 32,768 or more ports have written")
	}
	return nearest.Ask(r, int32(k)+own)
}

// counts reports whether message i is one of those that the agent has left to find, and if so counts it.
func (l *spatial[M]) counts(c *step.Ctx, i int32, left *int32) bool {
	if l.senders[i] == c.Sender() || *left == 0 {
		return false
	}
	*left--
	return true
}
