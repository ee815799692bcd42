package layer

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/snapshot"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// ErrUnsavable reports a model with state that a checkpoint cannot hold.
var ErrUnsavable = snapshot.ErrUnsavable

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

const (
	populationPrefix = "agents/"
	portPrefix       = "port/"
	registeredPrefix = "model/"
	fieldsName       = "fields"
	callsName        = "calls"
	tablesName       = "tables"
)

// Include lists populations that no step runs over, nor [Populate] has filled, as part of the simulation.
func (s *Simulation) Include(populations ...agents.Store) {
	for _, p := range populations {
		if isNil(p) {
			s.fail(errNoPopulation)
			return
		}
		_, err := s.state.enrol(p)
		s.fail(err)
	}
}

// Register adds state that no rule and no agent step's model value leads to, such as a variable that only a closure
// holds. [Value] and [Slice] make state of plain data.
func (s *Simulation) Register(name string, state step.State) {
	v, isVariable := state.(variable)
	switch full := registeredPrefix + name; {
	case isNil(state), isVariable && v.region().At == nil && v.region().N > 0:
		s.fail(fmt.Errorf("state %q is nil", name))
	case s.state.names.has(full):
		s.fail(fmt.Errorf("state %q is registered twice", name))
	case isVariable && !isNumbers(v.region().Type):
		if s.state.values == nil {
			s.state.values = map[string]variable{}
		}
		s.state.values[s.state.names.take(full)] = v
		s.state.graph.Add(snapshot.Named{Name: full, Region: v.region()})
	default:
		s.state.hold(full, state)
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

// State lists all that the next tick depends on besides seed and tick. Loading it, in order, into a simulation that was
// built in the same way, and calling [Simulation.Resume], carries on with the same bits.
//
// The first is "fields", which holds all that the rules and the model values lead to. The others follow in order of
// name: "calls", "tables", and names that start with "agents/", "list/", "model/", "order/" or "port/".
func (s *Simulation) State() []NamedState {
	s.start()
	if s.torn == nil {
		s.state.followColumns(s.state.tables)
	}
	return slices.Insert(s.parts(), 0, NamedState{fieldsName, s.state.graph.State(s.regions())})
}

// parts lists the states that save themselves, in order of name.
func (s *Simulation) parts() []NamedState {
	all := append(slices.Clone(s.state.parts), NamedState{callsName, &s.calls}, NamedState{tablesName, (*columnTables)(&s.state)})
	for _, m := range s.state.members {
		all = append(all, NamedState{populationPrefix + m.Name, m.Store})
	}
	slices.SortFunc(all, func(a, b NamedState) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// regions tells the graph which memory is saved elsewhere.
func (s *Simulation) regions() (all []snapshot.Named) {
	r := &s.state
	add := func(name string, state step.State) {
		if v, ok := state.(variable); ok {
			all = append(all, snapshot.Named{Name: name, Region: v.region()})
		} else if state != nil && isPointer(state) {
			all = append(all, snapshot.Named{Name: name, Region: reach.RegionOf(reflect.ValueOf(state))})
		}
	}
	add("simulation", s)
	for _, m := range r.members {
		add(populationPrefix+m.Name, m.Store)
		add("space/"+m.Name, store.AnyOf(m.Store).Space())
	}
	for _, p := range r.parts {
		add(p.Name, p.State)
	}
	return all
}

// start notes the model as it was built, before a run changes it. What cannot be saved matters only to one who saves.
func (s *Simulation) start() {
	if !s.state.graph.IsStarted() {
		_ = s.state.graph.Start(s.regions())
	}
	if !s.state.isStarted {
		s.state.isStarted, s.twins = true, findTwins(&s.state)
		s.state.recogniseColumns()
	}
}

// CanSave fails if a checkpoint could not hold the simulation's state. Where the model is the cause, the error wraps
// [ErrUnsavable] and names the field. [Simulation.RunSaving] calls it before the first tick.
func (s *Simulation) CanSave() error {
	if err := s.checkSavable(); err != nil {
		return err
	}
	defer s.beginSaving()()
	for _, state := range s.State() {
		if err := state.save(io.Discard); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulation) checkSavable() error {
	if err := s.Err(); err != nil {
		return err
	}
	if err := s.Whole(); err != nil {
		return err
	}
	s.start()
	return s.twins.check(&s.state.graph)
}

func (n NamedState) save(w io.Writer) error {
	err := n.State.SaveState(w)
	if err != nil && n.Name != fieldsName {
		return fmt.Errorf("saving %s: %w", n.Name, err)
	}
	return err
}
