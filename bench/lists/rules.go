// Package lists holds the compiled rules with which grids, buckets, claims and totals are timed.
package lists

//go:generate go tool shoalgen -nosource

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type agent struct {
	X, Y, Z  int32
	To, From uint64
	Value    int32
}

type writeGrid2D struct{ To messaging.GridOut2D[int32] }

//shoal:kernel
func (r *writeGrid2D) Step(a *agent, c *step.Ctx) { r.To.Emit(c, 1, a.X, a.Y) }

type readGrid2D struct{ From messaging.GridIn2D[int32] }

//shoal:kernel
func (r *readGrid2D) Step(a *agent, _ *step.Ctx) {
	a.Value = r.From.At(a.X, a.Y)
	for m := range r.From.Moore(a.X, a.Y, 1) {
		a.Value += *m
	}
}

type writeGrid3D struct{ To messaging.GridOut3D[int32] }

//shoal:kernel
func (r *writeGrid3D) Step(a *agent, c *step.Ctx) { r.To.Emit(c, 1, a.X, a.Y, a.Z) }

type readGrid3D struct{ From messaging.GridIn3D[int32] }

//shoal:kernel
func (r *readGrid3D) Step(a *agent, _ *step.Ctx) {
	a.Value = r.From.At(a.X, a.Y, a.Z)
	for m := range r.From.VonNeumann(a.X, a.Y, a.Z, 1) {
		a.Value += *m
	}
}

type writeBuckets struct{ To messaging.BucketOut[int32] }

//shoal:kernel
func (r *writeBuckets) Step(a *agent, c *step.Ctx) { r.To.Emit(c, 1, a.To) }

type readBuckets struct{ From messaging.BucketIn[int32] }

//shoal:kernel
func (r *readBuckets) Step(a *agent, _ *step.Ctx) {
	a.Value = 0
	for m := range r.From.Of(a.From) {
		a.Value += *m
	}
}

type bid struct{ To messaging.ClaimOut }

//shoal:kernel
func (r *bid) Step(a *agent, c *step.Ctx) { r.To.Bid(c, a.To, float32(a.X)) }

type ask struct{ From messaging.ClaimIn }

//shoal:kernel
func (r *ask) Step(a *agent, c *step.Ctx) {
	if a.Value = 0; r.From.Won(c, a.To) {
		a.Value = 1
	}
}

type sum struct{ Total step.Sum[float64] }

//shoal:kernel
func (r *sum) Step(a *agent, c *step.Ctx) { r.Total.Add(c, float64(a.X)) }

type extremes struct {
	Least    step.Min[float32]
	Greatest step.Max[int32]
}

//shoal:kernel
func (r *extremes) Step(a *agent, c *step.Ctx) {
	r.Least.Add(c, float32(a.X))
	r.Greatest.Add(c, a.X)
}
