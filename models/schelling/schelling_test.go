package schelling_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/schelling"
)

func Example() {
	sim, p := layer.New(layer.Seed(1)), schelling.Defaults
	p.Size = "small"
	town, err := schelling.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	sim.StopWhen(func() bool { return town.Metrics().Happy == town.Residents.Len() })
	if err := sim.Run(context.Background(), 1000); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%t %+v\n", sim.Stopped(), town.Metrics())
	// Output: true {Happy:1000 Moved:0}
}

// unhappy counts, over all pairs, those with fewer than minimum of their group within radius.
func unhappy(t *testing.T, town *schelling.Town, radius int32, minimum int) (n int) {
	t.Helper()
	var all []schelling.Resident
	homes, groups := map[[2]int32]bool{}, map[uint8]int{}
	for _, r := range town.Residents.All() {
		all, homes[[2]int32{r.X, r.Y}] = append(all, r), true
		groups[r.Group]++
	}
	require.Len(t, homes, len(all), "one agent a cell")
	require.Equal(t, map[uint8]int{1: len(all) / 2, 2: len(all) / 2}, groups)
	for _, r := range all {
		alike := -1
		for _, o := range all {
			if o.Group == r.Group && max(o.X-r.X, r.X-o.X, o.Y-r.Y, r.Y-o.Y) <= radius {
				alike++
			}
		}
		if alike < minimum {
			n++
		}
	}
	return n
}

func TestAgentsMoveUntilAllAreHappyAndThenStay(t *testing.T) {
	for size, rule := range map[string]struct{ radius, minimum int }{"small": {1, 3}, "large": {2, 8}} {
		sim, p := layer.New(), schelling.Defaults
		p.Size, p.Agents = size, 1000
		town, err := schelling.New(sim, p, model.Start{})
		require.NoError(t, err)
		assert.Greater(t, unhappy(t, town, int32(rule.radius), rule.minimum), 100)
		require.NoError(t, sim.Run(t.Context(), 300))
		assert.Zero(t, unhappy(t, town, int32(rule.radius), rule.minimum))
		assert.Positive(t, unhappy(t, town, int32(rule.radius), rule.minimum+1), "they ask for no more than the minimum")

		settled := maps.Collect(town.Residents.All())
		require.NoError(t, sim.Run(t.Context(), 1))
		assert.Equal(t, settled, maps.Collect(town.Residents.All()))
	}
}

func TestInAFullTownNobodyMovesAndMoreDoNotFit(t *testing.T) {
	sim, p := layer.New(), schelling.Params{Size: "small", Agents: 16, Side: 4, Radius: 1, Minimum: 4}
	town, err := schelling.New(sim, p, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, schelling.Metrics{Happy: 16 - unhappy(t, town, 1, 4)}, town.Metrics())

	p.Agents++
	_, err = schelling.New(layer.New(), p, model.Start{})
	require.EqualError(t, err, "17 agents do not fit in 4 by 4 cells")
}
