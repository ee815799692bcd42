package layer

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/snapshot"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

const maxPopulations = math.MaxUint16 + 1 // Each has a tag of 16 bits.

type member struct {
	NamedPopulation
	table *store.Table
	tag   uint16
}

// registry lists what a simulation is made of.
type registry struct {
	members []*member
	byStore map[agents.Store]*member
	tags    map[uint16]bool
	tracked []agents.Store // The members that had a space when the tick began.

	parts  []NamedState       // All that saves itself, less the populations.
	places map[step.State]int // Of the parts that are pointers.
	names  names
	tables []*ruleTable

	values    map[string]variable // The registered values that are roots of the graph.
	graph     snapshot.Graph
	isStarted bool
}

// names hands out names, and numbers those that are taken. Its zero value is empty.
type names map[string]int // The last number given.

func (n *names) take(name string) string {
	if *n == nil {
		*n = names{}
	}
	numbered := name
	for n.has(numbered) {
		(*n)[name]++
		numbered = name + "#" + strconv.Itoa((*n)[name])
	}
	(*n)[numbered] = 1
	return numbered
}

func (n *names) has(name string) bool { return (*n)[name] > 0 }

// enrol returns a population's entry, which it makes at first sight. The tag comes from the name and not from the order
// of arrival, so that a new step changes no other's ties and shuffles.
func (r *registry) enrol(p agents.Store) (*member, error) {
	if m := r.byStore[p]; m != nil {
		return m, nil
	}
	if len(r.members) == maxPopulations {
		return nil, fmt.Errorf("a simulation has at most %d populations", maxPopulations)
	}
	if r.byStore == nil {
		r.byStore, r.tags = map[agents.Store]*member{}, map[uint16]bool{}
	}
	name := r.names.take(populationPrefix + p.Name())[len(populationPrefix):]
	m := &member{NamedPopulation{name, p}, store.TableOf(p), uint16(turn.NameID(name))}
	for r.tags[m.tag] {
		m.tag++
	}
	r.members, r.byStore[p], r.tags[m.tag] = append(r.members, m), m, true
	return m, nil
}

func isPointer(s step.State) bool { return reflect.TypeOf(s).Kind() == reflect.Pointer }

// hold lists s under name, unless it is listed already.
func (r *registry) hold(name string, s step.State) {
	if isPointer(s) {
		if _, held := r.places[s]; held {
			return
		}
		if r.places == nil {
			r.places = map[step.State]int{}
		}
		r.places[s] = len(r.parts)
	}
	r.parts = append(r.parts, NamedState{r.names.take(name), s})
}

// holdLayer lists all that a layer's steps reach.
func (r *registry) holdLayer(l *stage) error {
	for _, e := range l.entries {
		for _, link := range e.links {
			r.hold("list/"+e.path, link.List)
		}
		for _, p := range e.ports {
			if births, ok := p.Port.(interface{ Population() agents.Store }); ok {
				if _, err := r.enrol(births.Population()); err != nil {
					return err
				}
			}
			s, ok := p.Port.(step.State)
			if !ok {
				continue
			}
			if i, held := r.places[s]; held && p.Direct { // It was named after a step that only shares it.
				r.parts[i].Name = r.names.take(portPrefix + e.path + "/" + p.Name)
			}
			r.hold(portPrefix+e.path+"/"+p.Name, s)
		}
		if e.schedule != nil {
			r.hold("order/"+e.path, e.schedule)
		}
		r.tables = append(r.tables, e.tables...)
		for _, t := range e.tables {
			t.recognise(r)
		}
		if !e.value.IsEmpty() && e.value.Type.Kind() != reflect.Func { // A func is a closure, and out of reach.
			r.graph.Add(snapshot.Named{Name: e.path, Region: e.value})
		}
	}
	return nil
}

// findTracked notes which populations have a space, so that a step's cost does not follow the number of the others.
func (r *registry) findTracked() {
	r.tracked = r.tracked[:0]
	for _, m := range r.members {
		if m.table.HasSpace() {
			r.tracked = append(r.tracked, m.Store)
		}
	}
}

// sync shows each space what was written to its population's columns.
func (r *registry) sync() error {
	for _, p := range r.tracked {
		if err := p.Sync(); err != nil {
			return err
		}
	}
	return nil
}
