package cases

import "math/rand/v2"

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
