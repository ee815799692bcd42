// Two chemicals react and diffuse on a torus: a column function with a stencil that wraps at the edges.
// The model is Gray and Scott's, in the form that Pearson (1993) simulated.
package main

//go:generate go tool shoalgen

import (
	"math"

	"workloads/race"
)

type Params struct {
	Width, Height      int
	Du, Dv, Feed, Kill float64
}

func (p Params) index(x, y int) int { return (y+p.Height)%p.Height*p.Width + (x+p.Width)%p.Width }

func (p Params) laplacian(f []float64, x, y int) float64 {
	return f[p.index(x-1, y)] + f[p.index(x+1, y)] + f[p.index(x, y-1)] + f[p.index(x, y+1)] - 4*f[p.index(x, y)]
}

//shoal:kernel React
//shoal:table u
//shoal:table v
func react(nextU, nextV, u, v []float64, p Params) {
	for i := range nextU {
		x, y := i%p.Width, i/p.Width
		reaction := u[i] * v[i] * v[i]
		nextU[i] = u[i] + p.Du*p.laplacian(u, x, y) - reaction + p.Feed*(1-u[i])
		nextV[i] = v[i] + p.Dv*p.laplacian(v, x, y) + reaction - (p.Feed+p.Kill)*v[i]
	}
}

func main() {
	n := race.Size()
	p := Params{Width: int(math.Sqrt(float64(n))), Du: 0.16, Dv: 0.08, Feed: 0.04, Kill: 0.06}
	for n%p.Width != 0 {
		p.Width--
	}
	p.Height = n / p.Width
	u, v, nextU, nextV := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		u[i], v[i] = 1-0.5*float64(race.Uniform(i, 0)), 0.5*float64(race.Uniform(i, 1))
	}
	race.Repeat(func() error {
		err := React(nextU, nextV, u, v, p)
		u, v, nextU, nextV = nextU, nextV, u, v
		return err
	}, func(i int) float64 { return v[i] * v[i] })
}
