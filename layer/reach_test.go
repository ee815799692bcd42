package layer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/internal/executor/specimen"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

type speck struct {
	X, Y float32
	Seen int32
}

func specks(t *testing.T, n int) *agents.Population[speck] {
	p := agents.New[speck]()
	require.NoError(t, p.Append(n, func(i int, s *speck) { s.X = float32(i) / 100 }))
	return p
}

type speckTell struct{ To messaging.Out2D[int32] }

func (r *speckTell) Step(s *speck, c *step.Ctx) { r.To.Emit(c, 1, s.X, s.Y) }

type senses struct{ In messaging.In2D[int32] }

// nestedReader reads a port that lies anywhere in a value of type H.
type nestedReader[H any] struct {
	holder H
	port   func(*H) *messaging.In2D[int32]
}

func (r *nestedReader[H]) Step(s *speck, _ *step.Ctx) {
	for m := range r.port(&r.holder).Near(s.X, s.Y, 1) {
		s.Seen += *m
	}
}

func reading[H any](holder H, port func(*H) *messaging.In2D[int32]) step.Rule[speck] {
	return &nestedReader[H]{holder, port}
}

func TestAPortIsFoundWhereverTheRuleKeepsIt(t *testing.T) {
	type port = messaging.In2D[int32]
	type embedder struct{ *senses }
	type ring struct {
		next *ring
		in   port
	}
	for name, rule := range map[string]func(in port) step.Rule[speck]{
		"behind a pointer": func(in port) step.Rule[speck] {
			return reading(&senses{in}, func(h **senses) *port { return &(*h).In })
		},
		"in an array of pointers": func(in port) step.Rule[speck] {
			return reading([1]*senses{{in}}, func(h *[1]*senses) *port { return &h[0].In })
		},
		"in a slice of pointers": func(in port) step.Rule[speck] {
			return reading([]*senses{nil, {in}}, func(h *[]*senses) *port { return &(*h)[1].In })
		},
		"in an embedded pointer": func(in port) step.Rule[speck] {
			return reading(embedder{&senses{in}}, func(h *embedder) *port { return &h.In })
		},
		"in a map": func(in port) step.Rule[speck] {
			return reading(map[string]*port{"a": &in}, func(h *map[string]*port) *port { return (*h)["a"] })
		},
		"in a cycle": func(in port) step.Rule[speck] {
			r := &ring{in: in}
			r.next = r
			return reading(r, func(h **ring) *port { return &(*h).next.in })
		},
	} {
		t.Run(name, func(t *testing.T) {
			list, err := messaging.NewSpatial2D[int32](1)
			require.NoError(t, err)
			sim, p := layer.New(), specks(t, 5)
			sim.Add("tell", layer.Each(p, &speckTell{list.Out()}))
			sim.Add("look", layer.Each(p, rule(list.In())))
			require.NoError(t, sim.Run(t.Context(), 1))
			assert.Equal(t, []int32{5, 5, 5, 5, 5}, agents.Column[int32](p, "Seen"))
		})
	}
}

func TestATableThatIsAWrittenColumnReadsAsTheStepBegan(t *testing.T) {
	const n = 5000
	for name, opts := range map[string][]layer.RuleOption{"compiled": nil, "plain": {layer.Plain()}, "parallel": {layer.Plain(), layer.Parallel()}} {
		dots := agents.New[specimen.Dot]()
		require.NoError(t, dots.Append(n, func(i int, d *specimen.Dot) { d.X = float32((i + n - 40) % n) }))
		sim := layer.New(layer.Workers(2))
		sim.Add("follow", layer.Each(dots, &specimen.Follow{Table: agents.Column[float32](dots, "Y")}, opts...))
		require.NoError(t, sim.Run(t.Context(), 3))
		for _, d := range dots.All() {
			require.EqualValues(t, 3, d.Y, name)
		}
	}
}

// copycat takes the first and the last value of another population's column.
type copycat struct{ Of []float32 }

func (r *copycat) Step(s *speck, _ *step.Ctx) {
	if len(r.Of) > 0 {
		s.X, s.Y = s.X+r.Of[0], r.Of[len(r.Of)-1]
	}
}

func TestARulesTableStaysTheColumnThatItWasGiven(t *testing.T) {
	for _, late := range []bool{false, true} {
		build := func() (*layer.Simulation, *agents.Population[speck]) {
			sim, leaders, followers, first, second := layer.New(), specks(t, 1), specks(t, 1), new(copycat), new(copycat)
			give := func() { first.Of = agents.Column[float32](leaders, "X"); second.Of = first.Of }
			if late {
				sim.Add("give", atTick(0, give))
			} else {
				give()
			}
			sim.Add("lead", eachTick(func() { _ = leaders.Append(100, func(int, *speck) {}) }),
				layer.Agents(leaders, 0, func(s *speck, _ *layer.Turn[speck, int]) { s.X++ }))
			sim.Add("follow", layer.Each(followers, first), layer.Each(followers, second))
			return sim, followers
		}
		sim, _ := build()
		require.NoError(t, sim.Run(t.Context(), 2))
		resumed, followers := build()
		require.NoError(t, resumed.Restore(checkpointOf(t, sim), ""))
		require.NoError(t, resumed.Run(t.Context(), 2))
		got, _ := followers.Get(1)
		assert.Equal(t, speck{X: 2 * (1 + 2 + 3 + 4), Y: 1}, got, "given late: %v", late)
	}
}

type halfStep struct {
	Young deferred.Births[speck]
	Count step.Sum[int64]
	To    messaging.Out2D[int32]
	Where messaging.GridOut2D[int32]
}

func (r *halfStep) Step(s *speck, c *step.Ctx) {
	r.Young.Add(c, *s)
	r.Count.Add(c, 1)
	r.To.Emit(c, 1, s.X, s.Y)
	r.Where.Emit(c, 1, 0, 0) // The second agent finds the cell taken.
}

func TestAStepPublishesAllOrNothing(t *testing.T) {
	list, err := messaging.NewSpatial2D[int32](1)
	require.NoError(t, err)
	grid, err := messaging.NewGrid2D[int32](2, 2, messaging.WrapNone)
	require.NoError(t, err)
	sim, p := layer.New(), specks(t, 3)
	rule := &halfStep{Young: deferred.Into(p), To: list.Out(), Where: grid.Out()}
	sim.Add("both", layer.Each(p, rule))
	require.ErrorContains(t, sim.Run(t.Context(), 1), "field Where")
	assert.Equal(t, [4]int{3, 4, 0, 0}, [4]int{p.Len(), int(p.NextID()), int(rule.Count.Value()), list.Len()})
}
