// Newton's fractal: a column function that iterates each point until it converges on a cube root of one.
// The question of which root a point reaches is Cayley's (1879).
package main

//go:generate go tool shoalgen

import (
	"math"

	"workloads/race"
)

type number struct{ re, im float64 }

func (a number) sub(b number) number { return number{a.re - b.re, a.im - b.im} }
func (a number) mul(b number) number { return number{a.re*b.re - a.im*b.im, a.re*b.im + a.im*b.re} }
func (a number) abs() float64        { return math.Sqrt(a.re*a.re + a.im*a.im) }

func (a number) div(b number) number {
	norm := b.re*b.re + b.im*b.im
	return number{(a.re*b.re + a.im*b.im) / norm, (a.im*b.re - a.re*b.im) / norm}
}

// basins gives each point the number of its root, from 1, or 0 if it reached none.
//
//shoal:kernel Basins
func basins(root, steps []int, re, im []float64, tolerance float64, limit int) {
	for i := range root {
		z := number{re[i], im[i]}
		n := 0
		for n < limit {
			square := z.mul(z)
			delta := square.mul(z).sub(number{1, 0}).div(square.mul(number{3, 0}))
			z = z.sub(delta)
			if delta.abs() < tolerance {
				break
			}
			n++
		}
		root[i], steps[i] = 0, n
		for k, r := range [3]number{{1, 0}, {-0.5, math.Sqrt(3) / 2}, {-0.5, -math.Sqrt(3) / 2}} {
			if z.sub(r).abs() < 1e-3 {
				root[i] = k + 1
			}
		}
	}
}

func main() {
	n := race.Size()
	width := int(math.Sqrt(float64(n)))
	root, steps, re, im := make([]int, n), make([]int, n), make([]float64, n), make([]float64, n)
	for i := range n {
		re[i], im[i] = 4*(float64(i%width)+0.3)/float64(width)-2, 4*(float64(i/width)+0.3)/float64(width)-2
	}
	race.Repeat(func() error { return Basins(root, steps, re, im, 1e-9, 50) },
		func(i int) float64 { return float64(root[i] * steps[i]) })
}
