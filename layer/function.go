package layer

import (
	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/store"
)

// function is a step that is one call.
type function func(c *Context) error

func (f function) run(c *Context) error {
	c.Stream = c.scope.Key().Stream(0)
	return f(c)
}

func (function) path() string { return "go" }

// Model returns a step that calls f once a tick.
func Model(f func(c *Context) error) *Step {
	if f == nil {
		return failed("model", errNoFunction)
	}
	return &Step{kind: "model", body: function(f)}
}

// Batch returns a step that calls f once a tick, to work on whole columns of p: see [agents.Column].
func Batch[A any](p *agents.Population[A], f func(p *agents.Population[A], c *Context) error) *Step {
	switch {
	case p == nil:
		return failed("batch", errNoPopulation)
	case f == nil:
		return failed("batch", errNoFunction)
	}
	return &Step{kind: "batch", over: p, body: function(func(c *Context) error { return f(p, c) })}
}

// Sort returns a step that puts p's rows in the order in which a spatial list of that radius bins messages, by one to
// three columns of float32 or float64, x first. Neighbours then share cache lines, which pays once a population outgrows
// the cache. Agents that move slowly need it only now and then: see [Step.Every].
//
// Ids and draws are unaffected. The order of messages and of sums follows the rows, so sorting is part of a model's
// definition, as its parameters are.
func Sort(p agents.Store, radius float64, axes ...string) *Step {
	if isNil(p) {
		return failed("sort", errNoPopulation)
	}
	sorter, err := store.NewSorter(store.TableOf(p), radius, axes...)
	return &Step{kind: "sort", over: p, err: err, body: function(func(c *Context) error {
		sorter.Sort(c.Pool())
		return nil
	})}
}
