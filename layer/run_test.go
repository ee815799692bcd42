package layer_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

type mote struct {
	X    float32
	Bits uint32
}

// moteRule is a rule that is a function.
type moteRule func(m *mote, c *step.Ctx)

func (f moteRule) Step(m *mote, c *step.Ctx) { f(m, c) }

type moteTurn = layer.Turn[mote, struct{}]

func oneByOne(p *agents.Population[mote], act func(*mote, *moteTurn)) *layer.Step {
	return layer.Agents(p, struct{}{}, act)
}

func motes(n int, opts ...agents.Option) *agents.Population[mote] {
	p := agents.New[mote](opts...)
	for i := range n {
		p.Add(mote{X: float32(i)})
	}
	return p
}

func call(f func(c *layer.Context)) *layer.Step {
	return layer.Model(func(c *layer.Context) error {
		f(c)
		return nil
	})
}

func TestStepsOfEveryKindRunInOrderAndSeeEachOther(t *testing.T) {
	p, sim := motes(1), layer.New()
	digit := func(bits *uint32, d uint32) { *bits = *bits*10 + d }
	sim.Add("z", layer.Each(p, moteRule(func(m *mote, _ *step.Ctx) { digit(&m.Bits, 1) })),
		oneByOne(p, func(m *mote, _ *moteTurn) { digit(&m.Bits, 2) }))
	sim.Add("empty")
	sim.Add("a", layer.Batch(p, func(p *agents.Population[mote], _ *layer.Context) error {
		digit(&agents.Column[uint32](p, "Bits")[0], 3)
		return nil
	}), layer.Model(func(*layer.Context) error {
		m, _ := p.Get(1)
		digit(&m.Bits, 4)
		return p.Set(1, m)
	}).Every(2))
	require.NoError(t, sim.Run(t.Context(), 1))
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, []uint32{1234123}, agents.Column[uint32](p, "Bits"))
	assert.Equal(t, 3, sim.Len())
	assert.EqualValues(t, 2, sim.Tick())
}

func TestTheEngineRunsTheMessagePhases(t *testing.T) {
	list, sim := messaging.NewBruteForce[uint64](), layer.New()
	var read [][]uint64
	reader := func() *layer.Step {
		return call(func(*layer.Context) { read = append(read, append([]uint64{}, list.ReadAll()...)) }).Reads(list)
	}
	sim.Add("early", reader())
	sim.Add("write", call(func(c *layer.Context) { list.Output(100 + c.Tick()) }).Writes(list).Every(2),
		oneByOne(motes(2), func(_ *mote, t *moteTurn) { list.Output(10*t.ID() + t.Tick()) }).Writes(list))
	sim.Add("late", reader())
	require.NoError(t, sim.Run(t.Context(), 2))
	assert.Equal(t, [][]uint64{{}, {100, 10, 20}, {100, 10, 20}, {11, 21}}, read)
}

func TestMistakesInBuildingAreNamed(t *testing.T) {
	list := messaging.NewBruteForce[int]()
	idle := func() *layer.Step { return call(func(*layer.Context) {}) }
	still := moteRule(func(*mote, *step.Ctx) {})
	for message, steps := range map[string][]*layer.Step{
		"x/model writes it and x/model#2 reads it": {idle().Writes(list), idle().Reads(list), idle().Writes(list)},
		"both ends": {idle().Writes(list).Reads(list)},
		`"fish.rule": field To: port is not wired`:   {layer.Each(agents.New[Fish](), &Announce{})},
		"a declared list is nil":                     {idle().Reads((*messaging.BruteForce[int])(nil))},
		"not compiled":                               {layer.Each(motes(0), still, layer.RequireCompiled())},
		"two steps of this name":                     {idle().Named("a"), idle().Named("a")},
		"step 2 was not made by this package":        {idle(), nil},
		"population is nil":                          {layer.Each(nil, still)},
		"function is nil":                            {layer.Model(nil)},
		"every 0 ticks":                              {idle().Every(0)},
		"only an agent step has an activation order": {idle().In(layer.Uniform)},
		"unknown activation order 9":                 {oneByOne(motes(0), func(*mote, *moteTurn) {}).In(9)},
		`no column "Q"`:                              {layer.Sort(motes(0), 1, "Q")},
	} {
		sim := layer.New()
		sim.Add("x", steps...)
		require.ErrorContains(t, sim.Err(), message)
		require.ErrorIs(t, sim.Run(t.Context(), 1), sim.Err())
	}
	sim, late := layer.New(), idle()
	sim.Add("x", late)
	late.Writes(list)
	require.ErrorContains(t, sim.Run(t.Context(), 1), "before the step is added")

	sim = layer.New()
	require.ErrorContains(t, sim.Run(t.Context(), -1), "-1 ticks")
	sim.Add("x")
	sim.Add("x")
	require.ErrorContains(t, sim.Err(), `two layers are named "x"`)
	require.ErrorContains(t, layer.New(layer.Workers(-1)).Run(t.Context(), 1), "-1 workers")
}

func TestAPanicNamesItsPlaceAndLeavesNothingBehind(t *testing.T) {
	cause, armed := errors.New("boom"), true
	trip := func(tick uint64) {
		if armed && tick == 2 {
			panic(cause)
		}
	}
	p := motes(100_000)
	for name, s := range map[string]*layer.Step{
		"mote.rule":   layer.Each(p, moteRule(func(_ *mote, c *step.Ctx) { trip(c.Tick()) }), layer.Parallel()),
		"mote.agents": oneByOne(p, func(m *mote, t *moteTurn) { t.Remove(t.Insert(*m)); trip(t.Tick()) }),
		"mote.batch":  layer.Batch(p, func(_ *agents.Population[mote], c *layer.Context) error { trip(c.Tick()); return nil }),
		"model":       call(func(c *layer.Context) { trip(c.Tick()) }),
	} {
		goroutines, sim := countGoroutines(), layer.New(layer.Workers(3))
		sim.Add("risky", s)
		armed = true
		err := sim.Run(t.Context(), 5)
		require.ErrorIs(t, err, cause)
		require.ErrorContains(t, err, `layer "risky", step "`+name+`", tick 2: `)
		goroutines.requireNoMore(t)

		armed = false
		require.ErrorIs(t, sim.Run(t.Context(), 1), layer.ErrTorn)
		sim.Resume(sim.Seed(), sim.Tick())
		require.NoError(t, sim.Run(t.Context(), 1))
		require.Equal(t, 100_000, p.Len())
	}
}

func TestARunStopsOnItsConditionOrAStepOrAnObserver(t *testing.T) {
	sim, ran := layer.New(), 0
	sim.Add("stop", call(func(c *layer.Context) {
		if c.Tick() == 1 {
			c.Stop()
		}
		require.ErrorIs(t, sim.Whole(), layer.ErrTorn)
		require.ErrorContains(t, sim.Run(c.Context(), 1), "is running")
	}), call(func(*layer.Context) { ran++ }))
	enough := errors.New("enough")
	sim.Observe(func() error {
		if sim.Tick() == 4 {
			return enough
		}
		return sim.Whole()
	})
	sim.StopWhen(func() bool { return ran == 6 })
	for _, want := range []struct {
		ticks, ran int
		err        error
		stopped    bool
	}{{100, 2, nil, true}, {1, 3, nil, false}, {100, 4, enough, false}, {100, 6, nil, true}, {100, 6, nil, true}} {
		require.ErrorIs(t, sim.Run(t.Context(), want.ticks), want.err)
		require.Equal(t, want.ran, ran)
		require.Equal(t, want.stopped, sim.Stopped())
	}
}

func TestCancellationLetsAShortTickFinish(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sim := layer.New()
	sim.Add("cancel", call(func(*layer.Context) { cancel() }), call(func(*layer.Context) {}))
	require.ErrorIs(t, sim.Run(ctx, 10), context.Canceled)
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.EqualValues(t, 2, sim.Tick())
}

func TestCancellationCutsALongTickShort(t *testing.T) {
	for _, kind := range []string{"rule", "agents"} {
		ctx, cancel := context.WithCancel(t.Context())
		turns, p, sim := 0, motes(100_000), layer.New()
		dawdle := func() {
			turns++
			cancel()
			time.Sleep(time.Millisecond)
		}
		sim.Add("slow", map[string]*layer.Step{
			"rule":   layer.Each(p, moteRule(func(*mote, *step.Ctx) { dawdle() })),
			"agents": oneByOne(p, func(*mote, *moteTurn) { dawdle() }),
		}[kind])
		err := sim.Run(ctx, 1)
		require.ErrorIs(t, err, context.Canceled)
		require.ErrorAs(t, err, new(*layer.StepError))
		assert.LessOrEqual(t, turns, 128)
		require.ErrorIs(t, sim.Run(t.Context(), 1), layer.ErrTorn)
	}
}

func TestTimingNamesLayersStepsAndPaths(t *testing.T) {
	sim := layer.New()
	sim.Add("nap", call(func(*layer.Context) { time.Sleep(time.Millisecond) }).Named("doze"))
	sim.Add("move", layer.Each(motes(1), moteRule(func(*mote, *step.Ctx) {})))
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Zero(t, sim.Timing().Total)

	sim.SetTiming(true)
	require.NoError(t, sim.Run(t.Context(), 3))
	timing := sim.Timing()
	nap, move := timing.Layers[0], timing.Layers[1]
	assert.EqualValues(t, 3, timing.Ticks)
	assert.Equal(t, []string{"nap", "doze", "model", "mote.rule", "go"},
		[]string{nap.Name, nap.Steps[0].Name, nap.Steps[0].Kind, move.Steps[0].Name, move.Steps[0].Path})
	assert.IsNonDecreasing(t, []time.Duration{
		3 * time.Millisecond, nap.Steps[0].Last + 2*time.Millisecond, nap.Steps[0].Total, nap.Total, nap.Total + move.Total, timing.Total,
	})
}

// drawn returns what each agent draws in the last of two ticks, by id.
func drawn(t *testing.T, seed uint64, build func(*layer.Simulation, *agents.Population[mote])) map[uint64]uint32 {
	t.Helper()
	sim, p := layer.New(layer.Seed(seed)), agents.New[mote]()
	require.NoError(t, layer.Populate(sim, p, 300, func(_ int, m *mote, r *rng.Stream) { m.X = 100 * r.Float32() }))
	build(sim, p)
	require.NoError(t, sim.Run(t.Context(), 2))
	bits := map[uint64]uint32{}
	for id, m := range p.All() {
		bits[id] = m.Bits
	}
	return bits
}

func TestDrawsFollowTheIDAndNothingElse(t *testing.T) {
	rule := func(p *agents.Population[mote]) *layer.Step {
		return layer.Each(p, moteRule(func(m *mote, c *step.Ctx) { m.Bits = c.Uint32() }))
	}
	plainly := func(sim *layer.Simulation, p *agents.Population[mote]) { sim.Add("draw", rule(p)) }
	want := drawn(t, 1, plainly)
	for name, build := range map[string]func(*layer.Simulation, *agents.Population[mote]){
		"rows reordered": func(sim *layer.Simulation, p *agents.Population[mote]) {
			sim.Add("draw", layer.Sort(p, 1, "X"), rule(p))
		},
		"loggers added": func(sim *layer.Simulation, p *agents.Population[mote]) {
			sim.Add("log", rule(motes(3, agents.Named("other"))))
			sim.Add("draw", call(func(c *layer.Context) { c.Uint32() }), rule(p))
		},
		"one by one": func(sim *layer.Simulation, p *agents.Population[mote]) {
			sim.Add("draw", oneByOne(p, func(m *mote, t *moteTurn) { m.Bits = t.Uint32() }).In(layer.Uniform).Named("mote.rule"))
		},
	} {
		assert.Equal(t, want, drawn(t, 1, build), name)
	}

	distinct := map[uint32]bool{}
	for _, run := range []map[uint64]uint32{want, drawn(t, 2, plainly)} {
		for _, bits := range run {
			distinct[bits] = true
		}
	}
	assert.Len(t, distinct, 600, "neighbouring seeds share no stream")
}

func TestReplicatesDifferAndKeepToTheirShareOfTheCores(t *testing.T) {
	got, err := parallel.RunSeeds(t.Context(), 10, 0, 0, func(ctx context.Context, seed uint64) (draw uint64, err error) {
		sim := layer.New(layer.Seed(seed), layer.Workers(64))
		sim.Add("draw", call(func(c *layer.Context) {
			assert.Equal(t, parallel.Share(ctx, 0), c.Pool().Workers())
			draw = c.Uint64()
		}))
		err = sim.Run(ctx, 1)
		return draw, err
	})
	require.NoError(t, err)
	slices.Sort(got)
	assert.Len(t, slices.Compact(got), 10)
}

func TestAZeroContextIsValid(t *testing.T) {
	var c layer.Context
	c.Stop()
	require.NoError(t, c.Context().Err())
	assert.Equal(t, step.Run{}, c.Run())
	assert.Equal(t, 1, c.Pool().Workers())
	assert.Less(t, c.Float64(), 1.0)
}
