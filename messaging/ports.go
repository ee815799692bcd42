package messaging

import (
	"fmt"

	"github.com/shoal/shoal/step"
)

// A public port has only what a rule calls. The engine's side of it, a [step.Port], is its private field.

// portList is a pointer to a list, as its ports see it.
type portList interface {
	comparable
	// public returns the list as its user knows it, so that the engine sees one list whichever way it meets it. It is nil
	// for the zero value, or a copy, of a list that needs its constructor.
	public() step.List
	beginReading(s *step.Scope) error
}

// link is the Link of a port.
func link[L portList](list L, writes bool) (step.Link, error) {
	var none L
	switch {
	case list == none:
		return step.Link{}, fmt.Errorf("%w: set it from a list's In or Out method", step.ErrUnwired)
	case list.public() == nil:
		return step.Link{}, fmt.Errorf("%w: %w", step.ErrUnwired, errNotMade)
	}
	return step.Link{List: list.public(), Writes: writes}, nil
}

// reader is the engine's side of every port that reads.
type reader[L portList] struct{ list L }

func (r *reader[L]) Link() (step.Link, error) { return link(r.list, false) }

func (r *reader[L]) Begin(s *step.Scope) error { return r.list.beginReading(s) }

func (r *reader[L]) End(*step.Scope) error { return nil }

func (r *reader[L]) Undo(*step.Scope) {}
