package cases

import (
	"math"
	"math/rand/v2"
)

func (r *Picky) ShoalSetUp(cells []Cell, _ *rand.Rand) {
	r.Password = 12345
	for i := range cells {
		cells[i].Z = 54321
	}
}

func (p *Password) ShoalSetUp(*rand.Rand) { p.Value = 12345 }

func (p Passwords) ShoalSetUp(r *rand.Rand) {
	for i := range p {
		p[i] = 12345<<8 + r.Int32N(255)
	}
}

// spreadParameters gives valid parameters of every size.
func spreadParameters(drawers []Drawer, r *rand.Rand) {
	size := func() float64 { return math.Pow(10, (2*r.Float64()-1)*[...]float64{2, 2, 15}[r.IntN(3)]) }
	for i := range drawers {
		p := min(size(), 1)
		drawers[i] = Drawer{
			Skip: r.Int(), Trials: int(size() * r.Float64()), P: [...]float64{p, 1 - p, r.Float64()}[r.IntN(3)], A: size(), B: size(),
			Own: [3]float32{float32(r.IntN(2)), float32(size()), float32(r.IntN(3))},
		}
	}
}

func (*Counts) ShoalSetUp(drawers []Drawer, r *rand.Rand) { spreadParameters(drawers, r) }

func (*Reals) ShoalSetUp(drawers []Drawer, r *rand.Rand) { spreadParameters(drawers, r) }

func (c *Choices) ShoalSetUp(drawers []Drawer, r *rand.Rand) {
	spreadParameters(drawers, r)
	c.Weights = []float64{0, r.Float64(), 1, 0, r.Float64(), 0}
}
