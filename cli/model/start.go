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

	loading *loading // Nil unless [Model.New] reads a table.
}

// Given reports whether the agents come from a table.
func (s Start) Given() bool {
	if s.loading != nil {
		s.loading.askedGiven = true
	}
	return s.Table != nil
}

// Has reports whether a table gave that field to the populations made so far.
func (s Start) Has(field string) bool { return s.Table != nil && s.Table.Has(field) }

// Populate adds a population to sim. Without a table it holds n agents that init sets up, as in [layer.Populate]. With one
// it holds the table's agents, under the table's ids; if the table has no positions, init gives those and nothing else.
// Either way each agent starts as blank, so that gives the fields that a table leaves out.
func Populate[A any](
	sim *layer.Simulation, start Start, name string, n int, blank A, init func(i int, a *A, r *rng.Stream),
) (*agents.Population[A], error) {
	if name == "" || name == "#" || strings.ContainsAny(name, " \t\r\n,;|\"") {
		return nil, fmt.Errorf("population %q needs a name of one word, to stand in tables", name)
	}
	p, err := agents.TryNew[A](agents.Named(name))
	if err != nil {
		return nil, err
	}
	if init == nil {
		init = func(int, *A, *rng.Stream) {}
	}
	if start.Table == nil {
		err = layer.Populate(sim, p, n, func(i int, a *A, r *rng.Stream) {
			*a = blank
			init(i, a, r)
		})
	} else {
		err = load(sim, start, p, n, blank, init)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// load fills a population from the table.
func load[A any](sim *layer.Simulation, start Start, p *agents.Population[A], n int, blank A, init func(int, *A, *rng.Stream)) error {
	l := start.loading
	if l == nil {
		l = &loading{}
	}
	l.counts = append(l.counts, n)
	rows, err := table.Read(start.Table, p.Name(), blank)
	if err != nil {
		return err
	}
	if start.Table.Unplaced() {
		if err := l.checkSize(start.Table.Len()); err != nil {
			return err
		}
		moved, err := place(sim, p.Name(), rows, n, blank, init)
		if err != nil {
			return err
		}
		if !moved && len(rows) > 1 {
			l.heaped = p.Name()
		}
	}
	ids, fromTable := start.Table.IDs(), func(i int, a *A) { *a = rows[i] }
	unnumbered := len(rows) - len(ids)
	if err := layer.Populate(sim, p, unnumbered, func(i int, a *A, _ *rng.Stream) { fromTable(i, a) }); err != nil {
		return err
	}
	if len(ids) > 0 {
		if err := p.AppendWithIDs(ids, fromTable); err != nil {
			return err
		}
	}
	return l.skipIDs(p, start.Table.NextID())
}

// place puts each agent where a generated start has the agent of that row.
func place[A any](sim *layer.Simulation, name string, rows []A, n int, blank A, init func(int, *A, *rng.Stream)) (moved bool, err error) {
	row := 0
	defer func() {
		if err == nil && row >= n { // Past n, init may index beyond what its model prepared.
			if cause := recover(); cause != nil {
				err = unsuitable{fmt.Errorf("the table has no positions for its %d %s, and the model can place only %d: give it positions (%v)",
					len(rows), name, n, cause)}
			}
		}
	}()
	key := sim.Key("agents/" + name)
	var stream rng.Stream
	return table.Place(rows, blank, func(i int, a *A) {
		row, stream = i, key.Stream(uint64(i)+1)
		init(i, a, &stream)
	})
}
