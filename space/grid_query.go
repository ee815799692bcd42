package space

import (
	"fmt"
	"iter"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/rng"
)

// IsEmpty reports whether no agent is in a cell. Beyond a grid that is not periodic, none is.
func (g *Grid[V]) IsEmpty(c Cell) bool {
	cell := g.locate(c)
	return cell < 0 || g.empty(cell)
}

// In yields the id and value of each agent in a cell, in order of arrival. It panics if the loop goes on after it has
// added, moved or removed an agent.
func (g *Grid[V]) In(c Cell) iter.Seq2[uint64, V] {
	return func(yield func(uint64, V) bool) {
		cell, changes := g.locate(c), g.changes
		if cell < 0 {
			return
		}
		for n := g.nodes[cell].next; n != cell && yield(g.id(n), g.values[n]); n = g.nodes[n].next {
			if g.changes != changes {
				panic(changedInLoop)
			}
		}
	}
}

// Near yields, each once, the agents at most r cells from c along every axis, those in c included. It panics as [Grid.In]
// does, and with [ErrRadius] if r is negative.
func (g *Grid[V]) Near(c Cell, r int) iter.Seq[Entry[Cell, V]] { return g.within(g.window(c, r)) }

func (g *Grid[V]) within(w window) iter.Seq[Entry[Cell, V]] {
	return func(yield func(Entry[Cell, V]) bool) {
		changes := g.changes
		for lo, hi := range g.runs(w) {
			for cell, at := lo, g.cell(lo); cell < hi; cell, at.X = cell+1, at.X+1 {
				for n := g.nodes[cell].next; n != cell; n = g.nodes[n].next {
					if !yield(Entry[Cell, V]{g.id(n), at, g.values[n]}) {
						return
					}
					if g.changes != changes {
						panic(changedInLoop)
					}
				}
			}
		}
	}
}

// Rows covers the cells that [Grid.Near] does, in stretches along x. Each cell shows the value of its first agent, or
// zero if it is empty. This is the fastest way to count or sum over the neighbours in an exclusive grid. The slices are
// the grid's own, and read-only.
func (g *Grid[V]) Rows(c Cell, r int) iter.Seq[[]V] {
	return func(yield func([]V) bool) {
		for lo, hi := range g.runs(g.window(c, r)) {
			if !yield(g.values[lo:hi:hi]) {
				return
			}
		}
	}
}

func (g *Grid[V]) window(c Cell, r int) window {
	if r < 0 {
		panic(fmt.Errorf("%w: %d", ErrRadius, r))
	}
	x, y, z, reach := int64(c.X), int64(c.Y), int64(c.Z), min(int64(r), 1<<33)
	if g.periodic {
		return window{
			wrappedSpan(x-reach, x+reach, g.size.X), wrappedSpan(y-reach, y+reach, g.size.Y), wrappedSpan(z-reach, z+reach, g.size.Z),
		}
	}
	w := window{
		clippedSpan(x-reach, x+reach, g.size.X), clippedSpan(y-reach, y+reach, g.size.Y), clippedSpan(z-reach, z+reach, g.size.Z),
	}
	if w.x.count == 0 {
		return window{}
	}
	return w
}

// Random draws any cell, uniformly.
func (g *Grid[V]) Random(r *rng.Stream) Cell { return g.cell(r.Int32N(g.first)) }

// RandomEmpty draws an empty cell, uniformly, in constant time however full the grid is. It reports false if there is none.
// The first call lists the empty cells, and so counts as a change to the grid.
func (g *Grid[V]) RandomEmpty(r *rng.Stream) (Cell, bool) {
	if g.places == nil {
		g.listVacant()
	}
	if len(g.vacant) == 0 {
		return Cell{}, false
	}
	return g.cell(g.vacant[r.Int32N(int32(len(g.vacant)))]), true
}

func (g *Grid[V]) listVacant() {
	g.places, g.vacant = buffer.Resize(g.places, int(g.first)), buffer.Resize(g.vacant, int(g.first))[:0]
	for cell := range g.first {
		if g.empty(cell) {
			g.places[cell], g.vacant = int32(len(g.vacant)), append(g.vacant, cell)
		}
	}
}

// RandomAgent draws one of the agents in a cell, uniformly. It reports false, and draws nothing, if there is none.
func (g *Grid[V]) RandomAgent(c Cell, r *rng.Stream) (id uint64, ok bool) {
	cell := g.locate(c)
	if cell < 0 || g.empty(cell) {
		return 0, false
	}
	chosen, count := g.nodes[cell].next, int32(0)
	for n := chosen; n != cell; n = g.nodes[n].next {
		count++
	}
	if count > 1 {
		for range r.Int32N(count) {
			chosen = g.nodes[chosen].next
		}
	}
	return g.id(chosen), true
}

// RandomNeighbor steps from c in one of 8 directions, or 26 in 3D, drawn uniformly from those that stay on the grid.
// On a grid of one cell it returns c. It panics with [ErrPosition] if c is not on the grid.
func (g *Grid[V]) RandomNeighbor(c Cell, r *rng.Stream) Cell {
	if !g.holds(c) {
		on, ok := g.Wrap(c)
		if !ok {
			panic(g.errCell(c))
		}
		c = on
	}
	for g.first > 1 {
		var to Cell
		if g.size.Z == 1 {
			// The 3 by 3 block without its centre, as two bits for each direction.
			const xs, ys = 0b10_01_00_10_00_10_01_00, 0b10_10_10_01_01_00_00_00
			shift := r.Uint32() >> 29 * 2
			to = Cell{c.X + int32(xs)>>shift&3 - 1, c.Y + int32(ys)>>shift&3 - 1, 0}
		} else {
			i := (r.Int32N(26) + 14) % 27 // The centre is 13.
			to = Cell{c.X + i%3 - 1, c.Y + i/3%3 - 1, c.Z + i/9 - 1}
		}
		if g.holds(to) {
			return to
		}
		if to, ok := g.Wrap(to); ok {
			return to
		}
	}
	return c
}
