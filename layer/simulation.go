package layer

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/rng"
)

// Simulation is an ordered list of layers, and the tick that they have reached. It serves one goroutine at a time. It has
// goroutines of its own only during [Simulation.Run], so it needs no closing.
type Simulation struct {
	seed, tick uint64
	workers    int
	err        error // The first mistake in building it.

	plan      plan
	state     registry
	calls     calls
	twins     *twins
	until     func() bool
	observers []func() error

	pool    *parallel.Pool
	grace   grace
	context Context
	running bool
	stopped bool
	saving  bool
	torn    error // What cut a tick short.

	timed      bool
	timedTicks uint64
	elapsed    Elapsed
}

// Option sets up a simulation.
type Option func(*Simulation)

// Seed sets the seed of all random draws. The default is 0.
func Seed(seed uint64) Option { return func(s *Simulation) { s.seed = seed } }

// Workers sets how many goroutines may share a step. Zero, the default, means GOMAXPROCS. Inside [parallel.RunSeeds], a
// run keeps to its share of the cores whatever is set here. No result depends on it.
func Workers(n int) Option {
	return func(s *Simulation) {
		if s.workers = n; n < 0 || n > parallel.MaxWorkers {
			s.fail(fmt.Errorf("%d workers: want 1 to %d, or 0 for every core", n, parallel.MaxWorkers))
		}
	}
}

// New returns a simulation with no layers, at tick 0.
func New(opts ...Option) *Simulation {
	s := &Simulation{err: asm.Err()}
	for _, opt := range opts {
		opt(s)
	}
	return s
}

// Add appends a layer of steps, which may be empty. Its name is unique, and is part of the key of its steps' random draws.
// A mistake is reported by [Simulation.Err] and [Simulation.Run].
func (s *Simulation) Add(name string, steps ...*Step) {
	if s.running {
		s.fail(fmt.Errorf("layer %q: %w", name, errRunning))
		return
	}
	l, err := s.plan.add(&s.state, name, steps)
	if err != nil {
		s.fail(err)
		return
	}
	s.fail(s.state.holdLayer(l))
	for _, added := range steps {
		added.added = true
	}
}

var errRunning = errors.New("the simulation is running")

func (s *Simulation) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Err returns the first mistake that was made in building the simulation.
func (s *Simulation) Err() error { return cmp.Or(s.err, s.plan.totals.err()) }

// Len returns the number of layers.
func (s *Simulation) Len() int { return len(s.plan.stages) }

// Seed returns the seed.
func (s *Simulation) Seed() uint64 { return s.seed }

// Tick returns the number of ticks completed.
func (s *Simulation) Tick() uint64 { return s.tick }

// Resume declares the simulation's state to be that of a run with this seed after that many ticks, as when it has been
// loaded. That also lifts [ErrTorn].
func (s *Simulation) Resume(seed, tick uint64) { s.seed, s.tick, s.torn = seed, tick, nil }

// StopWhen sets a condition that is checked before each tick and after the last. A run ends without error once it holds.
func (s *Simulation) StopWhen(condition func() bool) { s.until = condition }

// Stopped reports whether the last run ended on the stop condition or on [Context.Stop].
func (s *Simulation) Stopped() bool { return s.stopped }

// Observe adds a function that is called after each tick, when the state is whole and may be saved. An error from it ends
// the run, which can carry on later.
func (s *Simulation) Observe(f func() error) { s.observers = append(s.observers, f) }

// Key returns a key for random draws in setting a model up. It depends on the seed and the name alone.
func (s *Simulation) Key(name string) rng.Key {
	return rng.NewKey(s.seed, 0, turn.NameID("start "+strconv.Quote(name)))
}

// Populate adds n agents to p, and makes p part of the simulation. Each starts as the zero A, and init sets up the i-th
// with a stream that depends on the seed, the population's name and the agent's id alone. If one cannot be added, none is.
func Populate[A any](s *Simulation, p *agents.Population[A], n int, init func(i int, a *A, r *rng.Stream)) error {
	switch {
	case p == nil:
		return errNoPopulation
	case init == nil:
		return errNoFunction
	}
	member, err := s.state.enrol(p)
	if err != nil {
		return err
	}
	key := s.Key(populationPrefix + member.Name)
	var stream rng.Stream
	return p.Append(n, func(i int, a *A) {
		stream = key.Stream(p.NextID())
		init(i, a, &stream)
	})
}
