package layer_test

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

func checkpointOf(t *testing.T, sim *layer.Simulation) *layer.Checkpoint {
	var file bytes.Buffer
	require.NoError(t, sim.WriteCheckpoint(&file, layer.Label{}))
	return readCheckpoint(t, file.Bytes())
}

// atTick returns a step that calls f on one tick.
func atTick(tick uint64, f func()) *layer.Step {
	return layer.Model(func(c *layer.Context) error {
		if c.Tick() == tick {
			f()
		}
		return nil
	})
}

func eachTick(f func()) *layer.Step {
	return layer.Model(func(*layer.Context) error { f(); return nil })
}

type creep struct {
	Beta  float32
	Table []float32
}

func (r *creep) Step(s *speck, c *step.Ctx) {
	s.X += r.Beta * c.Float32()
	for _, v := range r.Table {
		s.Y += v * s.X
	}
}

type (
	policy   interface{ pace() float32 }
	laissez  struct{}
	lockdown struct{ strictness float32 }
)

func (laissez) pace() float32    { return 1 }
func (l lockdown) pace() float32 { return 1 - l.strictness }

type town struct {
	policy  policy
	visits  map[int32]int
	history []float32
	logger  *log.Logger `shoal:"-"`
}

func stroll(s *speck, t *layer.Turn[speck, *town]) {
	m := t.Model
	m.visits[int32(s.X)]++
	s.X += m.policy.pace() / float32(m.visits[int32(s.X)]+len(m.history))
	m.history = append(m.history, s.X)
	m.logger.Flags()
}

var errCrowded = errors.New("crowded")

// changingModels change their parameters as they run.
var changingModels = map[string]func(sim *layer.Simulation, p *agents.Population[speck]){
	"a rule's parameter": func(sim *layer.Simulation, p *agents.Population[speck]) {
		rule := &creep{Beta: 1}
		sim.Add("all", atTick(2, func() { rule.Beta = 0.25 }), layer.Each(p, rule))
	},
	"a table that a closure writes": func(sim *layer.Simulation, p *agents.Population[speck]) {
		table := []float32{1, 2}
		sim.Add("all", eachTick(func() { table[1]++ }), layer.Each(p, &creep{1, table}))
	},
	"a table for each season": func(sim *layer.Simulation, p *agents.Population[speck]) {
		winter, summer := []float32{1}, []float32{5}
		rule := &creep{1, winter}
		sim.Add("all", atTick(2, func() { rule.Table = summer }), atTick(7, func() { rule.Table = winter }), layer.Each(p, rule))
	},
	"an agent step's model value": func(sim *layer.Simulation, p *agents.Population[speck]) {
		m := &town{policy: laissez{}, visits: map[int32]int{}, logger: log.Default()}
		sim.Add("all", atTick(2, func() { m.policy = lockdown{0.5} }), layer.Agents(p, m, stroll))
	},
	"a space that a step makes": func(sim *layer.Simulation, p *agents.Population[speck]) {
		type plot struct{ nests *space.Grid[int32] }
		m := new(plot)
		sim.Add("all", atTick(0, func() { m.nests, _ = space.NewGrid[int32](space.Cell{X: 9, Y: 9}) }),
			layer.Agents(p, m, func(s *speck, t *layer.Turn[speck, *plot]) {
				at := m.nests.Random(&t.Stream)
				_ = m.nests.Insert(10*t.Tick()+t.ID(), at, 1)
				s.X += float32(space.Count(m.nests, at, 2, 1))
			}))
	},
	"a simulation inside the model": func(sim *layer.Simulation, p *agents.Population[speck]) {
		type nest struct{ outer, inner *layer.Simulation }
		m, one := &nest{sim, layer.New()}, agents.New[speck]()
		one.Add(speck{})
		m.inner.Add("grow", layer.Agents(one, struct{ outer *layer.Simulation }{sim}, func(s *speck, t *layer.Turn[speck, struct{ outer *layer.Simulation }]) {
			s.X += t.Float32()
		}))
		sim.Add("all", layer.Agents(p, m, func(s *speck, t *layer.Turn[speck, *nest]) {
			_ = m.inner.Run(t.Context.Context(), 1)
			s.X += float32(m.inner.Tick()) + agents.Column[float32](one, "X")[0]
		}))
	},
	"a registered sentinel": func(sim *layer.Simulation, p *agents.Population[speck]) {
		m := new(struct{ state error })
		sim.Register("sentinel", layer.Value(&errCrowded))
		sim.Add("all", atTick(1, func() { m.state = errCrowded }), layer.Agents(p, m, func(s *speck, _ *layer.Turn[speck, *struct{ state error }]) {
			if errors.Is(m.state, errCrowded) {
				s.X++
			}
		}))
	},
	"registered slices that rules swap": func(sim *layer.Simulation, p *agents.Population[speck]) {
		now, next := &creep{1, []float32{1, 2}}, &creep{0, []float32{0, 0}}
		sim.Register("now", layer.Slice(now.Table))
		sim.Register("next", layer.Slice(next.Table))
		sim.Add("all", layer.Each(p, now), layer.Each(agents.New[speck](), next), eachTick(func() { diffuse(&now.Table, &next.Table) }))
	},
	"registered variables that a closure swaps": func(sim *layer.Simulation, p *agents.Population[speck]) {
		now, next, rule := []float32{1, 2}, []float32{0, 0}, &creep{Beta: 1}
		sim.Register("now", layer.Value(&now))
		sim.Register("next", layer.Value(&next))
		sim.Add("all", eachTick(func() { diffuse(&now, &next); rule.Table = now }), layer.Each(p, rule))
	},
}

func diffuse(now, next *[]float32) {
	(*next)[0], (*next)[1] = (*now)[1]+1, (*now)[0]+(*now)[1]
	*now, *next = *next, *now
}

func TestAResumeGivesTheUnbrokenRunsBitsWithoutRegister(t *testing.T) {
	for name, add := range changingModels {
		t.Run(name, func(t *testing.T) {
			build := func() (*layer.Simulation, *agents.Population[speck]) {
				sim, p := layer.New(layer.Seed(3)), specks(t, 4)
				add(sim, p)
				return sim, p
			}
			whole, want := build()
			require.NoError(t, whole.Run(t.Context(), 10))
			sim, got := build()
			for _, ticks := range []int{3, 2, 5} {
				require.NoError(t, sim.Run(t.Context(), ticks))
				saved := checkpointOf(t, sim)
				sim, got = build()
				require.NoError(t, sim.Restore(saved, ""))
			}
			assert.Equal(t, agents.Column[float32](want, "X"), agents.Column[float32](got, "X"))
			assert.Equal(t, agents.Column[float32](want, "Y"), agents.Column[float32](got, "Y"))
			assert.Equal(t, checkpointOf(t, whole), checkpointOf(t, sim))
		})
	}
}

func TestRegisteredSlicesThatAClosureSwapsAreRefused(t *testing.T) {
	for _, ticks := range []int{1, 5, 1000} {
		sim, now, next := layer.New(), []float32{1, 2}, []float32{0, 0}
		sim.Register("now", layer.Slice(now))
		sim.Register("next", layer.Slice(next))
		rule := &creep{}
		if ticks == 1 { // One tick shows nothing of the closure's variables, but the rule has changed tables.
			rule.Table = now
		}
		sim.Add("all", layer.Each(specks(t, 1), rule), eachTick(func() {
			if diffuse(&now, &next); ticks == 1 {
				rule.Table = now
			}
		}))
		err := sim.RunSaving(t.Context(), ticks, layer.Checkpoints{Path: filepath.Join(t.TempDir(), "c")})
		require.ErrorContains(t, err, "layer.Value(&v)")
		assert.Less(t, sim.Tick(), uint64(10), "it is found early")
	}
}

func TestRegisteredSlicesOfOneLengthThatStayPutAreSaved(t *testing.T) {
	sim, grass, water := layer.New(), []int{0}, []int{0}
	sim.Register("grass", layer.Slice(grass))
	sim.Register("water", layer.Slice(water))
	sim.Add("grow", eachTick(func() { grass[0]++ }), eachTick(func() { water[0]++ }).Every(2))
	require.NoError(t, sim.RunSaving(t.Context(), 20, layer.Checkpoints{Path: filepath.Join(t.TempDir(), "c"), Every: 1}))
}

type holding[T any] struct{ Env struct{ Held T } }

func (*holding[T]) Step(*speck, *step.Ctx) {}

func holds[T any](v T) step.Rule[speck] { return &holding[T]{struct{ Held T }{v}} }

func TestWhatCannotBeSavedIsRefusedBeforeTheFirstTick(t *testing.T) {
	type guarded struct {
		sync.Mutex
		N int
	}
	for want, rule := range map[string]step.Rule[speck]{
		"Env.Held holds a func(int)":       holds[func(int)](nil),
		"Env.Held holds a chan int":        holds([]map[int]chan int{}),
		"Env.Held holds a log.Logger":      holds(log.Default()),
		"Env.Held holds a layer_test.guar": holds(&guarded{}),
		"Env.Held holds a unsafe":          holds[interface{ Name() string }](os.Stdout),
	} {
		sim, path := layer.New(), filepath.Join(t.TempDir(), "c")
		sim.Add("hold", layer.Each(specks(t, 1), rule))
		err := sim.RunSaving(t.Context(), 5, layer.Checkpoints{Path: path})
		require.ErrorContains(t, err, "hold/speck.rule."+want)
		require.ErrorContains(t, err, `shoal:"-"`)
		assert.Zero(t, sim.Tick())
		assert.NoFileExists(t, path)
		require.NoError(t, sim.Run(t.Context(), 5), "a run that does not save is not held up")
	}
}

func TestSetUpIsLinearInThePopulations(t *testing.T) {
	allocations := func(n int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		sim, steps := layer.New(), make([]*layer.Step, n)
		for i := range steps {
			steps[i] = layer.Each(specks(t, 1), new(headCount))
		}
		sim.Add("count", steps...)
		require.NoError(t, sim.Run(t.Context(), 1))
		require.NoError(t, sim.Restore(checkpointOf(t, sim), ""))
		runtime.ReadMemStats(&after)
		return float64(after.Mallocs - before.Mallocs)
	}
	assert.Less(t, allocations(2000)/allocations(500), 4.5)
}
