package layer

import (
	"reflect"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// RuleOption chooses how [Each] runs a rule.
type RuleOption func(*executor.Options)

// Parallel lets a rule that is not compiled run on several goroutines at once. Compiled rules always may.
func Parallel() RuleOption { return func(o *executor.Options) { o.Parallel = true } }

// RequireCompiled refuses a rule that has no generated code.
func RequireCompiled() RuleOption { return func(o *executor.Options) { o.RequireCompiled = true } }

// Plain runs the rule's own method even if it has generated code, as for a debugger.
func Plain() RuleOption { return func(o *executor.Options) { o.Plain = true } }

// Each returns a step that gives every agent of p a turn at rule, as if all at once. Births and deaths apply at its end.
func Each[A any](p *agents.Population[A], rule step.Rule[A], opts ...RuleOption) *Step {
	if p == nil {
		return failed("rule", errNoPopulation)
	}
	var o executor.Options
	for _, opt := range opts {
		opt(&o)
	}
	s := &Step{kind: "rule", over: p}
	executor, err := executor.New(rule, o)
	if s.err = err; err == nil {
		s.body, s.ports = &ruleBody[A]{store.Of[A](p), executor}, executor.Ports()
		s.links, s.value = append(s.links, executor.Links()...), reach.Variable(reflect.ValueOf(rule))
	}
	return s
}

type ruleBody[A any] struct {
	population *store.Population[A]
	executor   *executor.Executor[A]
}

func (r *ruleBody[A]) path() string { return r.executor.Path() }

func (r *ruleBody[A]) disown(port step.Port) []executor.NamedPort {
	r.executor.Disown(port)
	return r.executor.Ports()
}

func (r *ruleBody[A]) run(c *Context) (err error) {
	var dead []bool
	columns := r.population.LeaseColumns(r.executor.WritesInPlace(r.population.IsExposed()))
	defer func() {
		if refused := r.population.Release(dead); err == nil {
			err = refused
		}
	}()
	dead, err = r.executor.Run(&c.sim.grace, &c.scope, columns)
	return err
}
