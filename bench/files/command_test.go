package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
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

func command(b *testing.B, m *model.Model, line string, more ...string) func() error {
	return func() error {
		program := cli.Program{Name: "shoal", Models: []*model.Model{m}, Stdout: io.Discard, Stderr: os.Stderr}
		if code := program.Execute(b.Context(), append(strings.Fields(line), more...)); code != 0 {
			return fmt.Errorf("%s: exit code %d", line, code)
		}
		return nil
	}
}

// BenchmarkRecord compares whole commands, with every metric recorded on every tick and with none.
func BenchmarkRecord(b *testing.B) {
	for _, c := range []struct {
		model *model.Model
		flags string
	}{
		{circles.Model, "--agents 1000 --steps 1000"},
		{circles.Model, "--agents 20000 --steps 50"},
		{boids.Model, "--agents 20000 --steps 100 --set side=200"},
		{lj.Model, "--agents 4000 --steps 200"},
		{sir.Model, "--agents 20000 --steps 200 --set side=224"},
		{predators.Model, "--steps 200"},
		{life.Model, "--steps 200"},
		{flocking.Model, "--steps 500"},
		{schelling.Model, "--steps 100"},
		{wolfsheep.Model, "--steps 300"},
	} {
		b.Run("model="+c.model.Name+"/"+strings.NewReplacer(" --set ", "/", "--", "", " --", "/", " ", "=").Replace(c.flags), func(b *testing.B) {
			line := "run --workers 1 " + c.flags
			ratio(b, "x-unrecorded", command(b, c.model, line, "--record", filepath.Join(b.TempDir(), "record.csv")), command(b, c.model, line))
		})
	}
}

// BenchmarkSweep makes runs that are as short as can be, so that what it measures is the sweep's own cost.
func BenchmarkSweep(b *testing.B) {
	for _, runs := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("runs=", runs), func(b *testing.B) {
			b.ReportAllocs()
			stop := watchHeap()
			for b.Loop() {
				dir := b.TempDir()
				require.NoError(b, command(b, schelling.Model, "sweep --agents 4 --steps 1 --set side=4 --vary minimum=1,2", "--seeds", fmt.Sprint(runs/2), "--out", dir)())
			}
			b.ReportMetric(float64(stop())/1e6, "peak-live-MB")
			bench.ReportPer(b, runs, "run")
		})
	}
}

// watchHeap returns a function that gives the most live heap that any collection has found meanwhile.
func watchHeap() (stop func() uint64) {
	runtime.GC()
	var peak uint64
	var watcher sync.WaitGroup
	done := make(chan struct{})
	watcher.Go(func() {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticks:
				metrics.Read(sample)
				peak = max(peak, sample[0].Value.Uint64())
			}
		}
	})
	return func() uint64 {
		close(done)
		watcher.Wait()
		return peak
	}
}
