// Package draws holds rules that do nothing but draw, so that a benchmark of one measures its distribution.
package draws

//go:generate go tool shoalgen

import "github.com/shoal/shoal/step"

// Agent has parameters of its own, and keeps its last draw.
type Agent struct {
	Size, Share, Real float64
	Count             int
}

// Poisson draws with a mean of Size.
type Poisson struct{}

// Step implements [step.Rule].
//
//shoal:kernel
func (*Poisson) Step(a *Agent, c *step.Ctx) { a.Count = c.Poisson(a.Size) }

// Binomial draws from Size trials.
type Binomial struct{}

// Step implements [step.Rule].
//
//shoal:kernel
func (*Binomial) Step(a *Agent, c *step.Ctx) { a.Count = c.Binomial(int(a.Size), a.Share) }

// Gamma draws with a shape of Size.
type Gamma struct{}

// Step implements [step.Rule].
//
//shoal:kernel
func (*Gamma) Step(a *Agent, c *step.Ctx) { a.Real = c.Gamma(a.Size, a.Share) }

// Choice draws from four weights.
type Choice struct{}

// Step implements [step.Rule].
//
//shoal:kernel
func (*Choice) Step(a *Agent, c *step.Ctx) {
	weights := [4]float64{a.Size, 0, a.Share, 1}
	a.Count = c.Choice(weights[:])
}
