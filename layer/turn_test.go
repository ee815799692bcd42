package layer_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

var orders = []layer.Order{
	layer.Sequential, layer.ShuffledChunks, layer.ShuffledRows, layer.ShuffledChunks | layer.ShuffledRows, layer.Uniform,
}

// acted runs one agent step, and returns who acted, in order.
func acted(t *testing.T, p *agents.Population[mote], order layer.Order, act func(*mote, *moteTurn)) (ids []uint64) {
	t.Helper()
	require.NoError(t, layer.New().Do(t.Context(), "act", oneByOne(p, func(m *mote, t *moteTurn) {
		ids = append(ids, t.ID())
		act(m, t)
	}).In(order)))
	return ids
}

func TestRemovalAndBirthInEveryOrder(t *testing.T) {
	for _, order := range orders {
		for _, leave := range []func(*mote, *moteTurn){
			func(_ *mote, t *moteTurn) { t.Die() },
			func(_ *mote, t *moteTurn) { t.Remove(t.ID()) },
			func(_ *mote, t *moteTurn) { t.Population().Remove(t.ID()); t.Die() },
		} {
			p := motes(4)
			assert.ElementsMatch(t, []uint64{1, 2, 3, 4}, acted(t, p, order, leave))
			assert.Empty(t, p.IDs())
		}

		p := motes(4)
		var victim uint64
		ids := acted(t, p, order, func(_ *mote, turn *moteTurn) {
			if victim == 0 {
				victim = slices.Collect(turn.Waiting())[1]
				turn.Remove(victim)
				assert.Equal(t, 4, p.Len(), "the removal waits for the end of the turn")
			} else {
				assert.Equal(t, 3, p.Len())
				assert.NotContains(t, slices.Collect(turn.Waiting()), victim)
			}
		})
		assert.ElementsMatch(t, p.IDs(), ids)

		p = motes(600)
		ids = acted(t, p, order, func(m *mote, t *moteTurn) {
			t.Insert(mote{X: -1})
			t.Population().Add(mote{X: -1}) // The population grows under m.
			m.Bits = 1
		})
		assert.Len(t, ids, 600)
		assert.Equal(t, 1800, p.Len())
		for id, m := range p.All() {
			require.Equal(t, id <= 600, m.Bits == 1)
		}
	}
}

func TestAllOrdersOfFourAreEquallyLikely(t *testing.T) {
	for _, order := range []layer.Order{layer.Uniform, layer.ShuffledRows} {
		const each = 1000
		sim, counts := layer.New(), map[[4]uint64]float64{}
		var ids [4]uint64
		sim.Add("act", oneByOne(motes(4), func(_ *mote, t *moteTurn) {
			place, turns := t.Place()
			if ids[place] = t.ID(); place == turns-1 {
				counts[ids]++
			}
		}).In(order))
		require.NoError(t, sim.Run(t.Context(), 24*each))
		require.Len(t, counts, 24)
		var chi2 float64
		for _, n := range counts {
			chi2 += (n - each) * (n - each) / each
		}
		assert.Less(t, chi2, 49.7, "the 99.9th percentile for 23 degrees of freedom")
	}
}

func TestEachOrderShufflesWhatItNames(t *testing.T) {
	const n = 20*layer.ChunkRows + 7
	for _, order := range orders {
		ids := acted(t, motes(n), order, func(*mote, *moteTurn) {})
		require.Equal(t, motes(n).IDs(), slices.Sorted(slices.Values(ids)))
		var chunks []uint64
		within := map[uint64][]uint64{}
		for _, id := range ids {
			chunk := (id - 1) / layer.ChunkRows
			chunks, within[chunk] = append(chunks, chunk), append(within[chunk], (id-1)%layer.ChunkRows)
		}
		assert.Equal(t, order == layer.Sequential || order == layer.ShuffledRows, slices.IsSorted(chunks), order)
		assert.Equal(t, order != layer.Uniform, len(slices.Compact(chunks)) == 21, order)
		assert.Equal(t, order <= layer.ShuffledChunks, slices.IsSorted(within[0]), order)
		assert.Equal(t, order <= layer.ShuffledChunks, slices.Equal(within[0], within[1]), order)
	}
}

func TestShufflesAreKeyedOnSeedTickStepAndPopulation(t *testing.T) {
	shuffled := func(seed, tick uint64, name, population string) (ids string) {
		sim := layer.New()
		sim.Resume(seed, tick)
		note := func(_ *mote, t *moteTurn) { ids += fmt.Sprint(t.ID(), " ") }
		sim.Add(name, oneByOne(motes(20, agents.Named(population)), note).In(layer.Uniform).Named("step"))
		require.NoError(t, sim.Run(t.Context(), 1))
		return ids
	}
	base := shuffled(0, 0, "a", "p")
	assert.Equal(t, base, shuffled(0, 0, "a", "p"))
	assert.NotContains(t, []string{shuffled(1, 0, "a", "p"), shuffled(0, 1, "a", "p"), shuffled(0, 0, "b", "p"), shuffled(0, 0, "a", "q")}, base)
}

func TestTheOrderCanBeReadChangedAndGivenByID(t *testing.T) {
	var ids []uint64
	p, sim := motes(30), layer.New()
	s := oneByOne(p, func(_ *mote, t *moteTurn) { ids = append(ids, t.ID()) })
	sim.Add("act", s)
	tick := func() ([]uint64, error) {
		ids = nil
		err := sim.Run(t.Context(), 1)
		return ids, err
	}
	for _, order := range []layer.Order{layer.Sequential, layer.Uniform, layer.Sequential} {
		assert.Equal(t, order, s.In(order).Order())
		got, err := tick()
		require.NoError(t, err)
		assert.Equal(t, order == layer.Sequential, slices.IsSorted(got))
	}

	given := []uint64{9, 4, 2, 9}
	s.ByID(func(*layer.Context) []uint64 { return given })
	p.Remove(4)
	got, err := tick()
	require.NoError(t, err)
	assert.Equal(t, []uint64{9, 2, 9}, got)

	given = []uint64{4}
	got, err = tick()
	require.NoError(t, err)
	assert.Empty(t, got)

	given = []uint64{1, 31}
	_, err = tick()
	require.ErrorIs(t, err, agents.ErrNoAgent)
}

func TestASpaceFollowsEveryKindOfStep(t *testing.T) {
	line, err := space.NewGrid[uint32](space.Cell{X: 8, Y: 1}, space.Exclusive(), space.Periodic())
	require.NoError(t, err)
	p, sim := motes(4), layer.New()
	require.NoError(t, space.Track(line, p, func(m *mote) (space.Cell, uint32) { return space.Cell{X: int32(m.X)}, m.Bits }))
	together := func() {
		require.Equal(t, p.Len(), line.Len())
		for id, m := range p.All() {
			at, bits, _ := line.Get(id)
			require.Equal(t, mote{float32(int32(m.X) % 8), m.Bits}, mote{float32(at.X), bits})
		}
	}
	for i, s := range []*layer.Step{
		layer.Each(p, moteRule(func(m *mote, c *step.Ctx) {
			if m.X++; c.ID() == 2 {
				c.Die()
			}
		})),
		oneByOne(p, func(m *mote, _ *moteTurn) { together(); m.X += 4 }),
		oneByOne(p, func(m *mote, _ *moteTurn) { together(); m.Bits++ }),
		call(func(*layer.Context) { slices.Reverse(agents.Column[float32](p, "X")) }),
	} {
		sim.Add(fmt.Sprint(i), s, call(func(*layer.Context) { together() }))
	}
	require.NoError(t, sim.Run(t.Context(), 1))

	before := maps.Collect(p.All())
	for cause, act := range map[string]func(*mote, *moteTurn){
		"mote 1: cell is occupied": func(m *mote, t *moteTurn) { t.Remove(3); m.X = before[3].X },
		"agent 1: mote":            func(m *mote, t *moteTurn) { t.Insert(*m) },
		"agent 1: panic: boom":     func(m *mote, t *moteTurn) { m.X = 2; t.Die(); panic("boom") },
	} {
		require.ErrorContains(t, layer.New().Do(t.Context(), "fail", oneByOne(p, act)), cause)
		assert.Equal(t, before, maps.Collect(p.All()))
		together()
	}
}
