package deferred

import (
	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// Births is the field through which a rule adds agents to a population, its own included. They are added at the end of the
// step, in the order of their parents' rows, so workers cannot change their ids.
type Births[B any] struct{ port birthPort[B] }

// Into returns a port for births into p.
func Into[B any](p *agents.Population[B]) Births[B] { return Births[B]{birthPort[B]{into: p}} }

// birthPort is the engine's side of [Births].
type birthPort[B any] struct {
	into  *agents.Population[B]
	given step.Column[bool] `slot:"given"`
	young step.Column[B]    `slot:"young"`
	born  int               // How many the last End added.
}

// Population tells the simulation which population the births go into.
func (q *birthPort[B]) Population() agents.Store { return q.into }

// Link implements [step.Port]. Births have no list.
func (q *birthPort[B]) Link() (step.Link, error) {
	if q.into == nil {
		return step.Link{}, step.ErrUnwired
	}
	return step.Link{}, nil
}

// Begin implements [step.Port].
func (q *birthPort[B]) Begin(s *step.Scope) error {
	q.given, q.young = memory.Resize(q.given, len(s.IDs)), memory.Resize(q.young, len(s.IDs))
	clear(q.given)
	return nil
}

// End implements [step.Port].
func (q *birthPort[B]) End(*step.Scope) error {
	born := q.young[:0]
	for row := layout.NextFlagged(q.given, 0); row < len(q.given); row = layout.NextFlagged(q.given, row+1) {
		born = append(born, q.young[row])
	}
	q.given, q.young, q.born = q.given[:0], q.young[:0], len(born)
	return store.Of[B](q.into).AddBorn(born)
}

// Undo implements [step.Port].
func (q *birthPort[B]) Undo(*step.Scope) { store.Of[B](q.into).RemoveBorn(q.born) }
