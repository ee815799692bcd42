package deferred

import (
	"slices"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/step"
)

// Births is the field through which a rule adds agents to a population, its own included. They are added at the end of the
// step, in the order of their parents' rows, so workers cannot change their ids.
type Births[B any] struct {
	into  *agents.Population[B]
	given step.Column[bool]
	young step.Column[B]
}

// Into returns a port for births into p.
func Into[B any](p *agents.Population[B]) Births[B] { return Births[B]{into: p} }

// Population returns the population that the births go into.
func (q *Births[B]) Population() agents.Store { return q.into }

// Link implements [step.Port]. Births have no list.
func (q *Births[B]) Link() (step.Link, error) {
	if q.into == nil {
		return step.Link{}, step.ErrUnwired
	}
	return step.Link{}, nil
}

// Begin implements [step.Port].
func (q *Births[B]) Begin(s *step.Scope) error {
	n := len(s.IDs)
	q.given, q.young = slices.Grow(q.given[:0], n)[:n], slices.Grow(q.young[:0], n)[:n]
	clear(q.given)
	return nil
}

// End implements [step.Port].
func (q *Births[B]) End(*step.Scope) error {
	born := q.young[:0]
	for row := layout.NextFlagged(q.given, 0); row < len(q.given); row = layout.NextFlagged(q.given, row+1) {
		born = append(born, q.young[row])
	}
	return q.into.AdmitAll(born)
}
