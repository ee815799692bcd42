package layer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// ErrTorn reports a simulation whose last tick was cut short, so that some agents have acted and others have not.
// Load a checkpoint, or call [Simulation.Resume] to go on from that state regardless.
var ErrTorn = errors.New("a tick was left unfinished")

// StepError reports a step that failed, panicked or was cancelled.
type StepError struct {
	Layer, Step string
	Tick        uint64
	Err         error
}

func (e *StepError) Error() string {
	return fmt.Sprintf("layer %q, step %q, tick %d: %v", e.Layer, e.Step, e.Tick, e.Err)
}

// Unwrap returns the cause.
func (e *StepError) Unwrap() error { return e.Err }

// Run runs that many ticks, carrying on from the last.
//
// When ctx is cancelled, Run returns its error at the end of the tick, and a later Run carries on. But a tick that needs
// more than another 20 ms is cut short. That, and a step's error or panic, is a [*StepError], and later runs fail with
// [ErrTorn].
func (s *Simulation) Run(ctx context.Context, ticks int) error {
	if ticks < 0 {
		return fmt.Errorf("cannot run %d ticks", ticks)
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	defer s.end()
	s.start()
	for s.stopped = false; ; ticks-- {
		if s.stopped = s.stopped || s.until != nil && s.until(); s.stopped || ticks == 0 {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.pass(&s.plan, s.timed); err != nil {
			return err
		}
		s.tick++
		s.calls.forget()
		if s.twins.isWatching() {
			s.twins.watch()
		}
		for _, observe := range s.observers {
			if err := observe(); err != nil {
				return err
			}
		}
	}
}

// Do runs steps once, now, as a layer of that name would, but without advancing the tick. It serves to set a model up, as
// by computing the forces before the first move, and to run steps over a caller's own data: see agents.Borrow.
// Each call draws fresh random numbers.
func (s *Simulation) Do(ctx context.Context, name string, steps ...*Step) error {
	var once plan
	for _, shared := range steps {
		if shared != nil {
			s.plan.totals.yield(shared)
		}
	}
	l, err := once.add(&s.state, name, steps)
	if err = cmp.Or(err, once.totals.err()); err != nil {
		return err
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	defer s.end()
	if err := ctx.Err(); err != nil {
		return err
	}
	earlier := s.calls.next(name)
	for _, e := range l.entries {
		e.id = ^e.id + earlier*0x9e3779b97f4a7c15 // Neither a layer of the same name nor another call has this id.
	}
	return s.pass(&once, false)
}

// Whole returns nil between ticks, when the state may be saved, and otherwise an error that wraps [ErrTorn].
func (s *Simulation) Whole() error {
	if s.torn != nil {
		return fmt.Errorf("%w: %s", ErrTorn, s.torn.Error())
	}
	return nil
}

func (s *Simulation) begin(ctx context.Context) error {
	switch {
	case s.Err() != nil:
		return s.Err()
	case s.running:
		return errRunning
	case s.torn != nil:
		return s.Whole()
	}
	if workers := parallel.Share(ctx, s.workers); workers != s.pool.Workers() {
		s.pool = parallel.NewPool(workers)
	}
	s.running, s.grace.Context = true, ctx
	return nil
}

func (s *Simulation) end() {
	s.pool.Close()
	s.running, s.grace.Context, s.context = false, nil, Context{}
	if s.grace.since.Load() != nil {
		s.grace.since.Store(nil)
	}
}

var errMidTick = errors.New("it is still under way")

// pass runs each layer of p once.
func (s *Simulation) pass(p *plan, timed bool) error {
	s.state.findTracked()
	if err := cmp.Or(asm.CheckThread(), s.state.sync()); err != nil {
		return err
	}
	if err := p.acquireLists(); err != nil {
		return err
	}
	defer p.releaseLists(len(p.order))
	if timed {
		s.timedTicks++
		defer s.elapsed.since(time.Now())
	}
	p.passes++
	s.torn = errMidTick
	for _, l := range p.stages {
		if err := s.runLayer(l, p.passes, timed); err != nil {
			s.torn = err
			return err
		}
	}
	s.torn = nil
	return nil
}

func (s *Simulation) runLayer(l *stage, pass uint64, timed bool) error {
	if timed {
		defer l.elapsed.since(time.Now())
	}
	for _, e := range l.entries {
		if e.every > 1 && s.tick%e.every != 0 {
			continue
		}
		if err := s.runStep(e, pass, timed); err != nil {
			return &StepError{Layer: l.name, Step: e.name, Tick: s.tick, Err: err}
		}
	}
	return nil
}

// withoutMemoryPanic reports memory that ran out as the plain error that it is. A panic only carries it out of the step.
func withoutMemoryPanic(err error) error {
	if panicked, ok := errors.AsType[*parallel.PanicError](err); ok && errors.Is(panicked, memory.ErrExhausted) {
		return errors.Unwrap(panicked)
	}
	return err
}

func (s *Simulation) runStep(e *entry, pass uint64, timed bool) (err error) {
	if timed {
		defer e.elapsed.since(time.Now())
	}
	defer func() {
		if value := recover(); value != nil {
			err = parallel.NewPanicError(value)
		}
		if err != nil {
			err = withoutMemoryPanic(err)
		}
	}()
	if e.err != nil {
		return e.err
	}
	if err := s.grace.Err(); err != nil {
		return err
	}
	if len(e.tables) > 0 {
		s.state.followColumns(e.tables)
	}
	c := &s.context
	c.sim, c.scope = s, step.Scope{Run: step.Run{Seed: s.seed, Tick: s.tick, Step: e.id}, Population: e.tag, Pool: s.pool}
	if e.table != nil {
		c.scope.IDs = e.table.IDs()
	}
	if err := e.runPhases(pass, &c.scope, timed); err != nil {
		return err
	}
	if err := e.body.run(c); err != nil {
		return err
	}
	if err := asm.CheckThread(); err != nil { // The step may have called C, or moved to another thread.
		return err
	}
	return s.state.sync()
}
