package sweep

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/shoal/shoal/cli/internal/worker"
)

// Options says which runs to make, and how.
type Options struct {
	Shard       Shard  // The zero value is the whole sweep.
	Workers     int    // Cores to use; 0 for all.
	RetryFailed bool   // Whether runs that ended in an error count as missing.
	Finished    func() // If not nil, called after each run, by one goroutine at a time.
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

// Run makes the runs that are missing, and keeps each result as it comes. A run's own error, panic or crash is its
// result; Run fails only if it is cancelled, cannot write, cannot start a process any more, or sees a named file change.
//
// A run that dies, or finds no memory, may be the victim of those beside it. Such runs are made again in later rounds,
// with fewer at once each time, and one fails only when it has died alone in a new process.
func (f *Folder) Run(ctx context.Context, o Options) error {
	runs := make([]int32, 0, f.Pending(o))
	for i := o.shard().Index; i < len(f.entries); i += o.shard().Count {
		if state := f.entries[i].state; state == missing || state == failed && o.RetryFailed {
			runs = append(runs, int32(i))
		}
	}
	if len(runs) == 0 {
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

	atOnce := min(o.Workers, len(runs))
	first, err := f.plan.startChild(ctx, o.Workers/atOnce)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errEmbedded) {
		f.access.Note(fmt.Sprintf("the runs share this process, so one that exhausts memory will end the sweep: %v", err))
	}
	r := &round{folder: f, journal: journal, finished: o.Finished, cancel: cancel, apart: err == nil}
	for len(runs) > 0 && (ctx.Err() == nil || first != nil) {
		r.workers = o.Workers / atOnce
		runs, first = r.make(ctx, runs, atOnce, first), nil
		atOnce = max(min(atOnce, len(runs))/2, 1)
		r.last = atOnce == 1
	}
	return errors.Join(context.Cause(ctx), journal.close(), f.Scan())
}

// round is one attempt at some runs.
type round struct {
	folder   *Folder
	journal  *journal
	finished func()
	cancel   context.CancelCauseFunc
	apart    bool // Whether runs are made in child processes.
	workers  int  // The cores of each run.
	last     bool // Whether runs are made one at a time, and have no later round to hope for.
	queue    *queue

	mu       sync.Mutex // Guards the journal too.
	deferred []int32
}

// make returns the runs that are left for another round. It takes over first, which is a child or nil.
func (r *round) make(ctx context.Context, runs []int32, atOnce int, first *worker.Process) []int32 {
	r.queue, r.deferred = newQueue(runs), nil
	var runners sync.WaitGroup
	for range atOnce {
		if r.apart {
			runner := &childRunner{round: r, child: first}
			runners.Go(func() { runner.run(ctx) })
			first = nil
		} else {
			runners.Go(func() { r.runHere(ctx) })
		}
	}
	runners.Wait()
	left := append(r.queue.rest(), r.deferred...)
	slices.Sort(left)
	return left
}

// runHere makes runs in this process.
func (r *round) runHere(ctx context.Context) {
	var cells, line []byte
	for ctx.Err() == nil {
		batch := r.queue.take(1)
		if batch == nil {
			return
		}
		r.queue.release()
		var ended outcome
		switch cells, ended = r.folder.plan.execute(ctx, cells[:0], int(batch[0]), r.workers); {
		case ended != succeeded && ctx.Err() != nil:
		case ended == starved && !r.last:
			r.postpone(batch[0])
		case r.counts(int(batch[0])):
			line = r.folder.appendLine(line[:0], result{int(batch[0]), ended != succeeded, cells})
			r.keep(line, 1)
		}
	}
}

func (r *round) postpone(index int32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deferred = append(r.deferred, index)
}

// counts reports whether a run that has ended may be kept, or else ends the sweep.
func (r *round) counts(index int) bool {
	err := r.folder.files.checkRun(index)
	if err != nil {
		r.cancel(err)
	}
	return err == nil
}

// keep journals the lines of some runs, or else ends the sweep.
func (r *round) keep(lines []byte, runs int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.journal.add(lines); err != nil {
		r.cancel(err)
	} else if r.finished != nil {
		for range runs {
			r.finished()
		}
	}
}
