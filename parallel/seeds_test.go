package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/parallel"
)

func ExampleRunSeeds() {
	squares, err := parallel.RunSeeds(context.Background(), 4, 10, 0, func(_ context.Context, seed uint64) (uint64, error) {
		if seed == 12 {
			return 0, errors.New("died out")
		}
		return seed * seed, nil
	})
	fmt.Println(squares, err)
	// Output: [100 121 0 169] seed 12: died out
}

func echo(_ context.Context, seed uint64) (uint64, error) { return seed, nil }

func TestSeedsComeInOrderAndWrap(t *testing.T) {
	for _, workers := range []int{0, 1, 3, 1000} {
		got, err := parallel.RunSeeds(t.Context(), 4, math.MaxUint64-1, workers, echo)
		require.NoError(t, err)
		assert.Equal(t, []uint64{math.MaxUint64 - 1, math.MaxUint64, 0, 1}, got)
	}
	got, err := parallel.RunSeeds(t.Context(), 0, 0, 0, echo)
	require.NoError(t, err)
	assert.Empty(t, got)
}

func TestOneFailedRunLosesNoOther(t *testing.T) {
	cause := errors.New("broken")
	for name, fail := range map[string]func() error{
		"error":  func() error { return cause },
		"panic":  func() error { panic(cause) },
		"goexit": func() error { runtime.Goexit(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			before := runtime.NumGoroutine()
			got, err := parallel.RunSeeds(t.Context(), 10, 100, 1, func(_ context.Context, seed uint64) (uint64, error) {
				if seed == 103 {
					return seed, fail()
				}
				return seed, nil
			})
			assert.Equal(t, []uint64{100, 101, 102, 0, 104, 105, 106, 107, 108, 109}, got)
			var failed *parallel.SeedError
			require.ErrorAs(t, err, &failed)
			assert.EqualValues(t, 103, failed.Seed)
			assert.Equal(t, 3, failed.Index)
			assert.Equal(t, failed.Error(), err.Error(), "there is one error")
			assert.Equal(t, name != "goexit", errors.Is(err, cause))
			requireGoroutines(t, before)
		})
	}
}

func TestCancellationKeepsFinishedRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := parallel.RunSeeds(ctx, 4, 1, 1, func(_ context.Context, seed uint64) (uint64, error) {
		if seed == 2 {
			cancel()
		}
		return seed, nil
	})
	assert.Equal(t, []uint64{1, 2, 0, 0}, got)
	require.ErrorIs(t, err, context.Canceled)
	assert.EqualError(t, err, "seed 3: context canceled\nseed 4: context canceled")
}

func TestRunsShareTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	assert.Equal(t, 8, parallel.Share(t.Context(), 0))
	assert.Equal(t, 20, parallel.Share(t.Context(), 20))
	for count, want := range map[int]int{1: 8, 2: 4, 3: 2, 30: 1} {
		var running atomic.Int32
		_, err := parallel.RunSeeds(t.Context(), count, 0, 0, func(ctx context.Context, _ uint64) ([]int, error) {
			assert.LessOrEqual(t, int(running.Add(1))*want, 8)
			defer running.Add(-1)
			time.Sleep(time.Millisecond)
			assert.Equal(t, []int{want, want, 1}, []int{parallel.Share(ctx, 0), parallel.Share(ctx, 20), parallel.Share(ctx, 1)})
			return parallel.RunSeeds(ctx, 8, 0, 0, func(ctx context.Context, _ uint64) (int, error) {
				assert.Equal(t, 1, parallel.Share(ctx, 0))
				return 0, nil
			})
		})
		require.NoError(t, err)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	_, err := parallel.RunSeeds(t.Context(), -1, 0, 0, echo)
	require.ErrorContains(t, err, "-1 runs")
	_, err = parallel.RunSeeds(t.Context(), math.MaxInt, 0, 0, echo)
	require.ErrorContains(t, err, "runs: want 0 to")
	_, err = parallel.RunSeeds(t.Context(), 1, 0, -2, echo)
	require.ErrorContains(t, err, "-2 workers")
	_, err = parallel.RunSeeds[int](t.Context(), 1, 0, 0, nil)
	require.ErrorContains(t, err, "needs a function")
}
