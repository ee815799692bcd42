// Package toy has the small models that the command line is tested with.
package toy

import (
	"errors"
	"math"
	"time"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

// Walk has one population, whose rows it reorders on every tick. Chase has two.
var (
	Walk  = model.Define("walk", "Random walkers", 10, defaults, newWalk)
	Chase = model.Define("chase", "Walkers and hunters", 10, defaults, newChase)
)

// Watched is Walk with a function that is told of each tick that a run reaches, from 0 on.
func Watched(reached func(tick uint64)) *model.Model {
	return model.Define(Walk.Name, Walk.Summary, Walk.Steps, defaults, func(sim *layer.Simulation, p params, start model.Start) (world, error) {
		reached(0)
		sim.Observe(func() error {
			reached(sim.Tick())
			return nil
		})
		return newWalk(sim, p, start)
	})
}

type params struct {
	Agents    int     `help:"number of walkers" min:"0"`
	Stride    float32 `help:"the longest step" above:"0"`
	Mortality float32 `min:"0" max:"1"`
	Label     string  `help:"any text"`
	FailSeed  int     `help:"the seed whose run fails"`
	PanicSeed int     `help:"the seed whose constructor panics"`
	StopAt    int     `help:"the tick on which the model stops itself"`
	PauseMS   int     `help:"how long a tick sleeps"`
}

var defaults = params{Agents: 20, Stride: 1, Label: "plain", FailSeed: -1, PanicSeed: -1}

type walker struct {
	X, Y float32
	Age  int32
	Tame bool
}

type hunter struct {
	Pos    struct{ X, Y float64 }
	Energy float64
}

type metrics struct {
	Alive int
	MeanX float64 `help:"mean of x"`
}

type world struct{ walkers *agents.Population[walker] }

func (w world) Metrics() metrics {
	m := metrics{Alive: w.walkers.Len(), MeanX: math.NaN()}
	if m.Alive > 0 {
		m.MeanX = 0
		for _, x := range agents.Column[float32](w.walkers, "X") {
			m.MeanX += float64(x) / float64(m.Alive)
		}
	}
	return m
}

type wander struct{ Stride, Mortality float32 }

func (r *wander) Step(w *walker, c *step.Ctx) {
	w.X += float32((c.Float32() - 0.5) * r.Stride)
	w.Y += float32((c.Float32() - 0.5) * r.Stride)
	if w.Age++; c.Float32() < r.Mortality {
		c.Die()
	}
}

func newWalk(sim *layer.Simulation, p params, start model.Start) (world, error) {
	if int64(sim.Seed()) == int64(p.PanicSeed) {
		panic("bad seed")
	}
	walkers, err := model.Populate(sim, start, "walkers", p.Agents, walker{Tame: true}, func(_ int, w *walker, r *rng.Stream) {
		w.X, w.Y = 10*r.Float32(), 10*r.Float32()
	})
	if err != nil {
		return world{}, err
	}
	sim.Add("move", layer.Sort(walkers, 1, "X", "Y"), layer.Each(walkers, &wander{p.Stride, p.Mortality}, layer.Parallel()))
	sim.Add("mischief", layer.Model(func(c *layer.Context) error {
		time.Sleep(time.Duration(p.PauseMS) * time.Millisecond)
		if c.Tick()+1 == uint64(p.StopAt) {
			c.Stop()
		}
		if int64(c.Seed()) == int64(p.FailSeed) && c.Tick() == 2 {
			return errors.New("unlucky, \"very\"\nsecond line")
		}
		return nil
	}))
	return world{walkers}, nil
}

func newChase(sim *layer.Simulation, p params, start model.Start) (world, error) {
	w, err := newWalk(sim, p, start)
	if err == nil {
		_, err = model.Populate(sim, start, "hunters", 3, hunter{Energy: 5}, func(_ int, h *hunter, r *rng.Stream) {
			h.Pos.X, h.Pos.Y = r.Float64(), r.Float64()
		})
	}
	return w, err
}
