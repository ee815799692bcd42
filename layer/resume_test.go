package layer_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/layer"
)

func TestCheckResumePassesWhatACheckpointHolds(t *testing.T) {
	for name, add := range changingModels {
		for _, ticks := range []int{0, 1, 2, 10} {
			assert.NoError(t, layer.CheckResume(t.Context(), ticks, func() (*layer.Simulation, error) {
				sim := layer.New()
				add(sim, specks(t, 4))
				return sim, nil
			}), name)
		}
	}
}

func TestCheckResumeNamesWhatDiffers(t *testing.T) {
	var shared float32 // As a package variable would be.
	for name, test := range map[string]struct {
		change func(sim *layer.Simulation, rule *creep) *layer.Step
		want   string
	}{
		"a closure's counter": {func(_ *layer.Simulation, rule *creep) *layer.Step {
			var ticks float32
			return eachTick(func() { ticks++; rule.Beta = ticks })
		}, "resumed after 15 ticks, it differs after 16 in agents/speck, all/speck.rule.Beta."},
		"a late switch": {func(_ *layer.Simulation, rule *creep) *layer.Step {
			var beta float32
			return layer.Model(func(c *layer.Context) error {
				if rule.Beta = beta; c.Tick() == 20 {
					beta = 1
				}
				return nil
			})
		}, "resumed after 29 ticks"},
		"a run that stops early": {func(sim *layer.Simulation, _ *creep) *layer.Step {
			ticks := 0
			sim.StopWhen(func() bool { return ticks == 6 })
			return eachTick(func() { ticks++ })
		}, "resumed after 3 ticks, it differs after 6 in agents/speck, the tick."},
		"a package variable": {func(_ *layer.Simulation, rule *creep) *layer.Step {
			return layer.Model(func(c *layer.Context) error {
				if rule.Beta = shared; c.Tick() == 2 {
					shared = 1
				}
				return nil
			})
		}, "even two unbroken runs differ after 30 ticks, in agents/speck."},
	} {
		err := layer.CheckResume(t.Context(), 30, func() (*layer.Simulation, error) {
			sim, rule := layer.New(), &creep{Beta: 1}
			sim.Add("all", test.change(sim, rule), layer.Each(specks(t, 4), rule))
			return sim, nil
		})
		require.ErrorIs(t, err, layer.ErrResume, name)
		assert.ErrorContains(t, err, test.want, name)
	}
}

func TestUnfilledTotalsAreToldFromZero(t *testing.T) {
	build := func() (*layer.Simulation, *headCount, *headCount) {
		sim, none, late := layer.New(), new(headCount), new(headCount)
		sim.Add("count", layer.Each(specks(t, 0), none), layer.Each(specks(t, 2), late))
		return sim, none, late
	}
	fresh, _, _ := build()
	sim, none, late := build()
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.False(t, sim.WithUnfilledTotals(5, func() { t.Error("every total is filled") }))

	require.NoError(t, sim.Restore(checkpointOf(t, fresh), ""))
	assert.True(t, sim.WithUnfilledTotals(5, func() { assert.Equal(t, [2]int64{5, 10}, [2]int64{none.Heads.Value(), late.Heads.Value()}) }))
	assert.Equal(t, [2]int64{}, [2]int64{none.Heads.Value(), late.Heads.Value()})
}

func ExampleCheckResume() {
	build := func(register bool) func() (*layer.Simulation, error) {
		return func() (*layer.Simulation, error) {
			sim, rain, level := layer.New(), 0, 0
			sim.Register("level", layer.Value(&level))
			if register {
				sim.Register("rain", layer.Value(&rain))
			}
			sim.Add("weather", layer.Model(func(*layer.Context) error { rain++; level += rain; return nil }))
			return sim, sim.Err()
		}
	}
	fmt.Printf("%.101s\n", layer.CheckResume(context.Background(), 10, build(false)))
	fmt.Println(layer.CheckResume(context.Background(), 10, build(true)))
	// Output:
	// a resumed run differs from an unbroken one: resumed after 5 ticks, it differs after 6 in model/level.
	// <nil>
}
