package model_test

import (
	"context"
	"fmt"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

type Params struct {
	Agents    int     `help:"number of atoms" min:"0"`
	DecayRate float32 `help:"probability of decay in a tick" min:"0" max:"1"`
}

type Metrics struct {
	Left int `help:"atoms that have not decayed"`
}

type Atom struct{ X, Y float32 }

type Decay struct{ Rate float32 }

func (r *Decay) Step(_ *Atom, c *step.Ctx) {
	if c.Float32() < r.Rate {
		c.Die()
	}
}

type Sample struct{ Atoms *agents.Population[Atom] }

func (s Sample) Metrics() Metrics { return Metrics{s.Atoms.Len()} }

func New(sim *layer.Simulation, p Params, start model.Start) (Sample, error) {
	atoms, err := model.Populate(sim, start, "atoms", p.Agents, Atom{}, func(_ int, a *Atom, r *rng.Stream) {
		a.X, a.Y = r.Float32(), r.Float32()
	})
	if err != nil {
		return Sample{}, err
	}
	sim.Add("decay", layer.Each(atoms, &Decay{p.DecayRate}))
	return Sample{atoms}, nil
}

// Model gets a command line from func main() { cli.Main(Model) }.
var Model = model.Define("decay", "Atoms that decay", 100, Params{Agents: 1000, DecayRate: 0.01}, New)

func Example() {
	// As a library, with the model's own types.
	sim := layer.New(layer.Seed(1))
	sample, _ := New(sim, Params{Agents: 1000, DecayRate: 0.5}, model.Start{})
	_ = sim.Run(context.Background(), 2)
	fmt.Println(sample.Metrics().Left/100, "hundred")

	// By name, as the command line does.
	params, _ := Model.Defaults.With("decay_rate", "0.5")
	run, _ := Model.New(params, nil, layer.Seed(1))
	_ = run.Until(context.Background(), 2)
	fmt.Println(int(run.Metrics()[0]) == sample.Metrics().Left)

	fmt.Println(model.Check(Params{DecayRate: 2}))
	// Output:
	// 2 hundred
	// true
	// parameter decay_rate is 2, and must be at least 0 and at most 1
}
