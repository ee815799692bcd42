package circles

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

const (
	radius   = 2
	strength = 0.05
	pi       = 3.141 // As the benchmark has it: its published figures do not hold for true π.
)

// Circle is an agent.
type Circle struct{ X, Y, Z float32 }

// announce tells the others where a circle is.
type announce struct{ To messaging.Out3D[struct{}] }

//shoal:kernel
func (r *announce) Step(a *Circle, c *step.Ctx) { r.To.Emit(c, struct{}{}, a.X, a.Y, a.Z) }

// move displaces a circle by the mean force of its neighbours.
type move struct {
	Others messaging.In3D[struct{}]
	Drift  step.Sum[float64]
}

//shoal:kernel
func (r *move) Step(a *Circle, c *step.Ctx) {
	var fx, fy, fz float32
	var n int32
	for _, at := range r.Others.Near(a.X, a.Y, a.Z, radius) {
		if at.D2 > 0 && at.D2 < radius*radius {
			d := kernels.Sqrt(at.D2)
			pull := kernels.SinPi(d*(-2*pi/radius/math.Pi)) / d
			fx += pull * at.DX
			fy += pull * at.DY
			fz += pull * at.DZ
			n++
		}
	}
	scale := strength / float32(max(n, 1))
	dx, dy, dz := scale*fx, scale*fy, scale*fz
	a.X += dx
	a.Y += dy
	a.Z += dz
	r.Drift.Add(c, float64(kernels.Sqrt(dx*dx+dy*dy+dz*dz)))
}
