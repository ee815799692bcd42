package layer

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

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
	name          string
	id            uint64
	tag           uint16 // Of its population.
	writes, reads []*phases
	elapsed       Elapsed
	sealing       Elapsed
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
	passes uint64
}

// add appends a layer, or changes nothing that runs.
func (p *plan) add(state *registry, name string, steps []*Step) (*stage, error) {
	if slices.ContainsFunc(p.stages, func(l *stage) bool { return l.name == name }) {
		return nil, fmt.Errorf("two layers are named %q: names key the random draws, so each needs its own", name)
	}
	l := &stage{name: name}
	for i, s := range steps {
		if s == nil || s.body == nil && s.err == nil {
			return nil, fmt.Errorf("layer %q: step %d was not made by this package", name, i+1)
		}
		e := &entry{Step: s, name: s.name}
		label := s.kind
		if s.over != nil {
			member := state.enrol(s.over)
			e.tag, label = member.tag, member.Name+"."+label
		}
		if e.name == "" {
			e.name = unique(label, l.has)
		}
		e.id = turn.NameID(strconv.Quote(name) + e.name)
		err := s.err
		if err == nil && l.has(e.name) {
			err = errors.New("the layer has two steps of this name")
		}
		if err == nil {
			err = p.link(e, name+"/"+e.name)
		}
		if err != nil {
			return nil, fmt.Errorf("layer %q, step %q: %w", name, e.name, err)
		}
		l.entries = append(l.entries, e)
	}
	p.stages = append(p.stages, l)
	return l, nil
}

func (l *stage) has(name string) bool {
	return slices.ContainsFunc(l.entries, func(e *entry) bool { return e.name == name })
}

// unique numbers a name that is taken.
func unique(name string, taken func(string) bool) string {
	numbered := name
	for n := 2; taken(numbered); n++ {
		numbered = name + "#" + strconv.Itoa(n)
	}
	return numbered
}

func (p *plan) link(e *entry, path string) error {
	for _, link := range e.links {
		if slices.Contains(e.links, step.Link{List: link.List, Writes: !link.Writes}) {
			return fmt.Errorf("%w: split it in two", step.ErrBothEnds)
		}
		list := p.lists[link.List]
		if list == nil {
			if list = (&phases{list: link.List}); p.lists == nil {
				p.lists = map[step.List]*phases{}
			}
			p.lists[link.List] = list
		}
		switch {
		case !link.Writes:
			if e.reads = append(e.reads, list); list.writer != "" && list.reader == "" {
				list.reader = path
			}
		case list.reader != "":
			return fmt.Errorf("%w: %s writes it and %s reads it: use a second list", ErrPhases, list.writer, list.reader)
		default:
			if e.writes = append(e.writes, list); list.writer == "" {
				list.writer = path
			}
		}
	}
	return nil
}

// runPhases readies the lists that the entry writes and reads.
func (e *entry) runPhases(pass uint64, s *step.Scope, timed bool) error {
	if timed && len(e.reads) > 0 {
		defer e.sealing.since(time.Now())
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
