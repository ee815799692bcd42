//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/step"
)

// Offset2D leads from a query to a message, the shorter way round a periodic axis. D2 is its squared length.
type Offset2D struct{ DX, DY, D2 float32 }

// Offset3D leads from a query to a message, the shorter way round a periodic axis. D2 is its squared length.
type Offset3D struct{ DX, DY, DZ, D2 float32 }

// All yields every message, in output order.
func (in *In[M]) All() iter.Seq[*M] {
	return func(yield func(*M) bool) {
		for i := range in.list.msgs {
			if !yield(&in.list.msgs[i]) {
				return
			}
		}
	}
}

// Others is [In.All] without the agent's own messages.
func (in *In[M]) Others(c *step.Ctx) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		for i := range in.list.msgs {
			if in.list.senders[i] != c.Sender() && !yield(&in.list.msgs[i]) {
				return
			}
		}
	}
}

// Near yields the messages within r of a position, the agent's own included, in the order of [Spatial2D.ReadNearby].
func (in *In2D[M]) Near(x, y, r float32) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		in.list.index.near(false, x, y, 0, r, func(i int32, at Offset3D) bool {
			return yield(&in.list.sorted[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// Others is [In2D.Near] without the agent's own messages, wherever it sent them from.
func (in *In2D[M]) Others(c *step.Ctx, x, y, r float32) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		in.list.index.near(false, x, y, 0, r, func(i int32, at Offset3D) bool {
			return in.list.sentBy(c, i) || yield(&in.list.sorted[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// Near yields the messages within r of a position, the agent's own included, in the order of [Spatial3D.ReadNearby].
func (in *In3D[M]) Near(x, y, z, r float32) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		in.list.index.near(true, x, y, z, r, func(i int32, at Offset3D) bool {
			return yield(&in.list.sorted[i], at)
		})
	}
}

// Others is [In3D.Near] without the agent's own messages, wherever it sent them from.
func (in *In3D[M]) Others(c *step.Ctx, x, y, z, r float32) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		in.list.index.near(true, x, y, z, r, func(i int32, at Offset3D) bool {
			return in.list.sentBy(c, i) || yield(&in.list.sorted[i], at)
		})
	}
}

func (l *spatial[M]) sentBy(c *step.Ctx, i int32) bool {
	return l.senders[l.index.order[i]] == c.Sender()
}

// near visits the messages within r. Callers pass a constant for solid, so that a 2D kernel holds no trace of z.
func (ix *index) near(solid bool, x, y, z, r float32, visit func(i int32, at Offset3D) bool) {
	r2 := r * r
	for c := range ix.candidates(x, y, z, r) {
		var at Offset3D
		at.DX = ix.axes[0].offset(c.X, ix.At[0][c.Index], c.Seam)
		at.DY = ix.axes[1].offset(c.Y, ix.At[1][c.Index], c.Seam)
		at.D2 = float32(at.DX*at.DX) + float32(at.DY*at.DY)
		if solid {
			at.DZ = ix.axes[2].offset(c.Z, ix.At[2][c.Index], c.Seam)
			at.D2 += float32(at.DZ * at.DZ)
		}
		if at.D2 <= r2 && !visit(c.Index, at) {
			return
		}
	}
}

// offset takes the difference of two positions in the box, the shorter way round.
func (a *axis) offset(from, to float32, seam bool) float32 {
	d := to - from
	if seam {
		// From any one position, offsets can be too long in one direction only. So one comparison serves, and all before
		// it leaves the loop.
		limit, above, below := a.half, a.size, float32(0)
		if a.lo-from < -a.half {
			limit, above, below = a.tooLow, 0, -a.size
		}
		if d > limit {
			below = above
		}
		d -= below
	}
	return d
}

// candidates yields at least the messages within r, in ascending order.
//
//shoal:search
func (ix *index) candidates(x, y, z, r float32) iter.Seq[tiling.Candidate] {
	return ix.offers(x, y, z, r)
}
