package step

import (
	"github.com/shoal/shoal/rng"
)

// Run says which step of which tick of which run is executing. Its zero value is valid outside a run.
type Run struct {
	Seed uint64
	Tick uint64
	Step uint64 // The step's id, a hash of its name.
}

// Key returns the key of the step's random streams.
func (r Run) Key() rng.Key { return rng.NewKey(r.Seed, r.Tick, r.Step) }
