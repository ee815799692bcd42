package main

import (
	"example.com/model/shapes"
	"github.com/shoal/shoal/step"
)

type Grow struct{ Rate float32 }

//shoal:kernel
func (r *Grow) Step(c *Cell, _ *step.Ctx) {
	c.Size = shapes.Square(half(c.Size))*r.Rate + bonus + float32(c.Age)
}

//shoal:kernel Halve
func halve(x []float32) {
	for i := range x {
		x[i] = half(x[i])
	}
}
