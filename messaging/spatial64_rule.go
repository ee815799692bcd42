//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/internal/scanner"
	"github.com/shoal/shoal/step"
)

// Offset2D64 is [Offset2D] in float64.
type Offset2D64 struct{ DX, DY, D2 float64 }

// Offset3D64 is [Offset3D] in float64.
type Offset3D64 struct{ DX, DY, DZ, D2 float64 }

// Emit is [Out2D.Emit].
func (o *Out2D64[M]) Emit(c *step.Ctx, m M, x, y float64) { o.port.emit2D(c, m, x, y) }

// Emit is [Out3D.Emit].
func (o *Out3D64[M]) Emit(c *step.Ctx, m M, x, y, z float64) { o.port.emit3D(c, m, x, y, z) }

// Near is [In2D.Near].
func (in *In2D64[M]) Near(x, y, r float64) iter.Seq2[*M, Offset2D64] {
	return func(yield func(*M, Offset2D64) bool) {
		l := in.port.list
		near64(&l.all, &l.points, false, x, y, 0, r, func(i int32, at Offset3D64) bool {
			return yield(&l.sorted[i], Offset2D64{at.DX, at.DY, at.D2})
		})
	}
}

// Others is [In2D.Others].
func (in *In2D64[M]) Others(c *step.Ctx, x, y, r float64) iter.Seq2[*M, Offset2D64] {
	return func(yield func(*M, Offset2D64) bool) {
		l := in.port.list
		near64(&l.others, &l.points, false, x, y, 0, r, func(i int32, at Offset3D64) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], Offset2D64{at.DX, at.DY, at.D2})
		})
	}
}

// Near is [In3D.Near].
func (in *In3D64[M]) Near(x, y, z, r float64) iter.Seq2[*M, Offset3D64] {
	return func(yield func(*M, Offset3D64) bool) {
		l := in.port.list
		near64(&l.all, &l.points, true, x, y, z, r, func(i int32, at Offset3D64) bool { return yield(&l.sorted[i], at) })
	}
}

// Others is [In3D.Others].
func (in *In3D64[M]) Others(c *step.Ctx, x, y, z, r float64) iter.Seq2[*M, Offset3D64] {
	return func(yield func(*M, Offset3D64) bool) {
		l := in.port.list
		near64(&l.others, &l.points, true, x, y, z, r, func(i int32, at Offset3D64) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], at)
		})
	}
}

// near64 is near in float64.
func near64(site *scanner.Site, p *precise.Points, hasZ bool, x, y, z, r float64, visit func(i int32, at Offset3D64) bool) {
	x, y = p.Axes[0].Wrap(x), p.Axes[1].Wrap(y)
	u, v, w, r2 := p.Axes[0].Coarse(x), p.Axes[1].Coarse(y), float32(0), r*r
	if hasZ {
		z = p.Axes[2].Wrap(z)
		w = p.Axes[2].Coarse(z)
	}
	for c := range site.Candidates(u, v, w, p.Reach(u, v, w, r)) {
		var at Offset3D64
		at.DX = p.Axes[0].Offset(x, p.Sorted[0][c.Index], c.Seam)
		at.DY = p.Axes[1].Offset(y, p.Sorted[1][c.Index], c.Seam)
		at.D2 = float64(at.DX*at.DX) + float64(at.DY*at.DY)
		if hasZ {
			at.DZ = p.Axes[2].Offset(z, p.Sorted[2][c.Index], c.Seam)
			at.D2 += float64(at.DZ * at.DZ)
		}
		if at.D2 <= r2 && !visit(c.Index, at) {
			return
		}
	}
}
