// Package sir is an epidemic among random walkers in a periodic square. Each tick, every infected neighbour infects a
// susceptible person with a fixed probability, and the infected recover after a fixed time.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It shows random draws, and a list that
// only some agents write and others read.
package sir

import (
	"fmt"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "sir".
var Model = model.Define("sir", "An epidemic among random walkers", 300, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents   int     `help:"number of people" min:"0"`
	Infected int     `help:"how many of them start infected" min:"0" unless:"state"`
	Side     float32 `help:"side of the square" min:"1e-6" max:"1e6" box:"x y"`
	Speed    float32 `help:"length of a step" min:"0" max:"1e6"`
	Radius   float32 `help:"distance over which the disease passes" min:"1e-6" max:"1e9"`
	Beta     float32 `help:"probability that one infected neighbour infects in one tick" min:"0" max:"1"`
	Duration int32   `help:"ticks from infection to recovery" min:"1"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{Agents: 100_000, Infected: 10, Side: 500, Speed: 1, Radius: 2, Beta: 0.05, Duration: 14}

// Overridden implements [model.Overrider].
func (p Params) Overridden() map[string]string {
	if p.Infected > p.Agents {
		return map[string]string{"infected": fmt.Sprintf("there are only %d people", p.Agents)}
	}
	return nil
}

// Metrics describe the present state.
type Metrics struct {
	Susceptible int `help:"people never infected"`
	Infected    int `help:"people infected now"`
	Recovered   int `help:"people who have recovered"`
}

// World is a running model.
type World struct {
	People *agents.Population[Person]
	side   float64
}

// New adds the model to sim. Unless start gives them, people have uniform positions. The first few are infected, unless
// start gives their states.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	people, err := model.Populate(sim, start, "people", p.Agents, Person{}, func(_ int, a *Person, r *rng.Stream) {
		a.X, a.Y = p.Side*r.Float32(), p.Side*r.Float32()
	})
	if err != nil {
		return nil, err
	}
	states := agents.Column[Health](people, "State")
	for i, state := range states {
		if state > Recovered {
			return nil, fmt.Errorf("person %d has state %d: want 0 (susceptible), 1 (infected) or 2 (recovered)", people.ID(i), state)
		}
		if i < p.Infected && !start.Has("state") {
			states[i] = Infected
		}
	}
	carriers, err := messaging.NewSpatial2D[struct{}](p.Radius, messaging.Periodic(p.Side, p.Side))
	if err != nil {
		return nil, err
	}
	compiled := layer.RequireCompiled()
	sim.Add("sort", layer.Sort(people, float64(p.Radius), "X", "Y").Every(50))
	sim.Add("walk", layer.Each(people, &walk{Carriers: carriers.Out(), Speed: p.Speed, Side: p.Side}, compiled))
	sim.Add("spread", layer.Each(people, &spread{Carriers: carriers.In(), Radius: p.Radius, Beta: p.Beta, Duration: p.Duration}, compiled))
	return &World{people, float64(p.Side)}, sim.Err()
}

// Metrics measures the present state.
func (w *World) Metrics() Metrics {
	var m Metrics
	for _, state := range agents.Column[Health](w.People, "State") {
		// Infected and Recovered are a bit each, so counting needs no branch.
		m.Infected += int(state & Infected)
		m.Recovered += int(state / Recovered)
	}
	m.Susceptible = w.People.Len() - m.Infected - m.Recovered
	return m
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture {
	return model.Picture{Width: w.side, Height: w.side, Periodic: true, Colour: "state", Legend: []string{"susceptible", "infected", "recovered"}}
}
