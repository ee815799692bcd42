// Package flocking is the flocking model of JuliaDynamics/ABMFrameworksComparison: boids in a periodic square, who act one
// at a time in a fresh random order each tick, each seeing the moves before it. Package boids has the synchronous form.
package flocking

import (
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
)

// Model is the model for the command line.
var Model = model.Define("flocking", "Birds that flock, one at a time", 100, Defaults, New)

// Params are the model's parameters. Size fills in those that are [model.Unset].
type Params struct {
	Size   string  `help:"which of the comparison's two settings" oneof:"small large" preset:""`
	Agents int     `help:"number of birds; -1 for 200 or 400" max:"100000000"`
	Side   float64 `help:"side of the square; -1 for the density of 100 or 150" box:"x y"`
	Vision float64 `help:"how far a bird sees; -1 for 5 or 15"`
}

// Defaults is the large setting.
var Defaults = Params{Size: "large", Agents: model.Unset, Side: model.Unset, Vision: model.Unset}

func (p Params) filled() (Params, error) {
	preset := Params{Agents: 400, Side: 150, Vision: 15}
	if p.Size == "small" {
		preset = Params{Agents: 200, Side: 100, Vision: 5}
	}
	if p.Agents > 0 {
		preset.Side *= math.Sqrt(float64(p.Agents) / float64(preset.Agents))
	}
	return model.Fill(p, preset)
}

// How much a bird makes of its neighbours, and how near is too near.
const (
	cohere, separate, match = 0.03, 0.015, 0.05
	separation              = 1
)

// Bird is an agent.
type Bird struct{ X, Y, VX, VY float64 }

type (
	position = space.Vec[float64]
	heading  struct{ VX, VY float64 }
)

// Flock is a run of the model.
type Flock struct {
	Birds  *agents.Population[Bird]
	sky    *space.Continuous[float64, heading]
	vision float64
}

// New adds the model to sim.
func New(sim *layer.Simulation, p Params, start model.Start) (*Flock, error) {
	p, err := p.filled()
	if err != nil {
		return nil, err
	}
	f := &Flock{vision: p.Vision}
	if f.sky, err = space.NewContinuous[float64, heading](position{X: p.Side, Y: p.Side}, max(p.Vision, 1), space.Periodic()); err != nil {
		return nil, err
	}
	f.Birds, err = model.Populate(sim, start, "birds", p.Agents, Bird{}, func(_ int, b *Bird, r *rng.Stream) {
		at := f.sky.Random(r)
		*b = Bird{at.X, at.Y, float64(2*r.Float64()) - 1, float64(2*r.Float64()) - 1}
	})
	if err != nil {
		return nil, err
	}
	err = space.Track(f.sky, f.Birds, func(b *Bird) (position, heading) { return position{X: b.X, Y: b.Y}, heading{b.VX, b.VY} })
	if err != nil {
		return nil, err
	}
	sim.Add("fly", layer.Agents(f.Birds, f, fly).In(layer.Uniform))
	return f, sim.Err()
}

// fly rounds each product that feeds a sum, so that no CPU fuses the two.
func fly(b *Bird, t *layer.Turn[Bird, *Flock]) {
	var towardsX, towardsY, crowdX, crowdY, alongX, alongY float64
	others, self := 0, t.ID()
	for other, h := range t.Model.sky.Near(position{X: b.X, Y: b.Y}, t.Model.vision) {
		if other.ID == self {
			continue
		}
		others++
		towardsX, towardsY = towardsX+h.DX, towardsY+h.DY
		alongX, alongY = alongX+other.Value.VX, alongY+other.Value.VY
		if h.D2 < separation*separation {
			crowdX, crowdY = crowdX+h.DX, crowdY+h.DY
		}
	}
	n := float64(max(others, 1))
	b.VX += (float64(cohere*towardsX) - float64(separate*crowdX) + float64(match*alongX)) / n
	b.VY += (float64(cohere*towardsY) - float64(separate*crowdY) + float64(match*alongY)) / n
	if speed := length(b.VX, b.VY); speed > 0 {
		b.VX, b.VY = b.VX/speed, b.VY/speed
	}
	to := t.Model.sky.Wrap(position{X: b.X + b.VX, Y: b.Y + b.VY})
	b.X, b.Y = to.X, to.Y
}

func length(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

// Metrics describe a flock.
type Metrics struct {
	Polarisation float64 `help:"length of the mean velocity: 1 when all fly one way"`
}

// Metrics measures the flock.
func (f *Flock) Metrics() Metrics {
	var x, y float64
	for _, b := range f.Birds.All() {
		x, y = x+b.VX, y+b.VY
	}
	return Metrics{length(x, y) / float64(f.Birds.Len())}
}

// Picture draws birds as darts.
func (f *Flock) Picture() model.Picture {
	return model.Picture{Width: f.sky.Size().X, Height: f.sky.Size().Y, Periodic: true, Heading: [2]string{"vx", "vy"}}
}
