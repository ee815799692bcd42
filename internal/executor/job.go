package executor

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

// runner is one way to run a rule: as plain Go, or compiled.
type runner interface {
	// prepare readies a step for the given number of workers.
	prepare(workers int) error
	// isolate keeps what agents write out of sight of the others, and finish ends that.
	isolate()
	finish()
	// block gives the agents from lo up to hi their turn, on one worker.
	block(worker, lo, hi int) error
}

// job spreads one step over workers, in blocks. Agents write only their own rows, so no result depends on how.
type job struct {
	runner   runner
	parallel bool

	ctx       context.Context
	scope     *step.Scope
	columns   []unsafe.Pointer
	shared    turn.Turn // What every agent's Ctx starts from.
	dead      []bool
	positions [3][]float32 // What a locator writes.
	size      int          // Rows in a block.

	diverted bool       // A plain rule may be reading the columns.
	copies   [][]uint64 // Of tables or of columns, by index.

	runs   int
	perRow float64 // Nanoseconds of work, as last measured.

	failed atomic.Bool
	mu     sync.Mutex
	err    error // That of the lowest block that failed.
	errAt  int
}

const (
	minBlock, maxBlock = 64, 1024
	// worthSharing is the work at which a second worker repays waking it and the traffic between caches.
	worthSharing = 40 * time.Microsecond
	// measureEvery keeps the clock off most ticks of a small step.
	measureEvery = 16
)

func (j *job) run(ctx context.Context, s *step.Scope, columns []unsafe.Pointer) error {
	n := len(s.IDs)
	j.dead = j.dead[:0]
	if n == 0 {
		return nil
	}
	j.ctx, j.scope, j.columns, j.err = ctx, s, columns, nil
	j.failed.Store(false)
	j.shared = turn.Turn{Seed: s.Seed, Tick: s.Tick, Key: s.Key(), Population: turn.Sender(s.Population, 0)}
	workers := 1
	if j.parallel {
		workers = s.Pool.Workers()
	}
	if err := j.runner.prepare(workers); err != nil {
		return err
	}
	j.runner.isolate()
	if workers == 1 || j.runs%measureEvery != 0 {
		j.spread(n, workers)
	} else {
		began := time.Now()
		used := j.spread(n, workers)
		j.perRow = float64(time.Since(began)) * float64(used) / float64(n)
	}
	if j.runs++; j.err == nil {
		j.runner.finish()
	}
	return j.err
}

// spread runs all blocks, and returns how many workers had one.
func (j *job) spread(n, workers int) int {
	// Until it is measured, a rule is taken to be light.
	if workers == 1 || max(j.perRow, 0.5)*float64(n) < float64(worthSharing) {
		j.size = maxBlock
		for task := range (n + maxBlock - 1) / maxBlock {
			j.Task(0, task)
		}
		return 1
	}
	j.size = min(max(n/(8*workers)&^(minBlock-1), minBlock), maxBlock)
	tasks := (n + j.size - 1) / j.size
	j.scope.Pool.Do(tasks, j)
	return min(workers, tasks)
}

// Task runs one block.
func (j *job) Task(worker, task int) {
	if j.failed.Load() {
		return
	}
	err := j.ctx.Err()
	if err == nil {
		err = j.runner.block(worker, task*j.size, min((task+1)*j.size, len(j.scope.IDs)))
	}
	if err == nil {
		err = asm.CheckThread() // The goroutine may have moved to another thread.
	}
	if err != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		if j.failed.Store(true); j.err == nil || task < j.errAt {
			j.err, j.errAt = err, task
		}
	}
}

// expectDeaths makes room for a flag in each row, which the runner must set or clear.
func (j *job) expectDeaths() {
	j.dead = memory.Resize(j.dead, len(j.scope.IDs))
}
