// Uncoupled spiking neurons of five kinds under steady currents: a column function with a table of parameters and a reset.
// The model and the kinds are those of Izhikevich (2003).
package main

//go:generate go tool shoalgen

import (
	"workloads/race"
)

type Kind struct{ A, B, C, D float64 }

//shoal:kernel Advance
func advance(v, u, current []float64, kind, spikes []int, kinds [5]Kind, dt float64, steps int) {
	for i := range v {
		k := kinds[kind[i]]
		for range steps {
			v[i] += dt * (0.04*v[i]*v[i] + 5*v[i] + 140 - u[i] + current[i])
			u[i] += dt * k.A * (k.B*v[i] - u[i])
			if v[i] >= 30 {
				v[i] = k.C
				u[i] += k.D
				spikes[i]++
			}
		}
	}
}

func main() {
	kinds := [5]Kind{
		{0.02, 0.2, -65, 8},  // Regular spiking.
		{0.02, 0.2, -55, 4},  // Intrinsically bursting.
		{0.02, 0.2, -50, 2},  // Chattering.
		{0.1, 0.2, -65, 2},   // Fast spiking.
		{0.02, 0.25, -65, 2}, // Low-threshold spiking.
	}
	n := race.Size()
	v, u, current := make([]float64, n), make([]float64, n), make([]float64, n)
	kind, spikes := make([]int, n), make([]int, n)
	for i := range n {
		kind[i] = int(float64(len(kinds)) * float64(race.Uniform(i, 0)))
		v[i], u[i], current[i] = -65, -65*kinds[kind[i]].B, 15*float64(race.Uniform(i, 1))
	}
	race.Repeat(func() error { return Advance(v, u, current, kind, spikes, kinds, 0.25, 40) },
		func(i int) float64 { return float64(spikes[i]) })
}
