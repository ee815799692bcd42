package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// MaxRuns is the most runs that one call of [RunSeeds] takes.
const MaxRuns = 1 << 26

// SeedError reports a run that failed, panicked or was cancelled.
type SeedError struct {
	Seed  uint64
	Index int // The run's place among the results.
	Err   error
}

func (e *SeedError) Error() string { return fmt.Sprintf("seed %d: %v", e.Seed, e.Err) }

// Unwrap returns the cause.
func (e *SeedError) Unwrap() error { return e.Err }

// PanicError is a recovered panic.
type PanicError struct {
	Value any    // What was passed to panic.
	Stack []byte // The stack at the time, as [debug.Stack] formats it.
}

// NewPanicError wraps what recover returned. Call it from the deferred function, while the stack still shows the cause.
func NewPanicError(value any) *PanicError { return &PanicError{Value: value, Stack: debug.Stack()} }

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Unwrap returns the panic's value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

var errGoexit = errors.New("the run ended its goroutine without returning")

type shareKey struct{}

// Share returns how many workers to use under ctx, given the number wanted, where zero means GOMAXPROCS.
// Inside [RunSeeds] it is at most the run's part of the cores.
func Share(ctx context.Context, wanted int) int {
	share, shared := ctx.Value(shareKey{}).(int)
	switch {
	case shared && (wanted <= 0 || wanted > share):
		return share
	case wanted <= 0:
		return runtime.GOMAXPROCS(0)
	}
	return wanted
}

// RunSeeds calls run with the seeds base, base+1 and so on, wrapping, and returns count results in that order.
//
// Up to workers runs go at once. Zero means GOMAXPROCS, or the caller's [Share] when calls nest. The cores are divided
// among the workers: a simulation that is run with the context given to it keeps to its share.
//
// A run that fails, panics or is cancelled leaves the zero T and a [*SeedError], and the other results are kept. The error
// returned joins these in seed order, as [errors.Join] does.
func RunSeeds[T any](ctx context.Context, count int, base uint64, workers int,
	run func(ctx context.Context, seed uint64) (T, error),
) ([]T, error) {
	switch {
	case count < 0 || count > MaxRuns:
		return nil, fmt.Errorf("parallel: %d runs: want 0 to %d", count, MaxRuns)
	case workers < 0:
		return nil, fmt.Errorf("parallel: %d workers: want 1 or more, or 0 for every core", workers)
	case run == nil:
		return nil, errors.New("parallel: RunSeeds needs a function to run")
	}
	cores := Share(ctx, 0)
	if workers == 0 {
		workers = cores
	}
	workers = min(workers, count)
	r := &seedRuns[T]{base: base, run: run, results: make([]T, count), errs: make([]error, count)}
	shared := context.WithValue(ctx, shareKey{}, max(cores/max(workers, 1), 1))
	for range workers {
		r.workers.Go(func() { r.work(shared) })
	}
	r.workers.Wait()
	return r.results, errors.Join(r.errs...)
}

type seedRuns[T any] struct {
	base    uint64
	run     func(context.Context, uint64) (T, error)
	results []T
	errs    []error
	next    atomic.Int64
	workers sync.WaitGroup
}

// work does runs until none is left. After a panic or runtime.Goexit, a new goroutine takes over.
func (r *seedRuns[T]) work(ctx context.Context) {
	i := r.claim()
	defer func() {
		if i >= len(r.results) {
			return
		}
		err := errGoexit
		if value := recover(); value != nil {
			err = NewPanicError(value)
		}
		r.fail(i, err)
		r.workers.Go(func() { r.work(ctx) })
	}()
	for ; i < len(r.results); i = r.claim() {
		if err := ctx.Err(); err != nil {
			r.fail(i, err)
		} else if result, err := r.run(ctx, r.base+uint64(i)); err != nil {
			r.fail(i, err)
		} else {
			r.results[i] = result
		}
	}
}

func (r *seedRuns[T]) claim() int { return int(r.next.Add(1) - 1) }

func (r *seedRuns[T]) fail(i int, err error) {
	r.errs[i] = &SeedError{Seed: r.base + uint64(i), Index: i, Err: err}
}
