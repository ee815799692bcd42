// Dissipative particle dynamics of three liquids in a periodic box. Positions are kept as fractions of its side.
// The forces are those of Groot and Warren (1997), with Euler steps.
package main

//go:generate go tool shoalgen

import (
	"math"

	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
	"workloads/race"
)

const kinds = 3

type Bead struct {
	S, V     [3]float64
	ID, Kind int
}

type Neighbour struct {
	V        [3]float64
	ID, Kind int
}

type Show struct {
	To   messaging.Out3D[Neighbour]
	Side float64
}

//shoal:kernel
func (r *Show) Step(b *Bead, c *step.Ctx) {
	r.To.Emit(c, Neighbour{b.V, b.ID, b.Kind}, float32(b.S[0]*r.Side), float32(b.S[1]*r.Side), float32(b.S[2]*r.Side))
}

// pairNoise has mean 0 and variance 1. Both beads of a pair get the same number, so momentum is conserved.
func pairNoise(i, j, tick int) float64 {
	h := uint32(min(i, j))*0x9E3779B1 + uint32(max(i, j))*0x85EBCA77 + uint32(tick)*0xC2B2AE3D
	h = (h ^ h>>16) * 0x7FEB352D
	h = (h ^ h>>15) * 0x846CA68B
	return math.Sqrt(12) * (float64(h)/(1<<32) - 0.5)
}

type Move struct {
	Liquid                 messaging.In3D[Neighbour]
	Repulsion              []float64 // A row for each kind.
	Side, Gamma, Sigma, Dt float64
}

//shoal:kernel
func (r *Move) Step(b *Bead, c *step.Ctx) {
	var force [3]float64
	for other, at := range r.Liquid.Others(c, float32(b.S[0]*r.Side), float32(b.S[1]*r.Side), float32(b.S[2]*r.Side), 1) {
		d := math.Sqrt(float64(at.D2))
		if d == 0 {
			continue
		}
		e := [3]float64{-float64(at.DX) / d, -float64(at.DY) / d, -float64(at.DZ) / d}
		parting := 0.0
		for k := range 3 {
			parting += e[k] * (b.V[k] - other.V[k])
		}
		w := 1 - d
		conservative := r.Repulsion[b.Kind*kinds+other.Kind] * w
		dissipative := -r.Gamma * w * w * parting
		random := r.Sigma * w * pairNoise(b.ID, other.ID, int(c.Tick())) / math.Sqrt(r.Dt)
		for k := range 3 {
			force[k] += (conservative + dissipative + random) * e[k]
		}
	}
	for k := range 3 {
		b.V[k] += r.Dt * force[k]
		b.S[k] += r.Dt * b.V[k] / r.Side
		b.S[k] -= math.Floor(b.S[k])
	}
}

func main() {
	const density = 3
	side := math.Cbrt(float64(race.Size()) / density)
	sim, beads := race.Start(func(i int) Bead {
		b := Bead{ID: i, Kind: i % kinds}
		for k := range 3 {
			b.S[k], b.V[k] = float64(race.Uniform(i, k)), float64(race.Uniform(i, 3+k))-0.5
		}
		return b
	})
	liquid := race.Must(messaging.NewSpatial3D[Neighbour](1, messaging.Periodic(float32(side), float32(side), float32(side))))
	sim.Add("show", layer.Each(beads, &Show{To: liquid.Out(), Side: side}))
	sim.Add("move", layer.Each(beads, &Move{
		Liquid: liquid.In(), Repulsion: []float64{25, 40, 30, 40, 25, 35, 30, 35, 25},
		Side: side, Gamma: 4.5, Sigma: 3, Dt: 0.02,
	}))
	race.Run(sim, beads, func(b Bead) float64 { return b.V[0]*b.V[0] + b.V[1]*b.V[1] + b.V[2]*b.V[2] })
}
