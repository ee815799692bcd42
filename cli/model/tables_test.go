package model_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

func startFromTable[P any](t *testing.T, defaults P, name, value string) error {
	m := model.Define("m", "", 1, defaults, func(sim *layer.Simulation, _ P, start model.Start) (Sample, error) {
		_, err := model.Populate(sim, start, "dots", 0, struct{ X float32 }{}, nil)
		return Sample{}, err
	})
	in, err := table.Load("in.csv", strings.NewReader("x\n1\n"))
	require.NoError(t, err)
	params, err := m.Defaults.With(name, value)
	require.NoError(t, err)
	_, err = m.New(params, in)
	return err
}

func TestAModelCanKeepItsParameterAgentsWithATable(t *testing.T) {
	require.ErrorIs(t, startFromTable(t, struct{ Agents int }{}, "agents", "9"), model.ErrOverridden)
	require.NoError(t, startFromTable(t, struct {
		Agents int `unless:"never"`
	}{}, "agents", "9"))
}

func TestMakeFailsForWantOfMemory(t *testing.T) {
	_, err := model.Make[[1 << 16]float64](math.MaxInt32)
	require.ErrorIs(t, err, agents.ErrMemory)
	cells, err := model.Make[int](3)
	require.NoError(t, err)
	assert.Equal(t, []int{0, 0, 0}, cells)
}

type framed struct {
	Sample
	side float64
}

func (f framed) Picture() model.Picture { return model.Picture{Width: f.side, Height: f.side} }

func TestWithoutTagsTheBoxOfCSVGivesWayOnlyToAChangedParameter(t *testing.T) {
	type params struct{ Side float64 }
	m := model.Define("m", "", 1, params{10}, func(sim *layer.Simulation, p params, start model.Start) (framed, error) {
		_, err := model.Populate(sim, start, "dots", 0, struct{ X float32 }{}, nil)
		return framed{side: p.Side}, err
	})
	in, err := table.Load("in.csv", strings.NewReader("x,shoal_box\n1,5\n"))
	require.NoError(t, err)
	_, err = m.New(m.Defaults, in)
	require.ErrorContains(t, err, "set the parameters that give the box")
	for side, notes := range map[string]int{"5": 0, "20": 1} {
		changed, err := m.Defaults.With("side", side)
		require.NoError(t, err)
		run, err := m.New(changed, in)
		require.NoError(t, err)
		assert.Len(t, run.Notes, notes, side)
		assert.False(t, run.Frame().DefaultBox, side)
	}
}
