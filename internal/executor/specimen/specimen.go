// Package specimen holds compiled rules for the executor's tests. Kernels cannot live in test files.
package specimen

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Dot is an agent.
type Dot struct{ X, Y float32 }

// Look reads a table, through a parameter behind a pointer.
type Look struct {
	Table []float32
	Gain  *float32
	Count step.Sum[int64]
}

// Step sets Y from the table's entry at X.
//
//shoal:kernel
func (r *Look) Step(d *Dot, c *step.Ctx) {
	d.Y = r.Table[int32(d.X)] * *r.Gain
	r.Count.Add(c, 1)
}

// Climb loops for as long as it is told.
type Climb struct{ To float32 }

// Step counts in Y how far X is below the goal.
//
//shoal:kernel
func (r *Climb) Step(d *Dot, _ *step.Ctx) {
	for x := d.X; x < r.To; x++ {
		d.Y++
	}
}

// Follow reads a table that may be a column of its own population.
type Follow struct{ Table []float32 }

// Step takes the value of the agent in row X.
//
//shoal:kernel
func (r *Follow) Step(d *Dot, _ *step.Ctx) { d.Y = r.Table[int32(d.X)] + 1 }

// Scout searches at a position that is none of its fields.
type Scout struct {
	In    messaging.In2D[int32]
	Scale float32
}

// Step counts in Y the messages near a scaled X.
//
//shoal:kernel
func (r *Scout) Step(d *Dot, _ *step.Ctx) {
	for range r.In.Near(float32(int32(d.X)%100)*r.Scale, 1, 1) {
		d.Y++
	}
}

// Tally counts in an int, which compiled code keeps in 32 bits.
type Tally struct{ To int }

// Step leaves in Y how far the count went past its goal.
//
//shoal:kernel
func (r *Tally) Step(d *Dot, _ *step.Ctx) {
	n := 1 << 27
	for n < r.To {
		n += 8
	}
	d.Y = float32(n - r.To)
}
