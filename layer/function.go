package layer

import "github.com/shoal/shoal/agents"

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

// Sort returns a step that puts p in spatial order, as an [agents.Sorter] does. Agents that move slowly need it only now
// and then: see [Step.Every].
func Sort(p agents.Store, radius float64, axes ...string) *Step {
	if isNil(p) {
		return failed("sort", errNoPopulation)
	}
	sorter, err := agents.NewSorter(p, radius, axes...)
	return &Step{kind: "sort", over: p, err: err, body: function(func(c *Context) error {
		sorter.Sort(c.Pool())
		return nil
	})}
}
