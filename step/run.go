package step

import (
	"hash/fnv"

	"github.com/shoal/shoal/rng"
)

// Run says which step of which tick of which run is executing. Its zero value is valid outside a run.
type Run struct {
	Seed uint64
	Tick uint64
	Step uint64 // The step's id, from [NameID].
}

// Key returns the key of the step's random streams.
func (r Run) Key() rng.Key { return rng.NewKey(r.Seed, r.Tick, r.Step) }

// NameID returns the id of the step with that name. It depends on nothing else, so adding a step changes no other's draws.
func NameID(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}
