package layer

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/step"
)

// ErrSharedTotal reports a total that two steps hold. Each would start it afresh, so only the last would count.
var ErrSharedTotal = errors.New("a total belongs to one step")

// total is the engine's side of a port that keeps a result.
type total interface {
	step.Port
	IsFilled() bool
	StandIn(v int32)
}

// claim is a step's hold on a total.
type claim struct {
	executor.NamedPort
	by *entry
}

func (c claim) String() string { return fmt.Sprintf("field %s of step %q", c.Name, c.by.path) }

// totals gives each total to one step. That is the step whose rule holds it in its own fields, and the rules that only
// share a struct with it may read it.
type totals struct {
	owners   map[total]claim
	order    []total
	disputes [][2]claim // Between two that only share a total, until a step that holds it comes.
}

func (t *totals) claim(e *entry) error {
	for _, p := range e.ports {
		port, ok := p.Port.(total)
		if !ok {
			continue
		}
		if t.owners == nil {
			t.owners = map[total]claim{}
		}
		ours := claim{p, e}
		switch theirs, taken := t.owners[port]; {
		case !taken:
			t.owners[port], t.order = ours, append(t.order, port)
		case theirs.Direct && ours.Direct, theirs.by.Step == e.Step:
			return errShared(theirs, ours)
		case ours.Direct:
			t.owners[port] = ours
			theirs.by.disown(port)
		default:
			if e.disown(port); !theirs.Direct {
				t.disputes = append(t.disputes, [2]claim{theirs, ours})
			}
		}
	}
	return nil
}

// yield takes from a step that runs once the totals that it only shares with another.
func (t *totals) yield(s *Step) {
	for _, p := range s.ports {
		if port, ok := p.Port.(total); ok && !p.Direct && t.owners[port].Direct {
			s.disown(port)
		}
	}
}

func (t *totals) err() error {
	for _, d := range t.disputes {
		if port, _ := d[0].Port.(total); !t.owners[port].Direct {
			return errShared(d[0], d[1])
		}
	}
	return nil
}

func errShared(a, b claim) error {
	return fmt.Errorf("%w, but %s is also %s: give each step a rule value, and a total, of its own", ErrSharedTotal, a, b)
}

// WithUnfilledTotals tells a total of zero from one that no step has filled yet. If there is any such total, it calls read
// while each reads as a different multiple of standIn, and returns true. A metric that changes with standIn therefore has
// no value yet.
func (s *Simulation) WithUnfilledTotals(standIn int32, read func()) bool {
	unfilled := s.plan.totals.standIn(standIn)
	if unfilled {
		defer s.plan.totals.standIn(0)
		read()
	}
	return unfilled
}

func (t *totals) standIn(v int32) (unfilled bool) {
	for i, port := range t.order {
		if !port.IsFilled() {
			port.StandIn(v * int32(i+1))
			unfilled = true
		}
	}
	return unfilled
}
