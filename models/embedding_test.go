package models_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/sir"
)

var smallCompiled = []setUp{
	{circles.Model, "agents=300"},
	{boids.Model, "agents=300 side=40"},
	{lj.Model, "agents=256"},
	{sir.Model, "agents=600 infected=300 side=40 duration=1000"},
	{predators.Model, "agents=400 side=60"},
	{life.Model, "side=30"},
}

// A list may still outgrow its memory now and then, as agents move and breed. So the test asks for one stretch without
// any allocation, long enough to hold each model's sort.
func TestTicksAndMetricsAllocateNothing(t *testing.T) {
	// A worker that sleeps on one processor and wakes on another costs the runtime an allocation, until its cache of 128
	// waiters is full. Reading the count can put a worker to sleep once a stretch, so there are more tries than that.
	const stretch, tries = 50, 200
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, s := range smallCompiled {
		for _, isa := range asm.Supported() {
			for _, workers := range []int{1, 2} {
				t.Run(fmt.Sprint(s.Name, "/", isa, "/", workers), func(t *testing.T) {
					defer asm.Use(isa)()
					run := s.build(t, nil, workers)
					var stats runtime.MemStats
					var last uint64
					counts := make([]uint64, 0, tries)
					run.Observe(func() error {
						if run.Metrics(); run.Tick()%stretch == 0 {
							runtime.ReadMemStats(&stats)
							counts, last = append(counts, stats.Mallocs-last), stats.Mallocs
						}
						return nil
					})
					run.StopWhen(func() bool { return len(counts) > 0 && counts[len(counts)-1] == 0 })
					require.NoError(t, run.Run(t.Context(), stretch*tries))
					assert.Contains(t, counts, uint64(0))
				})
			}
		}
	}
}

func TestModelsRunWithNobodyAlive(t *testing.T) {
	for _, s := range []setUp{
		{circles.Model, "agents=0"}, {boids.Model, "agents=0"}, {lj.Model, "agents=0 box=6"}, {sir.Model, "agents=0"},
		{predators.Model, "agents=0"}, {life.Model, "side=1 density=0"},
	} {
		require.NoError(t, s.build(t, nil, 1).Run(t.Context(), 2), s.Name)
	}
}

// With every agent on one spot, a tick has 2.5e11 pairs and would take minutes. The test fails by finishing it.
func TestCancellationCutsShortATickOnOneSpot(t *testing.T) {
	if testing.Short() {
		t.Skip("builds runs of 500,000 agents")
	}
	crowd, err := table.Load("crowd.csv", strings.NewReader("x,y,z\n"+strings.Repeat("1,1,1\n", 500_000)))
	require.NoError(t, err)
	for _, s := range []setUp{{circles.Model, ""}, {boids.Model, ""}} {
		for _, isa := range asm.Supported() {
			t.Run(fmt.Sprint(s.Name, "/", isa), func(t *testing.T) {
				defer asm.Use(isa)()
				run := s.build(t, crowd, 2)
				ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
				defer cancel()
				err := run.Run(ctx, 1)
				require.ErrorIs(t, err, context.DeadlineExceeded)
				require.ErrorIs(t, run.Whole(), layer.ErrTorn)
				deadline, _ := ctx.Deadline()
				t.Log(err, time.Since(deadline), "after the deadline")
			})
		}
	}
}
