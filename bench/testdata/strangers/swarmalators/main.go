// Oscillators that swarm: like phases attract, and near neighbours shift each other's phase most. All pairs meet.
// The model is that of O'Keeffe, Hong and Strogatz (2017).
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

type Swarmalator struct{ X, Y, Phase float64 }

type Show struct{ To messaging.Out[Swarmalator] }

//shoal:kernel
func (r *Show) Step(s *Swarmalator, c *step.Ctx) { r.To.Emit(c, *s) }

type Couple struct {
	Swarm    messaging.In[Swarmalator]
	N        int
	J, K, Dt float64
}

//shoal:kernel
func (r *Couple) Step(s *Swarmalator, c *step.Ctx) {
	var vx, vy, omega float64
	for other := range r.Swarm.Others(c) {
		dx, dy := other.X-s.X, other.Y-s.Y
		d := math.Sqrt(dx*dx + dy*dy)
		lag := float32(other.Phase - s.Phase)
		attraction := 1 + r.J*float64(kernels.Cos(lag))
		vx += dx/d*attraction - dx/(d*d)
		vy += dy/d*attraction - dy/(d*d)
		omega += float64(kernels.Sin(lag)) / d
	}
	n := float64(r.N)
	s.X += r.Dt * vx / n
	s.Y += r.Dt * vy / n
	s.Phase += r.Dt * r.K * omega / n
}

func main() {
	sim, all := race.Start(func(i int) Swarmalator {
		u := func(k int) float64 { return 2*float64(race.Uniform(i, k)) - 1 }
		return Swarmalator{X: u(0), Y: u(1), Phase: 2*u(0) + u(2)}
	})
	swarm := messaging.NewBruteForce[Swarmalator]()
	sim.Add("show", layer.Each(all, &Show{To: swarm.Out()}))
	sim.Add("couple", layer.Each(all, &Couple{Swarm: swarm.In(), N: race.Size(), J: 1, K: -0.75, Dt: 0.1}))
	race.Run(sim, all, func(s Swarmalator) float64 { return s.X * math.Sin(s.Phase) })
}
