package messaging

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// Wrapping is the set of a grid's axes whose ends join.
type Wrapping uint8

// The wrappings. They combine with |.
const (
	WrapX Wrapping = 1 << iota
	WrapY
	WrapZ
	WrapNone Wrapping = 0
	WrapAll           = WrapX | WrapY | WrapZ
)

type gridAxis struct {
	size   int32 `slot:"size"`
	period int32 `slot:"period"` // The size if the axis wraps, else zero.
	// The farthest offsets that can reach a new cell.
	down int32 `slot:"down"`
	up   int32 `slot:"up"`
}

// lattice is the part of a grid that does not depend on the type of its messages.
type lattice struct {
	axes    [3]gridAxis `slot:"axes"`
	dims    int
	outside int32 `slot:"outside"` // The number of cells, and the index of a spare one that stays empty.
	written cellSet
	filled  []int32 // The cell of each message, in output order.
}

// grid is a list with at most one message in each cell, in either number of dimensions. In 2D every z is zero.
type grid[M any] struct {
	store[M]
	lattice
	outer step.List // The Grid2D or Grid3D that this is part of.
	self  *grid[M]  // A copy would share its cells with a grid that rewrites them.

	// Both have length zero until the list is finalized. A port that reads too early then fails the bounds check that it
	// makes anyway, and a kernel needs no test of the phase.
	cells    []M     `slot:"cells"`
	readable cellSet `slot:"written"`
}

func (g *grid[M]) public() step.List {
	if g.self != g {
		return nil
	}
	return g.outer
}

func (g *grid[M]) init(outer step.List, wrapping Wrapping, sizes ...int) error {
	if err := asm.Err(); err != nil {
		return err
	}
	cells := 1
	g.axes[2].size = 1
	for i, size := range sizes {
		if size < 1 || size > MaxGridCells/cells {
			return fmt.Errorf("%w: its sides are %v, and must be positive and make at most %d cells", ErrInvalidGrid, sizes, MaxGridCells)
		}
		cells *= size
		n := int32(size)
		g.axes[i] = gridAxis{size: n, down: n - 1, up: n - 1}
		if wrapping&(WrapX<<i) != 0 {
			g.axes[i] = gridAxis{size: n, period: n, down: (n - 1) / 2, up: n / 2}
		}
	}
	if bytes := uint64(cells) * uint64(unsafe.Sizeof(g.cells[0])); bytes > MaxGridBytes {
		return fmt.Errorf("%w: its cells would take %d bytes, and may take %d", ErrInvalidGrid, bytes, MaxGridBytes)
	}
	if err := memory.Check(cells, unsafe.Sizeof(g.cells[0])); err != nil {
		return fmt.Errorf("a grid of %v: %w", sizes, err)
	}
	g.store.init(0)
	g.outer, g.self, g.dims, g.outside = outer, g, len(sizes), int32(cells)
	g.cells, g.written = make([]M, 0, cells+1), make(cellSet, cells/32+1)
	return nil
}

// take marks a cell as written, if it is on the grid and free.
func (g *lattice) take(cell int32) bool {
	if cell == g.outside || g.written.has(cell) {
		return false
	}
	g.written[cell>>5] |= 1 << (cell & 31)
	g.filled = append(g.filled, cell)
	return true
}

// free undoes take for the messages from n on.
func (g *lattice) free(n int) {
	if n == 0 && len(g.filled) > len(g.written)/8 {
		clear(g.written)
	} else {
		for _, cell := range g.filled[n:] {
			g.written[cell>>5] &^= 1 << (cell & 31)
		}
	}
	g.filled = g.filled[:n]
}

// errCell says why a place cannot be written, or is no centre for a neighbourhood.
func (g *lattice) errCell(x, y, z int32) error {
	at := []int32{x, y, z}[:g.dims]
	for i, v := range at {
		if a := &g.axes[i]; !a.holds(a.wrap(v)) {
			return fmt.Errorf("%w: %c is %d, outside [0, %d)", ErrInvalidPosition, index.AxisNames[i], v, a.size)
		}
	}
	return fmt.Errorf("%w: %v", ErrCellTaken, at)
}

func (g *grid[M]) output(msg M, x, y, z int32) error {
	if g.self != g {
		return errNotMade
	}
	if g.finalized {
		return ErrAlreadyFinalized
	}
	if !g.take(g.cell(true, x, y, z)) {
		return g.errCell(x, y, z)
	}
	g.msgs = append(g.msgs, msg)
	return nil
}

// Finalize ends writing and allows reading. A second call does nothing.
func (g *grid[M]) Finalize() { must(g.finalize(nil)) }

// Seal implements [step.List]. It is Finalize on several workers, with the same result.
func (g *grid[M]) Seal(s *step.Scope) error { return g.finalize(s.Pool) }

func (g *grid[M]) finalize(pool *parallel.Pool) error {
	if g.self != g {
		return errNotMade
	}
	if !g.finalized {
		g.cells, g.readable = g.cells[:g.outside+1], g.written
		pool.Do(block.Count(len(g.msgs)), (*fillJob[M])(g))
		g.finalized = true
	}
	return nil
}

// fillJob puts the messages in their cells.
type fillJob[M any] grid[M]

func (g *fillJob[M]) Task(_, task int) {
	countsort.Scatter(g.cells, block.Of(g.msgs, task), block.Of(g.filled, task))
}

// Clear empties the list and allows writing again, in time linear in the messages. It keeps the list's memory.
func (g *grid[M]) Clear() {
	if g.self != g {
		panic(errNotMade)
	}
	if len(g.filled) > len(g.cells)/16 {
		clear(g.cells)
	} else {
		var empty M
		for _, cell := range g.filled {
			g.cells[cell] = empty
		}
	}
	g.cells, g.readable = g.cells[:0], nil
	g.free(0)
	g.reset()
}

// cellToRead returns the index of a cell, and panics before the list is finalized.
func (g *grid[M]) cellToRead(x, y, z int32) int32 {
	if !g.finalized {
		panic(ErrNotFinalized)
	}
	return g.cell(true, x, y, z)
}

// lend returns a pointer to a cell's message, or spare if the cell is empty. Neither Clear nor a checkpoint looks at an
// empty cell, so nobody may be able to write there.
func (g *grid[M]) lend(m, spare *M) *M {
	cell := (uintptr(unsafe.Pointer(m)) - uintptr(unsafe.Pointer(unsafe.SliceData(g.cells)))) / max(unsafe.Sizeof(*m), 1)
	if g.written[cell>>5]>>(cell&31)&1 == 0 {
		return spare
	}
	return m
}

// checkAround reports why a neighbourhood cannot be read.
func (g *grid[M]) checkAround(x, y, z, r int32) error {
	switch {
	case !g.finalized:
		return ErrNotFinalized
	case r < 0:
		return fmt.Errorf("%w: a neighbourhood's radius is %d, and must not be negative", ErrInvalidRadius, r)
	case g.cell(true, x, y, z) == g.outside:
		return g.errCell(x, y, z)
	}
	return nil
}

// mustAround panics with the error of checkAround, whose usual answer it finds more quickly.
func (g *grid[M]) mustAround(x, y, z, r int32) {
	if !g.finalized || r < 0 || !g.holds(true, x, y, z) {
		must(g.checkAround(x, y, z, r))
	}
}
