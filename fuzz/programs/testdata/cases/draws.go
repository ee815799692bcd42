package cases

import "github.com/shoal/shoal/step"

// Drawer has its own parameters, so that the lanes of one vector take different methods and numbers of rounds.
type Drawer struct {
	Skip, Trials, Count int
	P, A, B, Real       float64
	Own                 [3]float32
	Next                uint64 // Shows where the draws left the stream.
}

// skip leaves each lane at its own place in a block.
func (d *Drawer) skip(c *step.Ctx) {
	for range d.Skip & 3 {
		c.Uint32()
	}
}

type Counts struct{}

//shoal:kernel
func (*Counts) Step(d *Drawer, c *step.Ctx) {
	d.skip(c)
	d.Count, d.Trials, d.Next = c.Poisson(d.A), c.Binomial(d.Trials, d.P), c.Uint64()
}

type Reals struct{}

//shoal:kernel
func (*Reals) Step(d *Drawer, c *step.Ctx) {
	d.skip(c)
	d.Real, d.A, d.P, d.Next = c.Gamma(d.A, d.B), c.Beta(d.A, d.B), c.LogNormal(c.Float64(), d.P), c.Uint64()
}

type Choices struct{ Weights []float64 }

//shoal:kernel
func (r *Choices) Step(d *Drawer, c *step.Ctx) {
	local := [4]float64{0, d.A, d.P, 0}
	if c.Bernoulli(d.P) {
		d.Count = c.Choice(r.Weights)
	}
	d.Trials, d.Skip, d.Next = c.Choice(local[:]), c.Choice32(d.Own[:]), c.Uint64()
}
