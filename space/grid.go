package space

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/memory"
)

// MaxCells is the most cells that a grid has.
const MaxCells = 1 << 28

// Grid holds agents in the cells of a box, in each cell in order of arrival, with a value V for each agent.
type Grid[V any] struct {
	directory[Cell, V]
	gridContent[V]
}

type gridContent[V any] struct {
	lattice
	options

	// Each cell is a ring of nodes: its own, numbered as the cell, and then its agents', numbered from first on by slot.
	first  int32
	nodes  []node
	values []V     // By node. A cell's is that of its first agent, or zero.
	homes  []int32 // Each slot's cell.

	// The empty cells are listed from the first call of RandomEmpty on.
	vacant []int32
	places []int32 // Each empty cell's place in vacant.
}

type node struct{ prev, next int32 }

// NewGrid returns an empty grid with size.X by size.Y cells, and size.Z layers of them unless that is 0.
func NewGrid[V any](size Cell, opts ...Option) (*Grid[V], error) {
	g := new(Grid[V])
	if err := g.init(size, optionsOf(opts)); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Grid[V]) init(size Cell, o options) error {
	if size.X < 1 || size.Y < 1 || size.Z < 0 || float64(size.X)*float64(size.Y)*float64(max(size.Z, 1)) > MaxCells {
		return fmt.Errorf("%w: a grid of %v: want sides of 1 or more, and at most %d cells", ErrSize, size, MaxCells)
	}
	size.Z = max(size.Z, 1)
	if err := memory.Check((&lattice{size}).cells(), unsafe.Sizeof(node{})+unsafe.Sizeof(*new(V))); err != nil {
		return fmt.Errorf("a grid of %v: %w", size, err)
	}
	g.gridContent = gridContent[V]{lattice: lattice{size}, options: o}
	g.self, g.layout = &g.directory, layout[Cell, V]{g, g.read, g.put, g.update, g.take, g.get}
	g.first = int32(g.cells())
	g.nodes, g.values = make([]node, g.first), make([]V, g.first, g.first+wordSize)
	for cell := range g.first {
		g.nodes[cell] = node{cell, cell}
	}
	return nil
}

// Size returns the number of cells along each axis. In 2D, Z is 1.
func (g *Grid[V]) Size() Cell { return g.size }

// Wrap returns the cell that c stands for. It reports false for a cell beyond a grid that is not periodic.
func (g *Grid[V]) Wrap(c Cell) (Cell, bool) {
	switch {
	case g.holds(c):
		return c, true
	case !g.periodic:
		return c, false
	}
	return Cell{modulo(int64(c.X), g.size.X), modulo(int64(c.Y), g.size.Y), modulo(int64(c.Z), g.size.Z)}, true
}

// locate returns the number of the cell that c stands for, or -1.
func (g *Grid[V]) locate(c Cell) int32 {
	if c, ok := g.Wrap(c); ok {
		return g.index(c)
	}
	return -1
}

func (g *Grid[V]) empty(cell int32) bool { return g.nodes[cell].next == cell }

func (g *Grid[V]) errCell(at Cell) error {
	if cell := g.locate(at); cell >= 0 {
		return fmt.Errorf("%w: %v holds agent %d", ErrOccupied, at, g.id(g.nodes[cell].next))
	}
	return fmt.Errorf("%w: cell %v is outside a grid of %v", ErrPosition, at, g.size)
}

func (g *Grid[V]) id(node int32) uint64 { return g.roster.IDs[node-g.first] }

func (g *Grid[V]) put(slot int32, _ uint64, at Cell, v V) error {
	cell := g.index(at)
	if !g.holds(at) {
		cell = g.locate(at)
	}
	if cell < 0 || g.exclusive && !g.empty(cell) {
		return g.errCell(at)
	}
	if int(slot) == len(g.homes) {
		g.addSlot()
	}
	g.enter(slot, cell, v)
	return nil
}

func (g *Grid[V]) addSlot() {
	if n := len(g.homes); n == cap(g.homes) {
		// All three grow together, and by more than append would, since the cells are copied each time.
		more := max(n, int(g.first)/4, 16)
		g.nodes, g.values = buffer.Grow(g.nodes, more), buffer.Grow(g.values, more+wordSize)
		g.homes = buffer.Grow(g.homes, more)[: n : n+more]
	}
	g.nodes, g.values, g.homes = g.nodes[:len(g.nodes)+1], g.values[:len(g.values)+1], g.homes[:len(g.homes)+1]
}

func (g *Grid[V]) update(slot int32, at Cell, v V) error {
	cell := g.index(at)
	if !g.holds(at) {
		cell = g.locate(at)
	}
	switch {
	case cell == g.homes[slot]:
		g.values[g.first+slot] = v
		g.show(cell)
	case cell < 0 || g.exclusive && !g.empty(cell):
		return g.errCell(at)
	default:
		g.take(slot)
		g.enter(slot, cell, v)
	}
	return nil
}

func (g *Grid[V]) enter(slot, cell int32, v V) {
	if g.places != nil && g.empty(cell) {
		last := g.vacant[len(g.vacant)-1]
		g.vacant[g.places[cell]], g.places[last] = last, g.places[cell]
		g.vacant = g.vacant[:len(g.vacant)-1]
	}
	nodes, n := g.nodes, g.first+slot
	last := nodes[cell].prev
	nodes[n], nodes[last].next, nodes[cell].prev = node{last, cell}, n, n
	g.homes[slot], g.values[n] = cell, v
	g.changes++
	g.show(cell)
}

func (g *Grid[V]) take(slot int32) {
	nodes, cell := g.nodes, g.homes[slot]
	n := nodes[g.first+slot]
	nodes[n.prev].next, nodes[n.next].prev = n.next, n.prev
	g.changes++
	if g.places != nil && g.empty(cell) {
		g.places[cell], g.vacant = int32(len(g.vacant)), append(g.vacant, cell)
	}
	g.show(cell)
}

// show gives a cell the value of its first agent. An empty cell is its own first, and so stays zero.
func (g *gridContent[V]) show(cell int32) {
	if zero := *new(V); unsafe.Sizeof(zero) > 0 {
		g.values[cell] = zero
		g.values[cell] = g.values[g.nodes[cell].next]
	}
}

func (g *Grid[V]) get(slot int32) (Cell, V) { return g.cell(g.homes[slot]), g.values[g.first+slot] }
