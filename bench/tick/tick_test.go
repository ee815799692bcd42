// Package tick_test measures what a large simulation means for its machine and its host program: how much of a tick more
// cores cannot speed up, and how long the garbage collector must wait for it.
package tick_test

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/circles"
)

// million returns Circles with a million agents, after a first tick that proves its path.
func million(b *testing.B, workers int) *layer.Simulation {
	sim := layer.New(layer.Workers(workers))
	_, err := circles.New(sim, circles.Params{Agents: 1e6}, model.Start{})
	require.NoError(b, err)
	sim.SetTiming(true)
	require.NoError(b, sim.Run(b.Context(), 1))
	sim.SetTiming(false)
	layers := sim.Timing().Layers
	bench.RequirePath(b, layers[len(layers)-1].Steps[0].Path)
	return sim
}

// BenchmarkSerialShare profiles a run on two workers, and reports the share of its work that is done outside shared
// tasks. Workers that only wait are left out. Twenty ticks hold one sort of the population, as every twenty do.
func BenchmarkSerialShare(b *testing.B) {
	sim := million(b, 2)
	var recording bytes.Buffer
	if err := pprof.StartCPUProfile(&recording); err != nil {
		b.Skip("this benchmark takes its own profile: ", err)
	}
	var err error
	for err == nil && b.Loop() {
		err = sim.Run(b.Context(), 20)
	}
	pprof.StopCPUProfile()
	require.NoError(b, err)

	samples, err := profile.Parse(&recording)
	require.NoError(b, err)
	var serial, shared float64
	for _, sample := range samples.Sample {
		// A job of one task runs straight from Do, and is serial.
		switch weight, inTask := float64(sample.Value[0]), calls(sample, ".Task"); {
		case inTask && calls(sample, "parallel.(*Pool).work"):
			shared += weight
		case inTask || calls(sample, "(*Simulation).Run") && !calls(sample, "parallel.(*Pool)"):
			serial += weight
		}
	}
	require.Positive(b, shared)
	b.ReportMetric(100*serial/(serial+shared), "%serial")
	b.ReportMetric(serial+shared, "samples")
}

func calls(sample *profile.Sample, name string) bool {
	return slices.ContainsFunc(sample.Location, func(at *profile.Location) bool {
		return slices.ContainsFunc(at.Line, func(line profile.Line) bool { return strings.Contains(line.Function.Name, name) })
	})
}

// BenchmarkGCPause collects garbage beside a running simulation. A pause is both of a collection's stops together, with the
// time that it takes every goroutine to stop, which is where a long call into assembly would show.
func BenchmarkGCPause(b *testing.B) {
	for workers := 1; workers <= 2; workers++ {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			bench.EachISA(b, func(b *testing.B) {
				sim := million(b, workers)
				ctx, stop := context.WithCancel(b.Context())
				ended := make(chan error)
				go func() { ended <- sim.Run(ctx, 1e6) }()
				var pauses []time.Duration
				var stats debug.GCStats
				for b.Loop() {
					runtime.GC()
					debug.ReadGCStats(&stats)
					pauses = append(pauses, stats.Pause[0])
				}
				stop()
				require.ErrorIs(b, <-ended, context.Canceled)
				slices.Sort(pauses)
				b.ReportMetric(float64(pauses[len(pauses)/2]), "median-pause-ns")
				b.ReportMetric(float64(pauses[len(pauses)*99/100]), "p99-pause-ns")
				b.ReportMetric(float64(pauses[len(pauses)-1]), "max-pause-ns")
			})
		})
	}
}
