package messaging

import "iter"

// Grid2D is a list with at most one message in each cell of a rectangle. Cells count from 0. On a wrapped axis any
// coordinate is taken modulo the side.
//
// One goroutine writes it and finalizes it. Then any number may read it, until it is cleared.
type Grid2D[M any] struct{ grid[M] }

// NewGrid2D returns an empty grid, or fails with [ErrInvalidGrid] past [MaxGridCells] or [MaxGridBytes].
func NewGrid2D[M any](width, height int, wrapping Wrapping) (*Grid2D[M], error) {
	g := new(Grid2D[M])
	if err := g.init(g, wrapping, width, height); err != nil {
		return nil, err
	}
	return g, nil
}

// Output writes a message to a cell. It panics where [Grid2D.TryOutput] fails.
func (g *Grid2D[M]) Output(msg M, x, y int32) { must(g.output(msg, x, y, 0)) }

// TryOutput writes a message to a cell, or fails with [ErrAlreadyFinalized], [ErrInvalidPosition] or [ErrCellTaken].
func (g *Grid2D[M]) TryOutput(msg M, x, y int32) error { return g.output(msg, x, y, 0) }

// At returns a cell's message, or zero if the cell is empty or outside the grid. It panics with [ErrNotFinalized].
func (g *Grid2D[M]) At(x, y int32) M { return g.cells[g.cellToRead(x, y, 0)] }

// Has reports whether a cell was written. It panics with [ErrNotFinalized].
func (g *Grid2D[M]) Has(x, y int32) bool { return g.written.has(g.cellToRead(x, y, 0)) }

// Moore yields the other cells within r of a cell along every axis, each once however small the grid, in ascending
// order of (DY, DX). An empty cell reads as zero. The pointers lead into the list's own memory, and are
// for reading until it is cleared. It panics where [Grid2D.TryMoore] fails.
func (g *Grid2D[M]) Moore(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return g.checked(moore, x, y, r)
}

// TryMoore is [Grid2D.Moore], or fails with [ErrNotFinalized], [ErrInvalidRadius] or, for a centre outside the grid,
// [ErrInvalidPosition].
func (g *Grid2D[M]) TryMoore(x, y, r int32) (iter.Seq2[*M, CellOffset2D], error) {
	if err := g.checkAround(x, y, 0, r); err != nil {
		return nil, err
	}
	return g.Moore(x, y, r), nil
}

// VonNeumann is [Grid2D.Moore] for the cells with |DX| + |DY| <= r.
func (g *Grid2D[M]) VonNeumann(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return g.checked(vonNeumann, x, y, r)
}

// TryVonNeumann is [Grid2D.VonNeumann], or fails as [Grid2D.TryMoore] does.
func (g *Grid2D[M]) TryVonNeumann(x, y, r int32) (iter.Seq2[*M, CellOffset2D], error) {
	if err := g.checkAround(x, y, 0, r); err != nil {
		return nil, err
	}
	return g.VonNeumann(x, y, r), nil
}

func (g *Grid2D[M]) checked(shape neighbourhood, x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return func(yield func(*M, CellOffset2D) bool) {
		g.mustAround(x, y, 0, r)
		g.around2D(shape, x, y, r)(func(m *M, at CellOffset2D) bool { return yield(g.lend(m, new(M)), at) })
	}
}

// Out returns a port for a rule that writes the list.
func (g *Grid2D[M]) Out() GridOut2D[M] { return GridOut2D[M]{gridOut[M]{list: &g.grid}} }

// In returns a port for a rule that reads the list.
func (g *Grid2D[M]) In() GridIn2D[M] { return GridIn2D[M]{reader[*grid[M]]{&g.grid}} }
