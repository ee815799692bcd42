// Package executor runs a rule over columns: its generated code if it has some, and otherwise its own method.
package executor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/step"
)

// Options choose how an [Executor] runs its rule. No choice changes the result, where products are not fused.
type Options struct {
	Parallel        bool // Lets a plain-Go rule run on several goroutines at once. Compiled rules always may.
	RequireCompiled bool // Refuses a rule that has no generated code.
	Plain           bool // Ignores generated code, as for a debugger.
}

// Executor runs a rule over columns, compiled if it can be. It serves one goroutine at a time.
type Executor[A any] struct {
	ports    []NamedPort
	links    []step.Link
	leaves   int
	compiled bool
	reads    bool // Its method may reach a population.
	job      job
}

// New checks a rule's ports and generated code.
func New[A any](rule step.Rule[A], o Options) (*Executor[A], error) {
	if err := asm.Err(); err != nil {
		return nil, err
	}
	value := reflect.ValueOf(rule)
	if !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("rule is nil")
	}
	leaves, err := layout.Leaves(reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	e := &Executor[A]{leaves: len(leaves)}
	if e.ports, err = findPorts(value); err != nil {
		return nil, err
	}
	if e.links, err = linksOf(e.ports); err != nil {
		return nil, err
	}
	kernel := kernelOf(rule)
	e.compiled = kernel != nil && !o.Plain
	e.job.parallel = e.compiled || o.Parallel
	switch {
	case e.compiled:
		e.job.runner, err = bind(kernel, value, leaves, &e.job)
	case o.RequireCompiled && !o.Plain:
		err = fmt.Errorf("%w: mark the Step method of %T with //shoal:kernel and run go generate", step.ErrNotCompiled, rule)
	default:
		e.reads = mayReadAgents(value.Type())
		e.job.runner = &plain[A]{rule: rule, leaves: leaves, job: &e.job}
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Ports lists the rule's ports, in order of declaration.
func (e *Executor[A]) Ports() []NamedPort { return e.ports }

// Disown leaves a port that the rule only shares, and that has no list, to the step that holds it directly.
func (e *Executor[A]) Disown(port step.Port) {
	e.ports = slices.DeleteFunc(slices.Clone(e.ports), func(p NamedPort) bool { return p.Port == port })
}

// WritesInPlace tells the executor whether anyone but the engine may hold the columns of the next run, and reports
// whether agents' results will then show in them before the run ends.
func (e *Executor[A]) WritesInPlace(exposed bool) bool {
	e.job.diverted = !e.compiled && (exposed || e.reads)
	return !e.job.diverted
}

// Links lists the ports' attachments to lists.
func (e *Executor[A]) Links() []step.Link { return e.links }

// Path names the code that runs the rule: "avx512", "avx2", "portable", or "go" for the rule's own method.
func (e *Executor[A]) Path() string {
	if e.compiled {
		return asm.Active().String()
	}
	return "go"
}

// Run gives each agent of s a turn, between the ports' Begin and End. The caller clears and seals lists.
// There is a column for each of A's [Leaves]: a pointer to len(s.IDs) values.
//
// If any agent called [Ctx.Die], dead has a flag for each row, and is valid until the next Run.
// After an error, some agents have had their turn and no port has published.
func (e *Executor[A]) Run(ctx context.Context, s *step.Scope, columns []unsafe.Pointer) (dead []bool, err error) {
	if len(columns) != e.leaves {
		return nil, fmt.Errorf("%d columns for an agent of %d", len(columns), e.leaves)
	}
	for i := range e.ports {
		p := &e.ports[i]
		if err = p.checkLink(); err == nil {
			err = p.Port.Begin(s)
		}
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", p.Name, err)
		}
	}
	if err := e.job.run(ctx, s, columns); err != nil {
		return nil, err
	}
	if err := e.publish(s); err != nil {
		return nil, err
	}
	if slices.Contains(e.job.dead, true) {
		return e.job.dead, nil
	}
	return nil, nil
}

// publish ends all the ports, or none.
func (e *Executor[A]) publish(s *step.Scope) error {
	ended := 0
	defer func() { // A port may panic too, as when memory runs out.
		for i := ended - 1; ended < len(e.ports) && i >= 0; i-- {
			e.ports[i].Port.Undo(s)
		}
	}()
	for ; ended < len(e.ports); ended++ {
		if err := e.ports[ended].Port.End(s); err != nil {
			return fmt.Errorf("field %s: %w", e.ports[ended].Name, err)
		}
	}
	return nil
}

// kernelOf returns the kernel compiled for exactly this rule's type, or nil.
func kernelOf[A any](rule step.Rule[A]) *shoalimpl.Kernel {
	if c, ok := rule.(interface{ ShoalKernel() *shoalimpl.Kernel }); ok && c.ShoalKernel().Rule == reflect.TypeOf(rule) {
		return c.ShoalKernel()
	}
	return nil
}
