package layer

import (
	"iter"
	"reflect"
	"slices"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

// Agents returns a step that calls act, which may be any Go, for one agent of p after another. Each sees all that those
// before it did. The model is handed to every turn: it is the place for spaces and properties, and
// a checkpoint holds all that it leads to.
//
// When a turn ends, p's space follows what the agent did to itself, and then the turn's insertions and removals apply.
// A removed agent does not act again, and a new one does not act in this step. If act panics, or the space refuses the
// agent's new values, the agent gets its old ones back and the step fails.
func Agents[A comparable, M any](p *agents.Population[A], model M, act func(a *A, t *Turn[A, M])) *Step {
	switch {
	case p == nil:
		return failed("agents", errNoPopulation)
	case act == nil:
		return failed("agents", errNoFunction)
	}
	b := &agentBody[A, M]{act: act, turn: Turn[A, M]{Model: model, Queue: new(deferred.Queue), population: p, store: store.Of[A](p)}}
	b.exact = !slices.ContainsFunc(b.turn.store.Leaves(), func(l layout.Leaf) bool { return l.Type.Kind() >= reflect.Float32 })
	return &Step{kind: "agents", over: p, body: b, schedule: &b.turn.schedule, value: reach.Variable(reflect.ValueOf(&b.turn.Model))}
}

// Turn is what an agent function sees of the run, for the length of the call.
type Turn[A, M any] struct {
	Context
	// Model is the value given to [Agents]: the model's spaces and properties.
	Model M
	// Queue takes insertions and removals for other populations, which apply when the turn ends.
	Queue *deferred.Queue

	population *agents.Population[A]
	store      *store.Population[A]
	schedule   schedule
	index      int
	id         uint64
	dead       bool
}

// ID returns the agent's id.
func (t *Turn[A, M]) ID() uint64 { return t.id }

// Population returns the agent's population, in which to look others up and change them.
func (t *Turn[A, M]) Population() *agents.Population[A] { return t.population }

// Die removes the agent when its turn ends, ahead of the turn's other actions.
func (t *Turn[A, M]) Die() { t.dead = true }

// Insert adds a to the population when the turn ends, and returns the id that it will have.
func (t *Turn[A, M]) Insert(a A) uint64 { return deferred.Insert(t.Queue, t.population, a) }

// Remove removes an agent of the population when the turn ends.
func (t *Turn[A, M]) Remove(id uint64) { deferred.Remove(t.Queue, t.population, id) }

// Place returns the turn's place in the schedule, from 0, and the number of turns that were scheduled.
func (t *Turn[A, M]) Place() (turn, turns int) { return t.index, t.schedule.turns }

// Waiting yields the ids of the agents still to act in this step, in order.
func (t *Turn[A, M]) Waiting() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for turn := t.index + 1; turn < t.schedule.turns; turn++ {
			if id := t.population.ID(t.schedule.row(turn)); id != 0 && !yield(id) {
				return
			}
		}
	}
}

type agentBody[A comparable, M any] struct {
	act    func(a *A, t *Turn[A, M])
	turn   Turn[A, M]
	lineup lineup
	before A    // The acting agent, as its turn began.
	exact  bool // Equal agents have equal bits, which -0 denies to floats.
}

func (*agentBody[A, M]) path() string { return "go" }

func (b *agentBody[A, M]) run(c *Context) (err error) {
	t, p := &b.turn, b.turn.store
	if err := t.schedule.plan(c, &p.Table); err != nil {
		return err
	}
	if err := p.Sync(); err != nil { // The order's function may have had the columns.
		return err
	}
	p.LeaseRecords()
	t.Context, t.id = *c, 0
	defer func() {
		if value := recover(); value != nil {
			err = b.undo(parallel.NewPanicError(value))
		}
		t.Queue.Clear()
		t.Context, t.id = Context{}, 0
		if refused := p.Release(nil); err == nil {
			err = refused
		}
	}()
	return b.takeTurns()
}

func (b *agentBody[A, M]) takeTurns() error {
	t, p, l := &b.turn, b.turn.store, &b.lineup
	l.key, l.queue = t.scope.Key(), t.Queue
	for first := 0; first < t.schedule.turns; first += rng.BatchSize {
		if err := t.sim.grace.Err(); err != nil {
			return err
		}
		rows := l.call(&t.schedule, first, p.IDs())
		p.Prefetch(rows)
		for i, row := range rows {
			id := p.IDs()[row]
			if id == 0 {
				continue
			}
			a := p.Record(int(row))
			b.before, t.index, t.id, t.dead = *a, first+i, id, false
			if l.primed {
				l.streams.Start(&t.Stream, i)
			} else {
				t.Reset(l.key, id)
			}
			b.act(a, t)
			if t.dead {
				p.RemoveRow(int(row))
			} else if !b.exact || *a != b.before {
				if err := p.Commit(int(row), a, &b.before); err != nil {
					return err
				}
			}
			if l.queued() {
				if err := t.Queue.Apply(); err != nil {
					return &step.AgentError{ID: id, Cause: err}
				}
			}
		}
		l.review(&t.Stream)
	}
	return nil
}

// undo gives the agent whose turn panicked its old values.
func (b *agentBody[A, M]) undo(cause *parallel.PanicError) error {
	t := &b.turn
	if t.id == 0 {
		return cause
	}
	*t.store.Record(t.schedule.row(t.index)) = b.before
	return &step.AgentError{ID: t.id, Cause: cause}
}
