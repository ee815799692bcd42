package layer

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/shoal/shoal/internal/inuse"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

// ErrPhases reports a list that one tick would write, read, and write again.
var ErrPhases = errors.New("a list is written again after it was read")

// stage is a layer as planned.
type stage struct {
	name    string
	entries []*entry
	elapsed Elapsed
}

// entry is a step at its place in a layer.
type entry struct {
	*Step
	name, path    string       // The path starts with the layer's name.
	table         *store.Table // Of its population.
	id            uint64
	tag           uint16 // Of its population.
	writes, reads []*phases
	tables        []*ruleTable
	elapsed       Elapsed
	finalizing    Elapsed
}

// phases follows one list through a tick.
type phases struct {
	list           step.List
	writer, reader string // While planning: its first writer, and the first reader after that.
	cleared        uint64 // While running: the pass in which it was last cleared.
}

// plan is the layers of a tick.
type plan struct {
	stages []*stage
	lists  map[step.List]*phases
	order  []step.List // The same lists.
	names  names
	totals totals
	passes uint64
}

// add appends a layer. After an error the plan must not run.
func (p *plan) add(state *registry, name string, steps []*Step) (*stage, error) {
	if p.names.has(name) {
		return nil, fmt.Errorf("two layers are named %q: names key the random draws, so each needs its own", name)
	}
	l := &stage{name: p.names.take(name)}
	var taken names
	for i, s := range steps {
		if s == nil || s.body == nil && s.err == nil {
			return nil, fmt.Errorf("layer %q: step %d was not made by this package", name, i+1)
		}
		e := &entry{Step: s, name: s.name}
		if err := p.enter(e, state, name, &taken); err != nil {
			return nil, fmt.Errorf("layer %q, step %q: %w", name, e.name, err)
		}
		l.entries = append(l.entries, e)
	}
	p.stages = append(p.stages, l)
	return l, nil
}

// enter names a step, and ties it to its population, its lists and its totals.
func (p *plan) enter(e *entry, state *registry, layer string, taken *names) error {
	label := e.kind
	if e.over != nil {
		member, err := state.enrol(e.over)
		if err != nil {
			return err
		}
		e.table, e.tag, label = member.table, member.tag, member.Name+"."+label
	}
	if taken.has(e.name) {
		return errors.New("the layer has two steps of this name")
	}
	e.name = taken.take(cmp.Or(e.name, label))
	e.path, e.id = layer+"/"+e.name, turn.NameID(strconv.Quote(layer)+e.name)
	if e.err != nil {
		return e.err
	}
	if e.kind == "rule" {
		e.tables = findTables(e.path, e.value)
	}
	if err := p.link(e); err != nil {
		return err
	}
	return p.totals.claim(e)
}

func (p *plan) link(e *entry) error {
	for _, link := range e.links {
		if slices.Contains(e.links, step.Link{List: link.List, Writes: !link.Writes}) {
			return fmt.Errorf("%w: split it in two", step.ErrBothEnds)
		}
		list := p.lists[link.List]
		if list == nil {
			if list = (&phases{list: link.List}); p.lists == nil {
				p.lists = map[step.List]*phases{}
			}
			p.lists[link.List], p.order = list, append(p.order, link.List)
		}
		switch {
		case !link.Writes:
			if e.reads = append(e.reads, list); list.writer != "" && list.reader == "" {
				list.reader = e.path
			}
		case list.reader != "":
			return fmt.Errorf("%w: %s writes it and %s reads it: use a second list", ErrPhases, list.writer, list.reader)
		default:
			if e.writes = append(e.writes, list); list.writer == "" {
				list.writer = e.path
			}
		}
	}
	return nil
}

var errListInUse = errors.New("another simulation is running a tick with one of this one's lists: give each its own")

// acquireLists keeps other simulations from the plan's lists, until releaseLists.
func (p *plan) acquireLists() error {
	for i, list := range p.order {
		if !inuse.Acquire(list) {
			p.releaseLists(i)
			return errListInUse
		}
	}
	return nil
}

func (p *plan) releaseLists(n int) {
	for _, list := range p.order[:n] {
		inuse.Release(list)
	}
}

// runPhases readies the lists that the entry writes and reads.
func (e *entry) runPhases(pass uint64, s *step.Scope, timed bool) error {
	if timed && len(e.reads) > 0 {
		defer e.finalizing.since(time.Now())
	}
	for _, w := range e.writes {
		if w.cleared != pass {
			w.cleared = pass
			w.list.Clear()
		}
	}
	for _, r := range e.reads {
		if err := r.list.Seal(s); err != nil {
			return err
		}
	}
	return nil
}

// isNil also sees a nil pointer inside an interface.
func isNil(s step.State) bool {
	v := reflect.ValueOf(s)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
