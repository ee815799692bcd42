// Package circles is FLAME GPU 2's benchmark model: points in open 3D space push their near neighbours away and pull
// the farther ones in, until they settle into hollow spheres.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It is the simplest use of a spatial list.
package circles

import (
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "circles".
var Model = model.Define("circles", "Points in 3D that settle into spheres: FLAME GPU 2's benchmark", 200, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents int `help:"number of circles" min:"0"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{Agents: 100_000}

// Metrics describe the present state.
type Metrics struct {
	Drift float64 `help:"mean displacement in the last tick"`
}

// World is a running model.
type World struct {
	Circles *agents.Population[Circle]
	sim     *layer.Simulation
	move    move
}

// New adds the model to sim. Unless start gives them, circles lie uniformly in a cube about the origin, one to a unit of volume.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	side := kernels.Pow(float32(p.Agents), 1.0/3)
	circles, err := model.Populate(sim, start, "circles", p.Agents, Circle{}, func(_ int, a *Circle, r *rng.Stream) {
		*a = Circle{(r.Float32() - 0.5) * side, (r.Float32() - 0.5) * side, (r.Float32() - 0.5) * side}
	})
	if err != nil {
		return nil, err
	}
	places, err := messaging.NewSpatial3D[struct{}](radius)
	if err != nil {
		return nil, err
	}
	w := &World{Circles: circles, sim: sim, move: move{Others: places.In()}}
	sim.Add("sort", layer.Sort(circles, radius, "X", "Y", "Z").Every(20))
	sim.Add("announce", layer.Each(circles, &announce{To: places.Out()}, layer.RequireCompiled()))
	sim.Add("move", layer.Each(circles, &w.move, layer.RequireCompiled()))
	return w, sim.Err()
}

// Metrics measures the present state. Before the first tick there is no drift, so it is NaN.
func (w *World) Metrics() Metrics {
	if w.sim.Tick() == 0 {
		return Metrics{Drift: math.NaN()}
	}
	return Metrics{Drift: w.move.Drift.Value() / float64(w.Circles.Len())}
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture { return model.Picture{Colour: "z"} }
