package model

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/rng"
)

// Start says where a run's first agents come from. The zero value generates them from the seed.
type Start struct {
	Table *table.Reader // If not nil, it gives every agent.
}

// Given reports whether the agents come from a table.
func (s Start) Given() bool { return s.Table != nil }

// Has reports whether a table gave that field to the populations made so far.
func (s Start) Has(field string) bool { return s.Given() && s.Table.Has(field) }

// Populate adds a population to sim. It holds the table's agents if there is a table, and otherwise n agents that init
// sets up, as in [layer.Populate]. Either way each starts as blank, so that gives the fields that a table leaves out.
func Populate[A any](
	sim *layer.Simulation, start Start, name string, n int, blank A, init func(i int, a *A, r *rng.Stream),
) (*agents.Population[A], error) {
	if name == "" || strings.ContainsAny(name, " \t\r\n,;|\"") {
		return nil, fmt.Errorf("population %q needs a name of one word, to stand in tables", name)
	}
	p, err := agents.TryNew[A](agents.Named(name))
	if err != nil {
		return nil, err
	}
	fill := func(i int, a *A, r *rng.Stream) {
		if *a = blank; init != nil {
			init(i, a, r)
		}
	}
	if start.Given() {
		rows, err := table.Read(start.Table, name, blank)
		if err != nil {
			return nil, err
		}
		n, fill = len(rows), func(i int, a *A, _ *rng.Stream) { *a = rows[i] }
	}
	if err := layer.Populate(sim, p, n, fill); err != nil {
		return nil, err
	}
	return p, nil
}
