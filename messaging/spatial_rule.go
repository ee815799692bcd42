//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/scanner"
	"github.com/shoal/shoal/step"
)

// Offset2D leads from a query to a message, the shorter way round a periodic axis. D2 is its squared length.
type Offset2D struct{ DX, DY, D2 float32 }

// Offset3D leads from a query to a message, the shorter way round a periodic axis. D2 is its squared length.
type Offset3D struct{ DX, DY, DZ, D2 float32 }

// Emit sends a message from a position. An agent may call it at most once a step.
func (o *Out2D[M]) Emit(c *step.Ctx, m M, x, y float32) { o.port.emit2D(c, m, x, y) }

// Emit sends a message from a position. An agent may call it at most once a step.
func (o *Out3D[M]) Emit(c *step.Ctx, m M, x, y, z float32) { o.port.emit3D(c, m, x, y, z) }

func (o *placedOutbox[M, F]) emit2D(c *step.Ctx, m M, x, y F) {
	o.outbox.emit(c, m)
	*o.at[0].rows.At(c) = x
	*o.at[1].rows.At(c) = y
}

func (o *placedOutbox[M, F]) emit3D(c *step.Ctx, m M, x, y, z F) {
	o.emit2D(c, m, x, y)
	*o.at[2].rows.At(c) = z
}

// Near yields the messages within r of a position, the agent's own included, in the order of [Spatial2D.ReadNearby].
func (in *In2D[M]) Near(x, y, r float32) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		l := in.port.list
		near(&l.all, &l.source.Index, &l.source.Index.At, nil, false, false, x, y, 0, r, r, func(i int32, at Offset3D) bool {
			return yield(&l.sorted[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// Others is [In2D.Near] without the agent's own messages, wherever it sent them from.
func (in *In2D[M]) Others(c *step.Ctx, x, y, r float32) iter.Seq2[*M, Offset2D] {
	return func(yield func(*M, Offset2D) bool) {
		l := in.port.list
		near(&l.others, &l.source.Index, &l.source.Index.At, nil, false, false, x, y, 0, r, r, func(i int32, at Offset3D) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], Offset2D{at.DX, at.DY, at.D2})
		})
	}
}

// Near yields the messages within r of a position, the agent's own included, in the order of [Spatial3D.ReadNearby].
func (in *In3D[M]) Near(x, y, z, r float32) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		l := in.port.list
		near(&l.all, &l.source.Index, &l.source.Index.At, nil, true, false, x, y, z, r, r, func(i int32, at Offset3D) bool {
			return yield(&l.sorted[i], at)
		})
	}
}

// Others is [In3D.Near] without the agent's own messages, wherever it sent them from.
func (in *In3D[M]) Others(c *step.Ctx, x, y, z, r float32) iter.Seq2[*M, Offset3D] {
	return func(yield func(*M, Offset3D) bool) {
		l := in.port.list
		near(&l.others, &l.source.Index, &l.source.Index.At, nil, true, false, x, y, z, r, r, func(i int32, at Offset3D) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], at)
		})
	}
}

func (l *spatial[M]) sentBy(c *step.Ctx, i int32) bool {
	return l.sortedSenders.Sorted[i] == c.Sender()
}

// near visits those of a site's candidates that lie within r, or if they have radii, those that come within r. Callers pass constants for hasZ and
// hasRadii, so that a kernel holds no trace of what its list lacks.
func near(
	site *scanner.Site, ix *index.Index, points *[3][]float32, radii *[]float32, hasZ, hasRadii bool,
	x, y, z, r, asked float32, visit func(i int32, at Offset3D) bool,
) {
	for c := range site.Candidates(x, y, z, asked) {
		var at Offset3D
		at.DX = ix.Axes[0].Offset(c.X, points[0][c.Index], c.Seam)
		at.DY = ix.Axes[1].Offset(c.Y, points[1][c.Index], c.Seam)
		at.D2 = float32(at.DX*at.DX) + float32(at.DY*at.DY)
		if hasZ {
			at.DZ = ix.Axes[2].Offset(c.Z, points[2][c.Index], c.Seam)
			at.D2 += float32(at.DZ * at.DZ)
		}
		reach := r
		if hasRadii {
			reach = float32(r) + (*radii)[c.Index]
		}
		if at.D2 <= reach*reach && !visit(c.Index, at) {
			return
		}
	}
}
