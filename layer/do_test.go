package layer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/layer"
)

func drawOnce(t *testing.T, sim *layer.Simulation, name string) (drawn uint64) {
	require.NoError(t, sim.Do(t.Context(), name, layer.Model(func(c *layer.Context) error {
		drawn = c.Uint64()
		return nil
	})))
	return drawn
}

func TestEachCallOfDoDrawsFreshNumbers(t *testing.T) {
	sim := layer.New(layer.Seed(7))
	first := drawOnce(t, sim, "shake")
	assert.Equal(t, uint64(0xbecf7e3b3abb0704), first, "the first call keeps its numbers from one version to the next")
	drawOnce(t, sim, "other")
	second := drawOnce(t, sim, "shake")
	assert.NotEqual(t, first, second)

	resumed := layer.New()
	require.NoError(t, resumed.Restore(checkpointOf(t, sim), ""))
	third := drawOnce(t, sim, "shake")
	assert.NotContains(t, []uint64{first, second}, third)
	assert.Equal(t, third, drawOnce(t, resumed, "shake"))

	fresh := layer.New(layer.Seed(7))
	require.NoError(t, fresh.Run(t.Context(), 1))
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, drawOnce(t, fresh, "shake"), drawOnce(t, sim, "shake"), "each tick has a first call")
}
