package layer

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

// Context is what a step's function sees of the run, for the length of the call. Its zero value is valid outside a run.
type Context struct {
	_ struct{} `shoal:"-"`

	// Stream gives random numbers that depend on seed, tick and step alone, and in a [Turn] on the agent's id.
	rng.Stream

	scope step.Scope
	sim   *Simulation
}

// Run returns the seed, the tick and the step's id. Its Key gives a batch step the streams of its agents.
func (c *Context) Run() step.Run { return c.scope.Run }

// Seed returns the run's seed.
func (c *Context) Seed() uint64 { return c.scope.Seed }

// Tick returns the number of ticks completed.
func (c *Context) Tick() uint64 { return c.scope.Tick }

// Pool returns the run's workers.
func (c *Context) Pool() *parallel.Pool { return c.scope.Pool }

// Context returns the context that the simulation is run with.
func (c *Context) Context() context.Context {
	if c.sim == nil {
		return context.Background()
	}
	return c.sim.grace.Context
}

// Stop ends the run when this tick is complete.
func (c *Context) Stop() {
	if c.sim != nil {
		c.sim.stopped = true
	}
}

// gracePeriod is how long a tick may go on after its run is cancelled. A tick that ends in time leaves a simulation that
// can carry on.
const gracePeriod = 20 * time.Millisecond

// grace is the context that steps poll. Its Err trails that of the run's context by gracePeriod.
type grace struct {
	context.Context
	since atomic.Pointer[time.Time] // When the cancellation was first seen.
}

func (g *grace) Err() error {
	err := g.Context.Err()
	if err == nil {
		return nil
	}
	if g.since.Load() == nil {
		g.since.CompareAndSwap(nil, new(time.Now()))
	}
	if time.Since(*g.since.Load()) < gracePeriod {
		return nil
	}
	return err
}
