// Package rules holds the lightest rule that reads neighbours, so that a benchmark of it measures the search.
package rules

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Point is an agent that stays where it is. In 2D its Z is unused.
type Point struct {
	X, Y, Z float32
	Count   int32   // The points within a distance of 1, itself included.
	Sum     float32 // Their squared distances.
}

// Announce2D tells where a point is.
type Announce2D struct{ To messaging.Out2D[struct{}] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Announce2D) Step(p *Point, c *step.Ctx) { r.To.Emit(c, struct{}{}, p.X, p.Y) }

// Announce3D tells where a point is.
type Announce3D struct{ To messaging.Out3D[struct{}] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Announce3D) Step(p *Point, c *step.Ctx) { r.To.Emit(c, struct{}{}, p.X, p.Y, p.Z) }

// Sum2D sets a point's Count and Sum.
type Sum2D struct{ From messaging.In2D[struct{}] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Sum2D) Step(p *Point, _ *step.Ctx) {
	p.Count, p.Sum = 0, 0
	for _, at := range r.From.Near(p.X, p.Y, 1) {
		p.Count++
		p.Sum += at.D2
	}
}

// Sum3D sets a point's Count and Sum.
type Sum3D struct{ From messaging.In3D[struct{}] }

// Step implements [step.Rule].
//
//shoal:kernel
func (r *Sum3D) Step(p *Point, _ *step.Ctx) {
	p.Count, p.Sum = 0, 0
	for _, at := range r.From.Near(p.X, p.Y, p.Z, 1) {
		p.Count++
		p.Sum += at.D2
	}
}
