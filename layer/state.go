package layer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/step"
)

// NamedState is one part of a simulation's state.
type NamedState struct {
	Name  string
	State step.State
}

// NamedPopulation is a population with its name in a simulation. That is its own name, numbered as in "boid#2" if taken.
type NamedPopulation struct {
	Name  string
	Store agents.Store
}

type member struct {
	NamedPopulation
	tag uint16
}

// registry lists what a simulation is made of.
type registry struct {
	members []member
	others  []NamedState
}

// enrol returns a population's entry, which it makes at first sight. The tag comes from the name and not from the order
// of arrival, so that a new step changes no other's ties and shuffles.
func (r *registry) enrol(p agents.Store) member {
	if i := slices.IndexFunc(r.members, func(m member) bool { return m.Store == p }); i >= 0 {
		return r.members[i]
	}
	name := unique(p.Name(), func(name string) bool {
		return slices.ContainsFunc(r.members, func(m member) bool { return m.Name == name })
	})
	m := member{NamedPopulation{name, p}, uint16(turn.NameID(name))}
	for slices.ContainsFunc(r.members, func(other member) bool { return other.tag == m.tag }) {
		m.tag++
	}
	r.members = append(r.members, m)
	return m
}

// hold lists s under name, unless it is listed already.
func (r *registry) hold(name string, s step.State) {
	same := func(other NamedState) bool { return reflect.TypeOf(s).Kind() == reflect.Pointer && other.State == s }
	if !slices.ContainsFunc(r.others, same) {
		r.others = append(r.others, NamedState{unique(name, r.has), s})
	}
}

func (r *registry) has(name string) bool {
	return slices.ContainsFunc(r.others, func(s NamedState) bool { return s.Name == name })
}

// holdLayer lists all that a layer's steps reach.
func (r *registry) holdLayer(l *stage) {
	for _, e := range l.entries {
		path := l.name + "/" + e.name
		for _, link := range e.links {
			r.hold("list/"+path, link.List)
		}
		for _, p := range e.ports {
			if births, ok := p.Port.(interface{ Population() agents.Store }); ok {
				r.enrol(births.Population())
			}
			if s, ok := p.Port.(step.State); ok {
				r.hold("port/"+path+"/"+p.Name, s)
			}
		}
		if e.schedule != nil {
			r.hold("order/"+path, e.schedule)
		}
	}
}

func (r *registry) sync() error {
	for i := range r.members {
		if err := r.members[i].Store.Sync(); err != nil {
			return err
		}
	}
	return nil
}

// Include lists populations that no step runs over, nor [Populate] has filled, as part of the simulation.
func (s *Simulation) Include(populations ...agents.Store) {
	for _, p := range populations {
		if isNil(p) {
			s.fail(errNoPopulation)
			return
		}
		s.state.enrol(p)
	}
}

// Register lists more state under a name of its own: whatever steps change that is not a population, its space, a
// declared list or a port. [Value] and [Slice] make state of plain data.
func (s *Simulation) Register(name string, state step.State) {
	switch {
	case isNil(state):
		s.fail(fmt.Errorf("state %q is nil", name))
	case s.state.has("model/" + name):
		s.fail(fmt.Errorf("state %q is registered twice", name))
	default:
		s.state.hold("model/"+name, state)
	}
}

// Populations lists the simulation's populations, in the order in which it met them.
func (s *Simulation) Populations() []NamedPopulation {
	all := make([]NamedPopulation, len(s.state.members))
	for i, m := range s.state.members {
		all[i] = m.NamedPopulation
	}
	return all
}

// State lists, in order of name, all that the next tick depends on besides seed and tick. Loading it into a simulation
// that was built in the same way, and calling [Simulation.Resume], carries on with the same bits.
//
// Names start with "agents/", "list/", "port/", "order/" or "model/".
func (s *Simulation) State() []NamedState {
	all := slices.Clone(s.state.others)
	for _, m := range s.state.members {
		all = append(all, NamedState{"agents/" + m.Name, m.Store})
	}
	slices.SortFunc(all, func(a, b NamedState) int { return strings.Compare(a.Name, b.Name) })
	return all
}
