// Package life is Conway's Game of Life on a periodic square, with an agent for each cell.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It shows a grid list.
package life

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "life".
var Model = model.Define("life", "Conway's Game of Life on a periodic grid", 200, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents  int     `help:"number of cells, rounded up to a square, unless side is set" min:"1" max:"268435456"`
	Side    int32   `help:"cells along a side; 0 takes it from agents" min:"0" max:"16384" box:"x y"`
	Pattern string  `help:"the start" oneof:"random r-pentomino" unless:"table"`
	Density float32 `help:"share of the cells that a random start makes alive" min:"0" max:"1" unless:"table"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{Agents: 256 * 256, Pattern: "random", Density: 0.35}

func (p Params) sideForAgents() int32 { return int32(math.Ceil(math.Sqrt(float64(p.Agents)))) }

// Overridden implements [model.Overrider].
func (p Params) Overridden() map[string]string {
	reasons := map[string]string{}
	if p.Side != 0 && p.Side != p.sideForAgents() {
		reasons["agents"] = fmt.Sprintf("a side of %d gives %d cells", p.Side, p.Side*p.Side)
	}
	if p.Pattern != "random" {
		reasons["density"] = "the pattern is " + p.Pattern
	}
	return reasons
}

// Metrics describe the present state.
type Metrics struct {
	Alive int `help:"living cells"`
}

// World is a running model.
type World struct {
	Cells *agents.Population[Cell]
	side  float64
}

var rPentomino = [][2]int32{{0, -1}, {1, -1}, {-1, 0}, {0, 0}, {0, 1}}

// New adds the model to sim. The cells that start gives are alive unless it says otherwise, and all others are dead.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	side := cmp.Or(p.Side, p.sideForAgents())
	if p.Pattern != "random" && side < 3 {
		return nil, fmt.Errorf("the %s needs a side of at least 3, not %d", p.Pattern, side)
	}
	cells, err := model.Populate(sim, start, "cells", int(side*side), Cell{Alive: true}, func(i int, cell *Cell, r *rng.Stream) {
		cell.X, cell.Y = int32(i)%side, int32(i)/side
		if p.Pattern == "random" {
			cell.Alive = r.Float32() < p.Density
		} else {
			cell.Alive = slices.Contains(rPentomino, [2]int32{cell.X - side/2, cell.Y - side/2})
		}
	})
	if err == nil && start.Given() {
		err = addDeadCells(cells, side)
	}
	if err != nil {
		return nil, err
	}
	board, err := messaging.NewGrid2D[int32](int(side), int(side), messaging.WrapAll)
	if err != nil {
		return nil, err
	}
	sim.Add("show", layer.Each(cells, &show{Board: board.Out()}, layer.RequireCompiled()))
	sim.Add("evolve", layer.Each(cells, &evolve{Board: board.In()}, layer.RequireCompiled()))
	return &World{cells, float64(side)}, sim.Err()
}

// addDeadCells fills the places that have no cell.
func addDeadCells(cells *agents.Population[Cell], side int32) error {
	given, err := messaging.NewGrid2D[struct{}](int(side), int(side), messaging.WrapNone)
	if err != nil {
		return err
	}
	for id, cell := range cells.All() {
		if err := given.TryOutput(struct{}{}, cell.X, cell.Y); err != nil {
			return fmt.Errorf("cell %d, on a grid of side %d: %w", id, side, err)
		}
	}
	given.Finalize()
	var next int32
	return cells.Append(int(side*side)-cells.Len(), func(_ int, cell *Cell) {
		for given.Has(next%side, next/side) {
			next++
		}
		cell.X, cell.Y = next%side, next/side
		next++
	})
}

// Metrics measures the present state.
func (w *World) Metrics() Metrics {
	return Metrics{Alive: kernels.Count(agents.Column[bool](w.Cells, "Alive"))}
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture {
	return model.Picture{Width: w.side, Height: w.side, Periodic: true, Cells: true, Colour: "alive", Legend: []string{"", "alive"}}
}
