// Self-propelled particles in a periodic box take the mean heading of their neighbours, with noise.
// The model is that of Vicsek, Czirók, Ben-Jacob, Cohen and Shochet (1995).
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

type Particle struct{ X, Y, Theta float64 }

type Velocity struct{ X, Y float64 }

func (p *Particle) velocity(speed float64) Velocity {
	return Velocity{speed * float64(kernels.Cos(float32(p.Theta))), speed * float64(kernels.Sin(float32(p.Theta)))}
}

type Params struct{ Side, Radius, Speed, Noise float64 }

type Show struct {
	Params
	To messaging.Out2D[Velocity]
}

//shoal:kernel
func (r *Show) Step(p *Particle, c *step.Ctx) {
	r.To.Emit(c, p.velocity(r.Speed), float32(p.X), float32(p.Y))
}

type Align struct {
	Params
	Flock messaging.In2D[Velocity]
}

func wrap(x, side float64) float64 { return x - side*math.Floor(x/side) }

//shoal:kernel
func (r *Align) Step(p *Particle, c *step.Ctx) {
	var sum Velocity
	for v := range r.Flock.Near(float32(p.X), float32(p.Y), float32(r.Radius)) {
		sum.X += v.X
		sum.Y += v.Y
	}
	v := p.velocity(r.Speed)
	p.X = wrap(p.X+v.X, r.Side)
	p.Y = wrap(p.Y+v.Y, r.Side)
	p.Theta = float64(kernels.Atan2(float32(sum.Y), float32(sum.X))) + r.Noise*(float64(c.Float32())-0.5)
}

func main() {
	const density = 4
	params := Params{Side: math.Sqrt(float64(race.Size()) / density), Radius: 1, Speed: 0.03, Noise: 0.5}
	sim, particles := race.Start(func(i int) Particle {
		u := func(k int) float64 { return float64(race.Uniform(i, k)) }
		return Particle{X: params.Side * u(0), Y: params.Side * u(1), Theta: 4*u(2) - 2}
	})
	side := float32(params.Side)
	flock := race.Must(messaging.NewSpatial2D[Velocity](float32(params.Radius), messaging.Periodic(side, side)))
	sim.Add("show", layer.Each(particles, &Show{params, flock.Out()}))
	sim.Add("align", layer.Each(particles, &Align{params, flock.In()}))
	race.Run(sim, particles, func(p Particle) float64 { return math.Cos(p.Theta) })
}
