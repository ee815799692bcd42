// Package wolfsheep is the predator and prey model of JuliaDynamics/ABMFrameworksComparison. On a bounded grid, each tick,
// sheep graze, then wolves hunt, then grass grows. Animals act one at a time, in a fresh random order.
package wolfsheep

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
)

// Model is the model for the command line.
var Model = model.Define("wolfsheep", "Wolves, sheep and grass on a grid", 100, Defaults, New)

// Params are the model's parameters. Size fills in those that are [model.Unset].
type Params struct {
	Size          string  `help:"which of the comparison's two settings" oneof:"small large" preset:""`
	Agents        int     `help:"animals at the start; -1 for 100 or 1,500" max:"100000000"`
	Wolves        int     `help:"how many of them are wolves; -1 for two fifths or a third" unless:"table"`
	Side          int32   `help:"cells along a side; -1 for the density of 25 or 100" box:"x y"`
	Regrowth      int32   `help:"ticks that grass takes to grow; -1 for 20 or 10"`
	SheepBreeding float64 `help:"a sheep's chance to breed in a tick; -1 for 0.2 or 0.4" max:"1"`
	WolfBreeding  float64 `help:"a wolf's chance to breed in a tick; -1 for 0.1 or 0.2" max:"1"`
}

// Defaults is the large setting.
var Defaults = Params{"large", model.Unset, model.Unset, model.Unset, model.Unset, model.Unset, model.Unset}

func (p Params) filled() (Params, error) {
	preset := Params{Agents: 1500, Wolves: 500, Side: 100, Regrowth: 10, SheepBreeding: 0.4, WolfBreeding: 0.2}
	if p.Size == "small" {
		preset = Params{Agents: 100, Wolves: 40, Side: 25, Regrowth: 20, SheepBreeding: 0.2, WolfBreeding: 0.1}
	}
	if p.Agents >= 0 {
		scale := float64(p.Agents) / float64(preset.Agents)
		preset.Wolves = int(math.Round(float64(preset.Wolves) * scale))
		preset.Side = max(int32(math.Ceil(float64(preset.Side)*math.Sqrt(scale))), 1)
	}
	p, err := model.Fill(p, preset)
	if err == nil && p.Wolves > p.Agents {
		err = fmt.Errorf("%d wolves are more than the %d agents", p.Wolves, p.Agents)
	}
	return p, err
}

// The energy in a meal.
const sheepGain, wolfGain = 5, 13

// Sheep is an agent that eats grass.
type Sheep struct {
	X, Y   int32
	Energy float64
}

// Wolf is an agent that eats sheep.
type Wolf struct {
	X, Y   int32
	Energy float64
}

// Meadow is a run of the model.
type Meadow struct {
	Sheep  *agents.Population[Sheep]
	Wolves *agents.Population[Wolf]

	params  Params
	sim     *layer.Simulation
	pasture *space.Grid[struct{}] // Where the sheep are. Nobody looks for wolves.
	// For each cell, the tick from which its grass is grown. Time does the counting down, so grass needs no step.
	grownAt []uint64
}

// New adds the model to sim.
func New(sim *layer.Simulation, p Params, start model.Start) (*Meadow, error) {
	p, err := p.filled()
	if err != nil {
		return nil, err
	}
	m := &Meadow{params: p, sim: sim}
	if m.pasture, err = space.NewGrid[struct{}](space.Cell{X: p.Side, Y: p.Side}); err != nil {
		return nil, err
	}
	if err := m.stock(start); err != nil {
		return nil, err
	}
	if m.grownAt, err = model.Make[uint64](int(p.Side) * int(p.Side)); err != nil {
		return nil, err
	}
	m.sow()
	sim.Register("grass", layer.Slice(m.grownAt))
	sim.Add("graze", layer.Agents(m.Sheep, m, graze).In(layer.Uniform))
	sim.Add("hunt", layer.Agents(m.Wolves, m, hunt).In(layer.Uniform))
	return m, sim.Err()
}

func (m *Meadow) stock(start model.Start) (err error) {
	animal := func(gain int32, r *rng.Stream) (x, y int32, energy float64) {
		at := m.pasture.Random(r)
		return at.X, at.Y, float64(1 + r.Int32N(2*gain))
	}
	m.Sheep, err = model.Populate(m.sim, start, "sheep", m.params.Agents-m.params.Wolves, Sheep{Energy: sheepGain},
		func(_ int, s *Sheep, r *rng.Stream) { s.X, s.Y, s.Energy = animal(sheepGain, r) })
	if err != nil {
		return err
	}
	m.Wolves, err = model.Populate(m.sim, start, "wolves", m.params.Wolves, Wolf{Energy: wolfGain},
		func(_ int, w *Wolf, r *rng.Stream) { w.X, w.Y, w.Energy = animal(wolfGain, r) })
	if err != nil {
		return err
	}
	for id, w := range m.Wolves.All() {
		if _, ok := m.pasture.Wrap(space.Cell{X: w.X, Y: w.Y}); !ok {
			return fmt.Errorf("wolves %d: %w: cell (%d, %d) is outside a side of %d", id, space.ErrPosition, w.X, w.Y, m.params.Side)
		}
	}
	return space.Track(m.pasture, m.Sheep, func(s *Sheep) (at space.Cell, _ struct{}) { return space.Cell{X: s.X, Y: s.Y}, struct{}{} })
}

// sow leaves half the grass grown, and the rest 1 to Regrowth ticks from it.
func (m *Meadow) sow() {
	r := m.sim.Key("grass").Stream(0)
	for cell := range m.grownAt {
		if m.params.Regrowth > 0 {
			m.grownAt[cell] = uint64(r.Uint32()&1) * uint64(1+r.Int32N(m.params.Regrowth))
		}
	}
}

func graze(s *Sheep, t *layer.Turn[Sheep, *Meadow]) {
	m := t.Model
	at := m.pasture.RandomNeighbor(space.Cell{X: s.X, Y: s.Y}, &t.Stream)
	s.X, s.Y, s.Energy = at.X, at.Y, s.Energy-1
	if grownAt := &m.grownAt[at.Y*m.params.Side+at.X]; *grownAt <= t.Tick() {
		s.Energy += sheepGain
		*grownAt = t.Tick() + uint64(m.params.Regrowth)
	}
	if s.Energy < 1 {
		t.Die()
	} else if t.Float64() < m.params.SheepBreeding {
		s.Energy /= 2
		t.Insert(*s)
	}
}

func hunt(w *Wolf, t *layer.Turn[Wolf, *Meadow]) {
	m := t.Model
	at := m.pasture.RandomNeighbor(space.Cell{X: w.X, Y: w.Y}, &t.Stream)
	w.X, w.Y, w.Energy = at.X, at.Y, w.Energy-1
	for prey := range m.pasture.In(at) { // The sheep came in a random order, so the first is any of them.
		deferred.Remove(t.Queue, m.Sheep, prey)
		w.Energy += wolfGain
		break
	}
	if w.Energy < 0 {
		t.Die()
	} else if t.Float64() < m.params.WolfBreeding {
		w.Energy /= 2
		t.Insert(*w)
	}
}

// Metrics describe a meadow.
type Metrics struct {
	Sheep  int `help:"number of sheep"`
	Wolves int `help:"number of wolves"`
	Grass  int `help:"cells whose grass is grown"`
}

// Metrics counts the animals and the grass.
func (m *Meadow) Metrics() Metrics {
	bare, now := uint64(0), m.sim.Tick()
	for _, tick := range m.grownAt {
		bare += (now - tick) >> 63 // The sign, since a branch here would be mispredicted half the time.
	}
	return Metrics{m.Sheep.Len(), m.Wolves.Len(), len(m.grownAt) - int(bare)}
}

// Picture draws the animals on the grass.
func (m *Meadow) Picture() model.Picture {
	side := int(m.params.Side)
	growth := func(column, row int) float64 {
		wait := max(m.grownAt[row*side+column], m.sim.Tick()) - m.sim.Tick()
		return 1 - float64(wait)/float64(max(m.params.Regrowth, 1))
	}
	return model.Picture{Width: float64(side), Height: float64(side), Cells: true, Ground: model.Ground{Columns: side, Rows: side, At: growth}}
}
