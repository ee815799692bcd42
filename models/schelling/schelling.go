// Package schelling is Schelling's model of segregation, as JuliaDynamics/ABMFrameworksComparison declares it. Two equal
// groups live on a bounded grid, one to a cell. In a fresh random order each tick, an agent with too few of its own group
// nearby moves to a random empty cell.
package schelling

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
)

// Model is the model for the command line.
var Model = model.Define("schelling", "Two groups that segregate on a grid", 20, Defaults, New)

// Params are the model's parameters. Size fills in those that are [model.Unset].
type Params struct {
	Size    string `help:"which of the comparison's two settings" oneof:"small large" preset:""`
	Agents  int    `help:"number of agents; -1 for 1,000 or 8,000" max:"100000000"`
	Side    int32  `help:"cells along a side; -1 for the density of 40 or 100" box:"x y"`
	Radius  int    `help:"how many cells away a neighbour may be; -1 for 1 or 2"`
	Minimum int    `help:"neighbours of its own group that an agent wants; -1 for 3 or 8"`
}

// Defaults is the large setting.
var Defaults = Params{Size: "large", Agents: model.Unset, Side: model.Unset, Radius: model.Unset, Minimum: model.Unset}

func (p Params) filled() (Params, error) {
	preset := Params{Agents: 8000, Side: 100, Radius: 2, Minimum: 8}
	if p.Size == "small" {
		preset = Params{Agents: 1000, Side: 40, Radius: 1, Minimum: 3}
	}
	if p.Agents > 0 {
		preset.Side = int32(math.Ceil(float64(preset.Side) * math.Sqrt(float64(p.Agents)/float64(preset.Agents))))
	}
	return model.Fill(p, preset)
}

// Resident is an agent.
type Resident struct {
	X, Y  int32
	Group uint8 // 1 or 2. The grid shows 0 for an empty cell.
}

func (r *Resident) home() (space.Cell, uint8) { return space.Cell{X: r.X, Y: r.Y}, r.Group }

// Town is a run of the model.
type Town struct {
	Residents       *agents.Population[Resident]
	sim             *layer.Simulation
	grid            *space.Grid[uint8]
	radius, minimum int
	last            Metrics
}

// New adds the model to sim.
func New(sim *layer.Simulation, p Params, start model.Start) (*Town, error) {
	p, err := p.filled()
	if err != nil {
		return nil, err
	}
	t := &Town{sim: sim, radius: p.Radius, minimum: p.Minimum}
	if t.grid, err = space.NewGrid[uint8](space.Cell{X: p.Side, Y: p.Side}, space.Exclusive()); err != nil {
		return nil, err
	}
	// An agent's first home depends on those before it, so the generated ones come once the grid follows them.
	if t.Residents, err = model.Populate(sim, start, "residents", 0, Resident{Group: 1}, newLottery(p.Side).house); err != nil {
		return nil, err
	}
	for id, r := range t.Residents.All() {
		if r.Group != 1 && r.Group != 2 {
			return nil, fmt.Errorf("resident %d is in group %d: want 1 or 2", id, r.Group)
		}
	}
	if err := space.Track(t.grid, t.Residents, (*Resident).home); err != nil {
		return nil, err
	}
	if !start.Given() {
		if err := t.moveIn(sim, p); err != nil {
			return nil, err
		}
	}
	sim.Register("metrics", layer.Value(&t.last))
	sim.Add("relocate", layer.Model(t.startCount), layer.Agents(t.Residents, t, relocate).In(layer.Uniform))
	return t, sim.Err()
}

// lottery deals out a grid's cells in a random order, for the residents of a table that has no positions. It is a
// shuffle that stores only the cells that it has moved.
type lottery struct {
	side  int32
	moved map[int32]int32 // For a place in the order, how far its cell lies from the cell of that number.
}

func newLottery(side int32) lottery { return lottery{side, map[int32]int32{}} }

func (l lottery) house(i int, r *Resident, random *rng.Stream) {
	dealt, cells := int32(i), l.side*l.side
	if dealt >= cells {
		return // The grid refuses a resident whose cell is taken.
	}
	drawn := dealt + random.Int32N(cells-dealt)
	cell := drawn + l.moved[drawn]
	l.moved[drawn] = dealt + l.moved[dealt] - drawn
	r.X, r.Y = cell%l.side, cell/l.side
}

func (t *Town) moveIn(sim *layer.Simulation, p Params) error {
	if p.Agents > int(p.Side)*int(p.Side) {
		return fmt.Errorf("%d agents do not fit in %d by %d cells", p.Agents, p.Side, p.Side)
	}
	random := sim.Key("homes").Stream(0)
	return t.Residents.Append(p.Agents, func(i int, r *Resident) {
		at, _ := t.grid.RandomEmpty(&random)
		*r = Resident{at.X, at.Y, uint8(1 + i%2)}
	})
}

func (t *Town) startCount(*layer.Context) error {
	t.last = Metrics{}
	return nil
}

func (t *Town) isHappy(r *Resident) bool {
	at, group := r.home()
	return space.Count(t.grid, at, t.radius, group)-1 >= t.minimum
}

func relocate(r *Resident, turn *layer.Turn[Resident, *Town]) {
	t := turn.Model
	if t.isHappy(r) {
		t.last.Happy++
	} else if to, ok := t.grid.RandomEmpty(&turn.Stream); ok {
		r.X, r.Y = to.X, to.Y
		t.last.Moved++
	}
}

// Metrics describe the last tick. Before the first, Happy counts those who are happy where they start.
type Metrics struct {
	Happy int `help:"agents that had enough of their group nearby at their turn"`
	Moved int `help:"agents that moved"`
}

// Metrics returns the counts of the last tick.
func (t *Town) Metrics() Metrics {
	if t.sim.Tick() > 0 {
		return t.last
	}
	var start Metrics
	for _, r := range t.Residents.All() {
		if t.isHappy(&r) {
			start.Happy++
		}
	}
	return start
}

// Picture draws each group in its colour.
func (t *Town) Picture() model.Picture {
	side := float64(t.grid.Size().X)
	return model.Picture{Width: side, Height: side, Cells: true, Colour: "group", Legend: []string{"", "group 1", "group 2"}}
}
