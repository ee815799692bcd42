// Package predators is wolves, sheep and grass in a periodic square, with all animals acting at once. Sheep bid for the
// grass beneath them and wolves for their nearest sheep, and each prize has one winner. Animals spend energy, starve
// without it, and share it with their young.
//
// [New] builds it in a simulation, and [Model] offers it to the command line. It shows two populations, claims, births,
// deaths and a table.
package predators

import (
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/kernels"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
)

// Model is the command line's "predators".
var Model = model.Define("predators", "Wolves, sheep and grass in continuous space", 500, Defaults, New)

// Params are the model's parameters.
type Params struct {
	Agents        int     `help:"number of animals at the start" min:"0"`
	WolfShare     float64 `help:"share of them that are wolves" min:"0" max:"1" unless:"table"`
	Side          int32   `help:"side of the square, in patches of grass" min:"1" max:"16384" box:"x y"`
	Speed         float32 `help:"length of a step" min:"0" max:"1e6"`
	Reach         float32 `help:"distance within which a wolf can take a sheep" min:"1e-6" max:"1e6"`
	Regrowth      int32   `help:"ticks that grass takes to grow back" min:"1" max:"1e9"`
	SheepGain     float32 `help:"energy in a patch of grass" min:"0" max:"1e6"`
	WolfGain      float32 `help:"energy in a sheep" min:"0" max:"1e6"`
	SheepBreeding float32 `help:"probability that a sheep breeds in a tick" min:"0" max:"1"`
	WolfBreeding  float32 `help:"probability that a wolf breeds in a tick" min:"0" max:"1"`
}

// Defaults are the parameters that the command line starts from.
var Defaults = Params{
	Agents: 10_000, WolfShare: 0.1, Side: 300, Speed: 1, Reach: 0.7, Regrowth: 30,
	SheepGain: 4, WolfGain: 30, SheepBreeding: 0.04, WolfBreeding: 0.05,
}

// Metrics describe the present state.
type Metrics struct {
	Sheep  int   `help:"living sheep"`
	Wolves int   `help:"living wolves"`
	Grass  int   `help:"grown patches"`
	Meals  int64 `help:"wolves that ate in the last tick"`
	Eaten  int64 `help:"sheep that were eaten in the last tick"`
}

// World is a running model.
type World struct {
	Sheep, Wolves *agents.Population[Animal]
	meadow        meadow
	sheepFate     sheepFate
	wolfFate      wolfFate
}

// New adds the model to sim. Unless start gives them, animals have uniform positions and up to two meals of energy.
// Half of the grass starts grown.
func New(sim *layer.Simulation, p Params, start model.Start) (*World, error) {
	if err := model.Check(p); err != nil {
		return nil, err
	}
	side := float32(p.Side)
	populate := func(name string, n int, gain float32) (*agents.Population[Animal], error) {
		return model.Populate(sim, start, name, n, Animal{Energy: gain}, func(_ int, a *Animal, r *rng.Stream) {
			*a = Animal{X: side * r.Float32(), Y: side * r.Float32(), Energy: 2 * gain * r.Float32()}
		})
	}
	pack := int(math.Round(float64(p.Agents) * p.WolfShare))
	sheep, err := populate("sheep", p.Agents-pack, p.SheepGain)
	if err != nil {
		return nil, err
	}
	wolves, err := populate("wolves", pack, p.WolfGain)
	if err != nil {
		return nil, err
	}
	herd, err := messaging.NewSpatial2D[uint64](p.Reach, messaging.Periodic(side, side))
	if err != nil {
		return nil, err
	}
	kills, bites := messaging.NewClaims(), messaging.NewClaims()

	w := &World{Sheep: sheep, Wolves: wolves}
	if w.meadow, err = sow(p.Side, p.Regrowth, sim.Key("grass").Stream(0)); err != nil {
		return nil, err
	}
	w.sheepFate = sheepFate{
		Kills: kills.In(), Bites: bites.In(), Meadow: w.meadow,
		Species: species{deferred.Into(sheep), p.SheepGain, p.SheepBreeding},
	}
	w.wolfFate = wolfFate{Kills: kills.In(), Species: species{deferred.Into(wolves), p.WolfGain, p.WolfBreeding}}
	sim.Register("wait", layer.Slice(w.meadow.Wait))
	sim.Register("grown", layer.Slice(w.meadow.Grown))

	compiled := layer.RequireCompiled()
	sim.Add("sort",
		layer.Sort(sheep, float64(p.Reach), "X", "Y").Every(20),
		layer.Sort(wolves, float64(p.Reach), "X", "Y").Every(20))
	sim.Add("move",
		layer.Each(sheep, &graze{Herd: herd.Out(), Bites: bites.Out(), Meadow: w.meadow, Speed: p.Speed}, compiled),
		layer.Each(wolves, &prowl{Speed: p.Speed, Side: side}, compiled))
	sim.Add("hunt", layer.Each(wolves, &hunt{Herd: herd.In(), Kills: kills.Out(), Reach: p.Reach}, compiled))
	sim.Add("fate", layer.Each(sheep, &w.sheepFate, compiled), layer.Each(wolves, &w.wolfFate, compiled))
	sim.Add("grow", layer.Model(func(*layer.Context) error { return w.meadow.grow(bites, p.Regrowth) }).Reads(bites))
	return w, sim.Err()
}

func sow(side, regrowth int32, r rng.Stream) (m meadow, err error) {
	m.Side = side
	if m.Wait, err = model.Make[int32](int(side * side)); err != nil {
		return m, err
	}
	if m.Grown, err = model.Make[bool](int(side * side)); err != nil {
		return m, err
	}
	for patch := range m.Wait {
		if m.Grown[patch] = r.Float32() < 0.5; !m.Grown[patch] {
			m.Wait[patch] = 1 + r.Int32N(regrowth)
		}
	}
	return m, nil
}

// Metrics measures the present state.
func (w *World) Metrics() Metrics {
	grass := kernels.Count(w.meadow.Grown)
	return Metrics{w.Sheep.Len(), w.Wolves.Len(), grass, w.wolfFate.Meals.Value(), w.sheepFate.Eaten.Value()}
}

// Picture says how to draw the model.
func (w *World) Picture() model.Picture {
	side := int(w.meadow.Side)
	grown := func(x, y int) float64 { return 1 / (1 + float64(w.meadow.Wait[y*side+x])/4) }
	return model.Picture{Width: float64(side), Height: float64(side), Periodic: true, Ground: model.Ground{Columns: side, Rows: side, At: grown}}
}
