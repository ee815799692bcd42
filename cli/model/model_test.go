package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

func define[P any](defaults P) *model.Model {
	return model.Define("m", "", 1, defaults, func(*layer.Simulation, P, model.Start) (Sample, error) { return Sample{}, nil })
}

func TestParametersAreTypedAndHeldToTheirTags(t *testing.T) {
	type params struct {
		Share   float32 `max:"0.1"`
		Size    string  `oneof:"small large"`
		BigSeed uint64
		Wrap    bool `name:"periodic"`
	}
	defaults := define(params{Share: 0.1, Size: "small"}).Defaults
	p := defaults
	for name, value := range map[string]string{"SIZE": "large", "big-seed": "9007199254740993.0", "periodic": "yes"} {
		var err error
		p, err = p.With(name, value)
		require.NoError(t, err)
	}
	require.NoError(t, p.Check())
	assert.Equal(t, map[string]string{"share": "0.1", "size": "large", "big_seed": "9007199254740993", "periodic": "true"}, p.Map())
	assert.Equal(t, "small", defaults.Text(1), "With makes a copy")

	for _, text := range []string{"-1", "1e20", "0.5", "1e-999999999", "1_0"} {
		_, err := p.With("big_seed", text)
		require.ErrorContains(t, err, text)
	}
	require.EqualError(t, model.Check(params{Size: "huge"}), "parameter size is huge, and must be small or large")
}

func TestDefineRefusesWhatCannotBeAParameter(t *testing.T) {
	assert.Panics(t, func() { define(struct{ List []int }{}) })
	assert.Panics(t, func() { define(struct{ hidden int }{1}) })
	assert.Panics(t, func() { define(3) })
	assert.Panics(t, func() { define(Params{Agents: -1}) })
}

func TestMetricsAllocateNothing(t *testing.T) {
	run, err := Model.New(Model.Defaults, nil)
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(10, func() { run.Metrics() }))
}
