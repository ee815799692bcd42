package engine

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/flocking"
	"github.com/shoal/shoal/parallel"
)

// chains is a job whose tasks are each so many dependent multiplications, of about a nanosecond apiece.
type chains struct {
	length  int
	results [2][16]uint64 // Apart, for each worker.
}

func (c *chains) Task(worker, task int) {
	x := uint64(task)
	for range c.length {
		x = x*x + 1
	}
	c.results[worker][0] += x
}

func BenchmarkPool(b *testing.B) {
	const tasks = 16
	for _, work := range []int{160, 1600, 16_000, 160_000, 1_600_000} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("work=%d/workers=%d", work, workers), func(b *testing.B) {
				pool, job := parallel.NewPool(workers), &chains{length: work / tasks}
				defer pool.Close()
				b.ReportAllocs()
				for b.Loop() {
					pool.Do(tasks, job)
				}
			})
		}
	}
}

// BenchmarkRunSeeds builds and runs the large flocking model for 32 seeds.
func BenchmarkRunSeeds(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := parallel.RunSeeds(context.Background(), 32, 0, workers, flockOnce)
				require.NoError(b, err)
			}
		})
	}
}

func flockOnce(ctx context.Context, seed uint64) (flocking.Metrics, error) {
	sim := layer.New(layer.Seed(seed))
	f, err := flocking.New(sim, flocking.Defaults, model.Start{})
	if err == nil {
		err = sim.Run(ctx, 100)
	}
	if err != nil {
		return flocking.Metrics{}, err
	}
	return f.Metrics(), nil
}
