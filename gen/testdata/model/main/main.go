//go:generate go tool shoalgen

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/step"
)

// Shrink embeds a compiled rule, and overrides its Step.
type Shrink struct{ Grow }

func (r *Shrink) Step(c *Cell, _ *step.Ctx) { c.Size -= r.Rate }

func run(name string, rule step.Rule[Cell], opts ...layer.RuleOption) {
	cells, sim := agents.New[Cell](), layer.New()
	id := cells.Add(Cell{4, 1})
	sim.SetTiming(true)
	sim.Add("grow", layer.Each(cells, rule, opts...))
	if err := sim.Run(context.Background(), 1); err != nil {
		fmt.Printf("%s: %v\n", name, errors.Unwrap(err))
		return
	}
	cell, _ := cells.Get(id)
	fmt.Printf("%s: size %v, compiled %t\n", name, cell.Size, sim.Timing().Layers[0].Steps[0].Path != "go")
}

func main() {
	run("rule", &Grow{Rate: 3})
	run("override", &Shrink{Grow{Rate: 3}})
	run("required", &Shrink{}, layer.RequireCompiled())
	x := []float32{8}
	fmt.Println("column:", Halve(x), x)
}
