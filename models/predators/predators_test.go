package predators_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/predators"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	p := predators.Defaults
	p.Agents, p.Side = 1000, 100
	world, err := predators.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 100); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", world.Metrics())
	// Output: {Sheep:408 Wolves:177 Grass:6203 Meals:4 Eaten:4}
}

func TestMealsEqualSheepEatenEveryTick(t *testing.T) {
	p := predators.Defaults
	p.Agents, p.Side, p.Reach = 3000, 100, 1.5 // Close enough that wolves often want the same sheep.
	sim := layer.New(layer.Seed(3))
	world, err := predators.New(sim, p, model.Start{})
	require.NoError(t, err)
	var meals, contested int64
	for range 100 {
		require.NoError(t, sim.Run(t.Context(), 1))
		m := world.Metrics()
		require.Equal(t, m.Eaten, m.Meals)
		meals += m.Meals
		wanted := map[uint64]bool{}
		for _, wolf := range world.Wolves.All() {
			if _, alive := world.Sheep.Get(wolf.Prey); alive {
				require.Fail(t, "a sheep outlived a bid for it")
			}
			if wolf.Prey != 0 && wanted[wolf.Prey] {
				contested++
			}
			wanted[wolf.Prey] = true
		}
	}
	assert.Greater(t, meals, int64(1000))
	assert.Greater(t, contested, int64(100))
}

func TestTheNearestWolfEatsAndOneSheepGrazes(t *testing.T) {
	sim := layer.New()
	p := predators.Params{Side: 10, Reach: 1, Regrowth: 1, SheepGain: 4, WolfGain: 20}
	world, err := predators.New(sim, p, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 1)) // All the grass grows.
	for _, a := range []predators.Animal{{X: 0.25, Energy: 5}, {X: 5.5, Energy: 5}, {X: 5.25, Energy: 3}} {
		world.Sheep.Add(a)
	}
	for _, a := range []predators.Animal{{X: 1, Energy: 1}, {X: 9.75, Energy: 1}} {
		world.Wolves.Add(a)
	}
	require.NoError(t, sim.Run(t.Context(), 1))

	assert.Equal(t, predators.Metrics{Sheep: 2, Wolves: 1, Grass: 98, Meals: 1, Eaten: 1}, world.Metrics())
	wolf, _ := world.Wolves.Get(2)
	sated, _ := world.Sheep.Get(2)
	hungry, _ := world.Sheep.Get(3)
	assert.Equal(t, []float32{20, 4, 6}, []float32{wolf.Energy, sated.Energy, hungry.Energy})
}

func TestTheDefaultsLetBothSpeciesLast(t *testing.T) {
	testmode.Exhaustive(t) // It takes a whole default run.
	sim := layer.New()
	world, err := predators.New(sim, predators.Defaults, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), int(predators.Model.Steps)))
	assert.Greater(t, min(world.Sheep.Len(), world.Wolves.Len()), 100)
}
