package layer

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// Step is one thing that a simulation does in a tick. Its methods set it up and return it, so that calls chain.
// A mistake in a step is reported by [Simulation.Err] and [Simulation.Run].
type Step struct {
	_ struct{} `shoal:"-"` // No part of a model that holds it.

	body  body
	kind  string
	over  agents.Store // Nil for a model step.
	err   error
	added bool

	name     string
	every    uint64
	links    []step.Link
	ports    []executor.NamedPort
	value    reach.Region // Its rule, or its model value.
	schedule *schedule    // Nil but for an agent step.
}

// body is what differs between the kinds of step.
type body interface {
	run(c *Context) error
	path() string
}

func failed(kind string, err error) *Step { return &Step{kind: kind, err: err} }

var (
	errNoPopulation = errors.New("population is nil")
	errNoFunction   = errors.New("function is nil")
)

// Named names the step, uniquely within its layer. The name keys the step's random draws. The default tells population
// and kind, as in "boid.rule", and a second such step of a layer is "boid.rule#2". Call it before [Simulation.Add].
func (s *Step) Named(name string) *Step {
	s.failIfAdded()
	s.name = name
	return s
}

// Every runs the step only on ticks 0, n, 2n and so on.
func (s *Step) Every(n int) *Step {
	if n < 1 {
		s.fail(fmt.Errorf("every %d ticks: want 1 or more", n))
	}
	s.every = uint64(max(n, 1))
	return s
}

// Writes declares lists that the step's own code outputs to, so that the engine clears them. A rule's ports need no
// declaration. Call it before [Simulation.Add].
func (s *Step) Writes(lists ...step.List) *Step { return s.link(lists, true) }

// Reads declares lists that the step's own code reads, so that the engine finalizes them. Call it before [Simulation.Add].
func (s *Step) Reads(lists ...step.List) *Step { return s.link(lists, false) }

func (s *Step) link(lists []step.List, writes bool) *Step {
	s.failIfAdded()
	for _, list := range lists {
		if isNil(list) {
			s.fail(fmt.Errorf("a declared list is nil: %w", step.ErrUnwired))
			break
		}
		s.links = append(s.links, step.Link{List: list, Writes: writes})
	}
	return s
}

// disown leaves a total to another step.
func (s *Step) disown(port step.Port) {
	if rule, ok := s.body.(interface {
		disown(step.Port) []executor.NamedPort
	}); ok {
		s.ports = rule.disown(port)
	}
}

func (s *Step) failIfAdded() {
	if s.added {
		s.fail(errors.New("its name and lists must be set before the step is added"))
	}
}

func (s *Step) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}
