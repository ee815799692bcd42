package layer_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

// Every later version must open the files in testdata. Never write one again: a new format gets a file of its own. The
// names and fields of the models here must stay as they are.

// The colony registers a slice.
func TestCheckpointOfVersion1Opens(t *testing.T) {
	checkpoint, err := layer.OpenCheckpoint("testdata/version1.checkpoint")
	require.NoError(t, err)
	assert.Equal(t, colonyLabel, checkpoint.Label)
	c := newColony(t, 0)
	require.NoError(t, c.Restore(checkpoint, "colony"))
	assert.Equal(t, [2]uint64{42, 3}, [2]uint64{c.Seed(), c.Tick()})
	got := fmt.Sprint(c.ants.IDs(), c.ants.NextID(), c.store, c.meet.Total.Value(), c.trail.Len())
	for _, a := range c.ants.All() {
		got += fmt.Sprint(" ", a)
	}
	assert.Equal(t, "[5 2 6 4] 7 [8 2 2] 26 4 {1.0715278 0 5 false -12} {1.8332964 1 8 true -14} {0 2 0 false 0} {1.4777193 3 5 false -12}", got)
	require.NoError(t, c.Run(t.Context(), 1))
}

type (
	gauge struct{ step.Max[float32] }
	// survey embeds one total, and has another inside a struct that embeds it.
	survey struct {
		step.Sum[int64]
		Widest gauge
		Weight int64
	}
)

func (r *survey) Step(s *speck, c *step.Ctx) {
	r.Add(c, r.Weight)
	r.Widest.Add(c, s.X)
}

// farm has state of each kind that is found without Register, and a slice that is registered in one way or the other.
type farm struct {
	*layer.Simulation
	survey  survey
	Weather rng.Stream
	Crops   map[string][]int
	Policy  policy
	rain    []int
}

func newFarm(t *testing.T, register func(rain *[]int) step.State) *farm {
	f := &farm{Simulation: layer.New(), survey: survey{Weight: 1}, Crops: map[string][]int{}, rain: []int{0, 0}}
	f.Weather = f.Key("weather").Stream(0)
	p := specks(t, 3)
	f.Register("rain", register(&f.rain))
	f.Add("work", layer.Agents(p, f, func(*speck, *layer.Turn[speck, *farm]) {
		f.rain[1] += f.Weather.IntN(10)
		f.Crops["oats"], f.Policy = append(f.Crops["oats"], f.rain[1]), lockdown{0.5}
		f.survey.Weight++
	}), layer.Each(p, &f.survey))
	return f
}

func (f *farm) String() string {
	return fmt.Sprint(f.Tick(), f.rain, f.survey.Value(), f.survey.Widest.Value(), f.survey.Weight, f.Crops, f.Policy, f.Weather.IntN(1000))
}

func TestStoredFarmsOpen(t *testing.T) {
	asSlice, asValue := func(rain *[]int) step.State { return layer.Slice(*rain) }, layer.Value[[]int]
	for _, test := range []struct {
		file     string
		register func(*[]int) step.State
		want     string
	}{
		{"version1-farm", asSlice, "2 [0 31] 21 0.02 1 map[] <nil> 668"},
		{"version1-farm", asValue, "2 [0 31] 21 0.02 1 map[] <nil> 668"},
		{"version2-farm", asSlice, "2 [0 31] 21 0.02 7 map[oats:[6 7 16 20 25 31]] {0.5} 341"},
	} {
		checkpoint, err := layer.OpenCheckpoint("testdata/" + test.file + ".checkpoint")
		require.NoError(t, err)
		f := newFarm(t, test.register)
		require.NoError(t, f.Restore(checkpoint, "farm"))
		assert.Equal(t, test.want, f.String())
	}
}
