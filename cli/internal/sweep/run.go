package sweep

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/layer"
)

// Options says which runs to make, and how.
type Options struct {
	Shard       Shard  // The zero value is the whole sweep.
	Workers     int    // Cores to use; 0 for all.
	RetryFailed bool   // Whether runs that ended in an error count as missing.
	Finished    func() // If not nil, called after each run, by one goroutine at a time.
}

// result is a finished run.
type result struct {
	index  int
	failed bool
	cells  []byte // The part of its row that follows the seed: steps, metrics and error.
}

// Pending returns how many runs [Folder.Run] would make.
func (f *Folder) Pending(o Options) int {
	status := f.Status(o.shard())
	if o.RetryFailed {
		return status.Missing + status.Failed
	}
	return status.Missing
}

func (o Options) shard() Shard {
	if o.Shard.Count == 0 {
		return Whole
	}
	return o.Shard
}

// Run makes the runs that are missing, and keeps each result as it comes. A run's own error or panic is its result;
// Run fails only if it is cancelled or cannot write.
func (f *Folder) Run(ctx context.Context, o Options) error {
	pending := f.Pending(o)
	if pending == 0 {
		return nil
	}
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	journal, err := f.newJournal()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		claimed atomic.Int64
		writing sync.Mutex
		runners sync.WaitGroup
	)
	shard, atOnce := o.shard(), min(o.Workers, pending)
	for range atOnce {
		runners.Go(func() {
			for ctx.Err() == nil {
				index := int64(shard.Index) + (claimed.Add(1)-1)*int64(shard.Count)
				if index >= int64(len(f.entries)) {
					return
				}
				if e := f.entries[index]; e.size > 0 && (!e.failed || !o.RetryFailed) {
					continue
				}
				r := f.plan.execute(ctx, int(index), o.Workers/atOnce)
				if r.failed && ctx.Err() != nil {
					return
				}
				writing.Lock()
				if err := journal.add(r); err != nil {
					cancel(err)
				} else if o.Finished != nil {
					o.Finished()
				}
				writing.Unlock()
			}
		})
	}
	runners.Wait()
	return errors.Join(context.Cause(ctx), journal.close(), f.scan())
}

func (p *Plan) execute(ctx context.Context, index, workers int) result {
	cells, err := p.simulate(ctx, index, workers)
	if err != nil {
		// Later lines are a stack, whose addresses would differ between machines.
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return result{index, true, p.failure(fmt.Sprintf("%.1000s", reason))}
	}
	return result{index, false, cells}
}

// failure returns the cells of a run that has no metrics.
func (p *Plan) failure(reason string) []byte {
	return appendText([]byte(strings.Repeat(",", len(p.Model.Metrics)+1)), reason)
}

func (p *Plan) simulate(ctx context.Context, index, workers int) (cells []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	params, seed, err := p.run(index)
	if err != nil {
		return nil, err
	}
	run, err := p.Model.New(params, p.Table, layer.Seed(seed), layer.Workers(workers))
	if err != nil {
		return nil, err
	}
	if err := run.Until(ctx, p.Steps); err != nil {
		return nil, err
	}
	cells = strconv.AppendUint(cells, run.Tick(), 10)
	for _, v := range run.Measure() {
		cells = v.AppendCell(append(cells, ','))
	}
	return append(cells, ','), nil
}
