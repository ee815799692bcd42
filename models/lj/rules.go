package lj

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Atom is an agent: its position, its velocity and the force on it.
type Atom struct{ X, Y, Z, VX, VY, VZ, FX, FY, FZ float32 }

// kick advances the velocity by half a time step.
type kick struct{ Dt float32 }

//shoal:kernel
func (r *kick) Step(a *Atom, _ *step.Ctx) {
	a.VX += r.Dt / 2 * a.FX
	a.VY += r.Dt / 2 * a.FY
	a.VZ += r.Dt / 2 * a.FZ
}

// drift advances the position by a time step, and announces it.
type drift struct {
	To      messaging.Out3D[struct{}]
	Dt, Box float32
}

//shoal:kernel
func (r *drift) Step(a *Atom, c *step.Ctx) {
	a.X = kernels.Wrap(a.X+r.Dt*a.VX, r.Box)
	a.Y = kernels.Wrap(a.Y+r.Dt*a.VY, r.Box)
	a.Z = kernels.Wrap(a.Z+r.Dt*a.VZ, r.Box)
	r.To.Emit(c, struct{}{}, a.X, a.Y, a.Z)
}

// force sums 48 (r⁻¹⁴ − r⁻⁸/2) times the offset from each other atom within the cutoff.
type force struct {
	Atoms  messaging.In3D[struct{}]
	Cutoff float32
}

//shoal:kernel
func (r *force) Step(a *Atom, _ *step.Ctx) {
	var fx, fy, fz float32
	for _, at := range r.Atoms.Near(a.X, a.Y, a.Z, r.Cutoff) {
		if at.D2 > 0 {
			inv2 := 1 / at.D2
			inv4 := inv2 * inv2
			push := inv4 * inv4 * (inv4*inv2 - 0.5)
			fx += push * at.DX
			fy += push * at.DY
			fz += push * at.DZ
		}
	}
	a.FX, a.FY, a.FZ = -48*fx, -48*fy, -48*fz
}

// measure totals what the metrics need. It meets each pair twice, once from either end.
type measure struct {
	Atoms       messaging.In3D[struct{}]
	Cutoff      float32
	Inv12, Inv6 step.Sum[float64] // Of r⁻¹² and r⁻⁶.
	Speed2      step.Sum[float64]
	Neighbours  step.Sum[int64]
}

//shoal:kernel
func (r *measure) Step(a *Atom, c *step.Ctx) {
	var sum12, sum6 float32
	var neighbours int32
	for _, at := range r.Atoms.Others(c, a.X, a.Y, a.Z, r.Cutoff) {
		if at.D2 == 0 {
			panic("another atom has the same position")
		}
		inv6 := 1 / (at.D2 * at.D2 * at.D2)
		sum12 += inv6 * inv6
		sum6 += inv6
		neighbours++
	}
	r.Inv12.Add(c, float64(sum12))
	r.Inv6.Add(c, float64(sum6))
	r.Speed2.Add(c, float64(a.VX*a.VX+a.VY*a.VY+a.VZ*a.VZ))
	r.Neighbours.Add(c, int64(neighbours))
}
