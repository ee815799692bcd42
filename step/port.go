package step

import (
	"io"

	"github.com/shoal/shoal/parallel"
)

// Port is a field through which a rule reaches past its own agent: an end of a message list, a total, a queue of births.
// The engine finds a rule's ports however they are nested, also in private fields and behind pointers.
type Port interface {
	// Link tells what the port is attached to, or fails with [ErrUnwired].
	Link() (Link, error)
	// Begin readies the port for a step over the agents of s.
	Begin(s *Scope) error
	// End publishes what the agents wrote, in row order. If it fails, it has changed nothing. It is not called after
	// a failed step, and Begin may follow Begin.
	End(s *Scope) error
	// Undo takes back what End published, because a later port of the same step has failed.
	Undo(s *Scope)
}

// Link is a port's attachment to a list. It is zero for a port that has no list.
type Link struct {
	List   List
	Writes bool
}

// List is a two-phase message list whose phases the engine runs. Implementations are pointers.
type List interface {
	State
	// Clear empties the list for a new tick's writers.
	Clear()
	// Seal finalizes the list for readers, with the workers of s. A second call does nothing.
	Seal(s *Scope) error
}

// State is something that a checkpoint holds. Its bytes are little-endian and the same on every platform.
type State interface {
	SaveState(w io.Writer) error
	// LoadState reads exactly what SaveState wrote. It takes memory only as bytes arrive, whatever sizes they claim.
	LoadState(r io.Reader) error
}

// Scope is one step's execution over one population.
type Scope struct {
	Run
	Population uint16         // Tells the populations of a simulation apart.
	IDs        []uint64       // The agents' ids, by row.
	Pool       *parallel.Pool // The workers; nil for none but the caller.
}
