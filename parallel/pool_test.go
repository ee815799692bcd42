package parallel_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/parallel"
)

type jobFunc func(worker, task int)

func (f jobFunc) Task(worker, task int) { f(worker, task) }

// requireGoroutines waits, since a goroutine that has been waited for may still be exiting.
func requireGoroutines(t *testing.T, n int) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > n; time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "%d goroutines, from %d", runtime.NumGoroutine(), n)
	}
}

func TestEachTaskRunsOnceAndEachWorkerAlone(t *testing.T) {
	for _, pool := range []*parallel.Pool{nil, parallel.NewPool(1), parallel.NewPool(2), parallel.NewPool(7)} {
		for round := range 300 {
			tasks := round % 40
			runs, last := make([]int, tasks), make([]int, pool.Workers())
			busy := make([]atomic.Bool, pool.Workers())
			pool.Do(tasks, jobFunc(func(worker, task int) {
				assert.False(t, busy[worker].Swap(true))
				assert.GreaterOrEqual(t, task, last[worker])
				last[worker] = task
				runs[task]++
				runtime.Gosched()
				busy[worker].Store(false)
			}))
			for _, n := range runs {
				require.Equal(t, 1, n)
			}
			if round%100 == 0 {
				pool.Close()
			}
		}
		pool.Close()
	}
}

// meet is a job that ends only if all its tasks run at once.
func meet(tasks int, then func(worker, task int)) parallel.Job {
	var all sync.WaitGroup
	all.Add(tasks)
	return jobFunc(func(worker, task int) {
		all.Done()
		all.Wait()
		then(worker, task)
	})
}

func TestWorkersStartLazilyWakeFromSleepAndEndOnClose(t *testing.T) {
	before := runtime.NumGoroutine()
	pool := parallel.NewPool(4)
	pool.Do(1, jobFunc(func(int, int) {}))
	require.LessOrEqual(t, runtime.NumGoroutine(), before)
	for range 3 {
		var seen [4]bool
		pool.Do(4, meet(4, func(worker, _ int) {
			time.Sleep(time.Duration(worker) * time.Millisecond) // The caller falls asleep too.
			seen[worker] = true
		}))
		require.Equal(t, [4]bool{true, true, true, true}, seen)
		time.Sleep(10 * time.Millisecond)
	}
	pool.Close()
	requireGoroutines(t, before)
}

func TestTheLowestPanicComesBackAfterAllHaveStopped(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	finished := false
	require.PanicsWithValue(t, 1, func() {
		pool.Do(3, meet(3, func(_, task int) {
			if task > 0 {
				panic(task)
			}
			time.Sleep(5 * time.Millisecond)
			finished = true
		}))
	})
	assert.True(t, finished)

	var ran atomic.Int32
	pool.Do(3, meet(3, func(int, int) { ran.Add(1) }))
	assert.EqualValues(t, 3, ran.Load(), "the pool still has all its workers")
}

func TestANestedDoIsRefused(t *testing.T) {
	pool := parallel.NewPool(2)
	defer pool.Close()
	assert.PanicsWithValue(t, "parallel: Do called on a pool that is at work", func() {
		pool.Do(2, jobFunc(func(int, int) { pool.Do(2, jobFunc(func(int, int) {})) }))
	})
}

func TestDoAllocatesNothing(t *testing.T) {
	pool := parallel.NewPool(2)
	defer pool.Close()
	var job parallel.Job = jobFunc(func(int, int) {})
	assert.Zero(t, testing.AllocsPerRun(200, func() { pool.Do(8, job) }))
}
