package sir

//go:generate go tool shoalgen

import (
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// Health is a stage of the disease.
type Health uint8

// The stages, in the order in which a person passes through them.
const (
	Susceptible Health = iota
	Infected
	Recovered
)

// Person is an agent.
type Person struct {
	X, Y  float32
	State Health
	Ill   int32 // Ticks spent infected.
}

// walk takes a step in a random direction. The infected then announce where they are.
type walk struct {
	Carriers    messaging.Out2D[struct{}]
	Speed, Side float32
}

//shoal:kernel
func (r *walk) Step(p *Person, c *step.Ctx) {
	halfTurns := 2 * c.Float32()
	p.X = kernels.Wrap(p.X+r.Speed*kernels.CosPi(halfTurns), r.Side)
	p.Y = kernels.Wrap(p.Y+r.Speed*kernels.SinPi(halfTurns), r.Side)
	if p.State == Infected {
		r.Carriers.Emit(c, struct{}{}, p.X, p.Y)
	}
}

// spread infects the susceptible, and lets the infected recover.
type spread struct {
	Carriers     messaging.In2D[struct{}]
	Radius, Beta float32
	Duration     int32
}

//shoal:kernel
func (r *spread) Step(p *Person, c *step.Ctx) {
	switch p.State {
	case Susceptible:
		// One draw stands for all contacts. Summing 1 − (1 − β)ⁿ this way keeps a tiny β from being rounded off.
		var risk float32
		for range r.Carriers.Near(p.X, p.Y, r.Radius) {
			risk += r.Beta * (1 - risk)
		}
		if risk > 0 && c.Float32() < risk {
			p.State = Infected
		}
	case Infected:
		if p.Ill++; p.Ill >= r.Duration {
			p.State = Recovered
		}
	}
}
