package layer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shoal/shoal/step"
)

// Restore loads a checkpoint of the named model into a simulation that was built as the saved one was. The run then
// carries on with the same bits, on any CPU and number of workers.
//
// A checkpoint with other states, or whose agents have other fields, changes nothing. If a state refuses its bytes, as a
// table of another length does, the simulation is left with [ErrTorn]. A field of a rule or of a model value that the
// checkpoint lacks keeps the value that it was built with.
func (s *Simulation) Restore(c *Checkpoint, model string) error {
	if s.running {
		return errRunning
	}
	if err := errors.Join(s.Err(), c.Check(model)); err != nil {
		return err
	}
	places, err := s.placesFor(c)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrCheckpoint, err)
	}
	if c.Tick != s.tick {
		s.calls.forget()
	}
	for i, place := range places {
		r := c.states[i].reader()
		err := place.LoadState(r)
		if err == nil && !exhausted(r) {
			err = errors.New("it is longer than the model's")
		}
		if errors.Is(err, ErrUnsavable) {
			return err
		} else if err != nil {
			s.torn = fmt.Errorf("%w: its state %s: %w", ErrCheckpoint, c.header.States[i].Name, err)
			return s.torn
		}
	}
	s.Resume(c.Seed, c.Tick)
	s.stopped, s.twins = c.header.Stopped, findTwins(&s.state)
	return nil
}

// placesFor returns the state that takes each of the checkpoint's.
func (s *Simulation) placesFor(c *Checkpoint) ([]step.State, error) {
	states := s.State()
	layouts, free := layoutsOf(states), make(map[string]int, len(states))
	for i, state := range states {
		free[state.Name] = i
	}
	places := make([]step.State, len(c.header.States))
	var homeless error
	for i, saved := range c.header.States {
		ours, found := free[saved.Name]
		if !found && c.version == 1 {
			ours, found = renamedPort(saved.Name, states, free)
		}
		switch value := s.state.values[saved.Name]; {
		case found && layouts[ours].Fields != saved.Fields:
			return nil, fmt.Errorf("its %s have the fields (%.500s), and the model's have (%s)", saved.Name, saved.Fields, layouts[ours].Fields)
		case found:
			places[i] = states[ours].State
			delete(free, states[ours].Name)
		case value != nil:
			places[i] = value
		case homeless == nil:
			homeless = fmt.Errorf("the model has no place for its state %.100s", saved.Name)
		}
	}
	for _, state := range states {
		// Version 1 held less, and what it lacks keeps the constructor's value.
		if _, lacking := free[state.Name]; lacking && (c.version > 1 || strings.HasPrefix(state.Name, populationPrefix)) {
			return nil, fmt.Errorf("it lacks the model's state %s", state.Name)
		}
	}
	return places, homeless
}

// renamedPort finds a total that version 1 named after the struct that embeds it.
func renamedPort(name string, states []NamedState, free map[string]int) (int, bool) {
	for i, state := range states {
		if _, ok := free[state.Name]; ok && strings.HasPrefix(name, portPrefix) && strings.HasPrefix(state.Name, name+".") {
			return i, true
		}
	}
	return 0, false
}
