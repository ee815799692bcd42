package wolfsheep_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/wolfsheep"
)

// With no sheep, the wolves starve and the grass grows.
func Example() {
	sim, p := layer.New(), wolfsheep.Defaults
	p.Wolves = 1500
	meadow, err := wolfsheep.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 30); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", meadow.Metrics())
	// Output: {Sheep:0 Wolves:0 Grass:10000}
}

// pen is an empty meadow whose grass is all grown.
func pen(t *testing.T, side int32, breeding float64) (*layer.Simulation, *wolfsheep.Meadow) {
	t.Helper()
	sim := layer.New()
	m, err := wolfsheep.New(sim, wolfsheep.Params{Size: "small", Side: side, Regrowth: 3, SheepBreeding: breeding, WolfBreeding: breeding}, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 3))
	return sim, m
}

func energies(t *testing.T, sim *layer.Simulation, p agents.Store, ticks int) (all [][]float64) {
	t.Helper()
	for range ticks {
		require.NoError(t, sim.Run(t.Context(), 1))
		all = append(all, append([]float64{}, agents.Column[float64](p, "Energy")...))
	}
	return all
}

func TestEnergyFollowsTheRules(t *testing.T) {
	sim, m := pen(t, 1, 0)
	m.Sheep.Add(wolfsheep.Sheep{Energy: 1})
	assert.Equal(t, [][]float64{{5}, {4}, {3}, {7}}, energies(t, sim, m.Sheep, 4), "grass grows again in three ticks")

	sim, m = pen(t, 1, 0)
	require.NoError(t, m.Sheep.Append(2, func(_ int, a *wolfsheep.Sheep) { a.Energy = 1.5 }))
	assert.Equal(t, [][]float64{{5.5}}, energies(t, sim, m.Sheep, 1), "one eats, and the other falls below 1")

	sim, m = pen(t, 1, 0)
	m.Wolves.Add(wolfsheep.Wolf{Energy: 1})
	assert.Equal(t, [][]float64{{0}, {}}, energies(t, sim, m.Wolves, 2), "a wolf dies below 0")

	sim, m = pen(t, 1, 1)
	m.Sheep.Add(wolfsheep.Sheep{Energy: 4})
	m.Wolves.Add(wolfsheep.Wolf{Energy: 2})
	assert.Equal(t, [][]float64{{7, 7}}, energies(t, sim, m.Wolves, 1))
	assert.Equal(t, []float64{4}, agents.Column[float64](m.Sheep, "Energy"), "of a ewe and her lamb, one was eaten")
}

func TestEachAnimalStepsToAnAdjoiningCell(t *testing.T) {
	sim := layer.New()
	m, err := wolfsheep.New(sim, wolfsheep.Defaults, model.Start{})
	require.NoError(t, err)
	start := m.Metrics()
	assert.Equal(t, []int{1000, 500}, []int{start.Sheep, start.Wolves})
	assert.InDelta(t, 5000, start.Grass, 250)

	before := maps.Collect(m.Sheep.All())
	require.NoError(t, sim.Run(t.Context(), 1))
	moved := 0
	for id, s := range m.Sheep.All() {
		if was, ok := before[id]; ok {
			require.EqualValues(t, 1, max(s.X-was.X, was.X-s.X, s.Y-was.Y, was.Y-s.Y))
			moved++
		}
	}
	assert.Greater(t, moved, 800)
}

func TestMoreWolvesThanAgentsAreRefused(t *testing.T) {
	p := wolfsheep.Defaults
	p.Wolves = 1501
	_, err := wolfsheep.New(layer.New(), p, model.Start{})
	require.EqualError(t, err, "1501 wolves are more than the 1500 agents")
}
