package models_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/flocking"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/schelling"
	"github.com/shoal/shoal/models/sir"
	"github.com/shoal/shoal/models/wolfsheep"
)

var update = flag.Bool("update", false, "rewrite testdata/golden.json from this build's results")

const goldenPath = "testdata/golden.json"

// setUp is a model with parameters, written as name=value.
type setUp struct {
	*model.Model
	params string
}

func (s setUp) build(t *testing.T, in *table.File, workers int) *model.Run {
	params := s.Defaults
	for setting := range strings.FieldsSeq(s.params) {
		name, value, _ := strings.Cut(setting, "=")
		var err error
		params, err = params.With(name, value)
		require.NoError(t, err)
	}
	run, err := s.New(params, in, layer.Seed(2026), layer.Workers(workers))
	require.NoError(t, err)
	return run
}

// The compiled models have enough agents that workers share their rules, sorts, lists and totals.
var goldenRuns = []struct {
	setUp
	ticks uint64
}{
	{setUp{circles.Model, "agents=34000"}, 2},
	{setUp{boids.Model, "agents=34000 side=500"}, 3},
	{setUp{lj.Model, "agents=34000 cutoff=1.5"}, 2},
	{setUp{sir.Model, "agents=34000 infected=17000 side=400 beta=0.2 duration=3"}, 5},
	{setUp{predators.Model, "agents=40000 side=300"}, 5},
	{setUp{life.Model, "side=230"}, 5},
	{setUp{flocking.Model, "size=small"}, 20},
	{setUp{schelling.Model, "size=small"}, 10},
	{setUp{wolfsheep.Model, "size=small"}, 20},
}

// outcome is what `shoal run --json` reports of a final state.
type outcome struct {
	SHA256  string `json:"state_sha256"`
	Metrics string `json:"metrics"`
}

func finish(t *testing.T, run *model.Run, tick uint64) outcome {
	require.NoError(t, run.Until(t.Context(), tick))
	return outcome{table.SHA256(run.Tables()), fmt.Sprint(run.Metrics())}
}

// TestGolden holds each model to one result, on whatever CPU and build runs it. Each instruction set gets a run on 7
// workers that is resumed halfway on 2. The exhaustive run adds unbroken ones on 7, 2 and 1.
func TestGolden(t *testing.T) {
	golden := goldenOutcomes(t)
	for _, g := range goldenRuns {
		for _, isa := range asm.Supported() {
			t.Run(g.Name+"/"+isa.String(), func(t *testing.T) {
				defer asm.Use(isa)()
				want := golden[g.Name]
				first := g.build(t, nil, 7)
				require.NoError(t, first.Until(t.Context(), g.ticks/2))
				require.Equal(t, want, finish(t, resume(t, first, g.build(t, nil, 2)), g.ticks), "after a checkpoint")
				if !testmode.IsExhaustive() {
					return
				}
				require.Equal(t, want, finish(t, first, g.ticks), "7 workers")
				require.Equal(t, want, finish(t, g.build(t, nil, 2), g.ticks), "2 workers")
				require.Equal(t, want, finish(t, g.build(t, nil, 1), g.ticks), "1 worker")
			})
		}
	}
}

func resume(t *testing.T, from, into *model.Run) *model.Run {
	var saved bytes.Buffer
	require.NoError(t, from.WriteCheckpoint(&saved, layer.Label{Model: "golden"}))
	checkpoint, err := layer.ReadCheckpoint(&saved)
	require.NoError(t, err)
	require.NoError(t, into.Restore(checkpoint, "golden"))
	return into
}

func goldenOutcomes(t *testing.T) map[string]outcome {
	golden := map[string]outcome{}
	if *update {
		for _, g := range goldenRuns {
			golden[g.Name] = finish(t, g.build(t, nil, 1), g.ticks)
		}
		text, err := json.MarshalIndent(golden, "", "  ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(goldenPath, append(text, '\n'), 0o644))
	}
	text, err := os.ReadFile(goldenPath)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &golden))
	return golden
}
