// Package models_test times a tick of each compiled model, and its metrics.
package models_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/sir"
)

// subject is a model that keeps the density of its defaults at any size.
type subject struct {
	*model.Model
	area     float64 // For each agent, if the model has a parameter side.
	infected float64 // The share of the agents, if it has a parameter infected.
	ticks    int     // In one iteration: a whole number of its periods of sorting.
}

var subjects = []subject{
	{Model: circles.Model, ticks: 20},
	{Model: boids.Model, area: 2, ticks: 20},
	{Model: lj.Model, ticks: 50},
	{Model: sir.Model, area: 2.5, infected: 0.01, ticks: 50},
	{Model: predators.Model, area: 9, ticks: 20},
	{Model: life.Model, area: 1, ticks: 20},
}

var sizes = []int{1000, 100_000, 1_000_000}

// start builds a run, and takes it one tick on to prove that every rule runs compiled.
func (s subject) start(b *testing.B, agents, workers int) *model.Run {
	params := s.Defaults
	for name, value := range map[string]float64{"agents": float64(agents), "side": math.Sqrt(s.area * float64(agents)), "infected": s.infected * float64(agents)} {
		if value > 0 {
			var err error
			params, err = params.With(name, fmt.Sprint(int(math.Round(value))))
			require.NoError(b, err)
		}
	}
	run, err := s.New(params, nil, layer.Seed(1), layer.Workers(workers))
	require.NoError(b, err)
	require.NoError(b, run.Run(b.Context(), 1))
	for _, l := range run.Timing().Layers {
		for _, step := range l.Steps {
			if step.Kind == "rule" {
				bench.RequirePath(b, step.Path)
			}
		}
	}
	return run
}

// BenchmarkTicks times the same early ticks in each iteration, since the cost of a tick changes as a model develops.
func BenchmarkTicks(b *testing.B) {
	for _, s := range subjects {
		for _, n := range sizes {
			for _, workers := range []int{1, 2} {
				b.Run(fmt.Sprintf("model=%s/agents=%d/workers=%d", s.Name, n, workers), func(b *testing.B) {
					bench.EachISA(b, func(b *testing.B) { s.timeTicks(b, n, workers) })
				})
			}
		}
	}
}

func (s subject) timeTicks(b *testing.B, n, workers int) {
	turns := 0
	for b.Loop() {
		b.StopTimer()
		run := s.start(b, n, workers)
		turns = 0
		populations := run.Populations()
		run.Observe(func() error {
			for _, p := range populations {
				turns += p.Store.Len()
			}
			return nil
		})
		b.StartTimer()
		require.NoError(b, run.Run(b.Context(), s.ticks))
	}
	bench.ReportPer(b, turns, "agent-step")
}

func BenchmarkMetrics(b *testing.B) {
	for _, s := range subjects {
		for _, n := range sizes[:2] {
			b.Run(fmt.Sprintf("model=%s/agents=%d", s.Name, n), func(b *testing.B) {
				bench.EachISA(b, func(b *testing.B) {
					run := s.start(b, n, 1)
					for b.Loop() {
						run.Metrics()
					}
					bench.ReportPer(b, run.Agents(), "agent")
				})
			})
		}
	}
}

// BenchmarkCancel reports how long a run goes on after it is cancelled, with every agent on one spot.
func BenchmarkCancel(b *testing.B) {
	crowd, err := table.Load("crowd.csv", strings.NewReader("x,y,z\n"+strings.Repeat("1,1,1\n", 200_000)))
	require.NoError(b, err)
	bench.EachISA(b, func(b *testing.B) {
		var late time.Duration
		for b.Loop() {
			run, err := circles.Model.New(circles.Model.Defaults, crowd)
			require.NoError(b, err)
			deadline := time.Now().Add(100 * time.Millisecond)
			ctx, cancel := context.WithDeadline(b.Context(), deadline)
			err = run.Run(ctx, 1)
			late += time.Since(deadline)
			cancel()
			require.ErrorIs(b, err, context.DeadlineExceeded)
		}
		b.ReportMetric(late.Seconds()*1000/float64(b.N), "ms-late")
	})
}
