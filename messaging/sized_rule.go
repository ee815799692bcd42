//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/internal/scanner"
	"github.com/shoal/shoal/step"
)

// Contact2D is the [Offset2D] from a query to the centre of a message, and the message's radius.
type Contact2D struct{ DX, DY, D2, Radius float32 }

// Contact3D is the [Offset3D] from a query to the centre of a message, and the message's radius.
type Contact3D struct{ DX, DY, DZ, D2, Radius float32 }

// Emit sends a message with a centre and a radius. An agent may call it at most once a step.
func (o *SizedOut2D[M]) Emit(c *step.Ctx, m M, x, y, radius float32) {
	o.port.emit2D(c, m, x, y)
	*o.port.radii.rows.At(c) = radius
}

// Emit sends a message with a centre and a radius. An agent may call it at most once a step.
func (o *SizedOut3D[M]) Emit(c *step.Ctx, m M, x, y, z, radius float32) {
	o.port.emit3D(c, m, x, y, z)
	*o.port.radii.rows.At(c) = radius
}

// Near yields the messages that come within r of a position, the agent's own included, in the order of [Sized2D.ReadNearby].
func (in *SizedIn2D[M]) Near(x, y, r float32) iter.Seq2[*M, Contact2D] {
	return func(yield func(*M, Contact2D) bool) {
		l := in.port.list
		l.touch(&l.all, false, x, y, 0, r, func(i int32, at Offset3D) bool {
			return yield(&l.sorted[i], Contact2D{at.DX, at.DY, at.D2, l.tiers.Radii[i]})
		})
	}
}

// Others is [SizedIn2D.Near] without the agent's own messages.
func (in *SizedIn2D[M]) Others(c *step.Ctx, x, y, r float32) iter.Seq2[*M, Contact2D] {
	return func(yield func(*M, Contact2D) bool) {
		l := in.port.list
		l.touch(&l.others, false, x, y, 0, r, func(i int32, at Offset3D) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], Contact2D{at.DX, at.DY, at.D2, l.tiers.Radii[i]})
		})
	}
}

// Near yields the messages that come within r of a position, the agent's own included, in the order of [Sized3D.ReadNearby].
func (in *SizedIn3D[M]) Near(x, y, z, r float32) iter.Seq2[*M, Contact3D] {
	return func(yield func(*M, Contact3D) bool) {
		l := in.port.list
		l.touch(&l.all, true, x, y, z, r, func(i int32, at Offset3D) bool {
			return yield(&l.sorted[i], Contact3D{at.DX, at.DY, at.DZ, at.D2, l.tiers.Radii[i]})
		})
	}
}

// Others is [SizedIn3D.Near] without the agent's own messages.
func (in *SizedIn3D[M]) Others(c *step.Ctx, x, y, z, r float32) iter.Seq2[*M, Contact3D] {
	return func(yield func(*M, Contact3D) bool) {
		l := in.port.list
		l.touch(&l.others, true, x, y, z, r, func(i int32, at Offset3D) bool {
			return l.sentBy(c, i) || yield(&l.sorted[i], Contact3D{at.DX, at.DY, at.DZ, at.D2, l.tiers.Radii[i]})
		})
	}
}

func (l *sizedList[M]) touch(site *scanner.Site, hasZ bool, x, y, z, r float32, visit func(i int32, at Offset3D) bool) {
	near(site, &l.source.Index, &l.tiers.At, &l.tiers.Radii, hasZ, true, x, y, z, r, r, visit)
}
