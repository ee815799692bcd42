// Package boids is Reynolds's flocking in a periodic square, with all birds steering at once: each moves towards its
// neighbours, away from the closest, and along their heading.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It shows messages that carry a payload.
package boids

import (
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "boids".
var Model = model.Define("boids", "Birds that flock in a periodic square, all steering at once", 100, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents   int     `help:"number of birds" min:"0"`
	Side     float32 `help:"side of the square" min:"1e-6" max:"1e6" box:"x y"`
	Vision   float32 `help:"how far a bird sees" min:"1e-6" max:"1e6"`
	Spacing  float32 `help:"distance below which birds avoid each other" min:"0" max:"1e6"`
	Cohere   float32 `help:"pull towards the neighbours" min:"0" max:"1e6"`
	Separate float32 `help:"push away from those within spacing" min:"0" max:"1e6"`
	Match    float32 `help:"pull along the neighbours' heading" min:"0" max:"1e6"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{Agents: 80_000, Side: 400, Vision: 5, Spacing: 1, Cohere: 0.03, Separate: 0.015, Match: 0.05}

// Metrics describe the present state.
type Metrics struct {
	Polarisation float64 `help:"length of the mean velocity: near 0 in disorder, 1 when all fly one way"`
}

// World is a running model.
type World struct {
	Birds *agents.Population[Bird]
	side  float64
}

// New adds the model to sim. Unless start gives them, birds have uniform positions and headings.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	birds, err := model.Populate(sim, start, "birds", p.Agents, Bird{}, func(_ int, b *Bird, r *rng.Stream) {
		angle := 2 * math.Pi * r.Float32()
		*b = Bird{X: p.Side * r.Float32(), Y: p.Side * r.Float32(), VX: kernels.Cos(angle), VY: kernels.Sin(angle)}
	})
	if err != nil {
		return nil, err
	}
	flock, err := messaging.NewSpatial2D[heading](p.Vision, messaging.Periodic(p.Side, p.Side))
	if err != nil {
		return nil, err
	}
	sim.Add("sort", layer.Sort(birds, float64(p.Vision), "X", "Y").Every(20))
	sim.Add("announce", layer.Each(birds, &announce{To: flock.Out()}, layer.RequireCompiled()))
	sim.Add("steer", layer.Each(birds, &steer{Flock: flock.In(), Params: p}, layer.RequireCompiled()))
	return &World{birds, float64(p.Side)}, sim.Err()
}

// Metrics measures the present state.
func (w *World) Metrics() Metrics {
	vx, vy := kernels.Mean(agents.Column[float32](w.Birds, "VX")), kernels.Mean(agents.Column[float32](w.Birds, "VY"))
	return Metrics{Polarisation: float64(kernels.Sqrt(float32(vx*vx) + float32(vy*vy)))}
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture {
	return model.Picture{Width: w.side, Height: w.side, Periodic: true, Heading: [2]string{"vx", "vy"}}
}
