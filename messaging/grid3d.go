package messaging

import "iter"

// Grid3D is a list with at most one message in each cell of a box. Cells count from 0. On a wrapped axis any
// coordinate is taken modulo the side.
//
// One goroutine writes it and finalizes it. Then any number may read it, until it is cleared.
type Grid3D[M any] struct{ grid[M] }

// NewGrid3D returns an empty grid, or fails with [ErrInvalidGrid] past [MaxGridCells] or [MaxGridBytes].
func NewGrid3D[M any](width, height, depth int, wrapping Wrapping) (*Grid3D[M], error) {
	g := new(Grid3D[M])
	if err := g.init(g, wrapping, width, height, depth); err != nil {
		return nil, err
	}
	return g, nil
}

// Output writes a message to a cell. It panics where [Grid3D.TryOutput] fails.
func (g *Grid3D[M]) Output(msg M, x, y, z int32) { must(g.output(msg, x, y, z)) }

// TryOutput writes a message to a cell, or fails with [ErrAlreadyFinalized], [ErrInvalidPosition] or [ErrCellTaken].
func (g *Grid3D[M]) TryOutput(msg M, x, y, z int32) error { return g.output(msg, x, y, z) }

// At returns a cell's message, or zero if the cell is empty or outside the grid. It panics with [ErrNotFinalized].
func (g *Grid3D[M]) At(x, y, z int32) M { return g.cells[g.cellToRead(x, y, z)] }

// Has reports whether a cell was written. It panics with [ErrNotFinalized].
func (g *Grid3D[M]) Has(x, y, z int32) bool { return g.written.has(g.cellToRead(x, y, z)) }

// Moore yields the other cells within r of a cell along every axis, each once however small the grid, in ascending
// order of (DZ, DY, DX). An empty cell reads as zero. The pointers lead into the list's own memory, and are
// for reading until it is cleared. It panics where [Grid3D.TryMoore] fails.
func (g *Grid3D[M]) Moore(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return g.checked(moore, x, y, z, r)
}

// TryMoore is [Grid3D.Moore], or fails with [ErrNotFinalized], [ErrInvalidRadius] or, for a centre outside the grid,
// [ErrInvalidPosition].
func (g *Grid3D[M]) TryMoore(x, y, z, r int32) (iter.Seq2[*M, CellOffset3D], error) {
	if err := g.checkAround(x, y, z, r); err != nil {
		return nil, err
	}
	return g.Moore(x, y, z, r), nil
}

// VonNeumann is [Grid3D.Moore] for the cells with |DX| + |DY| + |DZ| <= r.
func (g *Grid3D[M]) VonNeumann(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return g.checked(vonNeumann, x, y, z, r)
}

// TryVonNeumann is [Grid3D.VonNeumann], or fails as [Grid3D.TryMoore] does.
func (g *Grid3D[M]) TryVonNeumann(x, y, z, r int32) (iter.Seq2[*M, CellOffset3D], error) {
	if err := g.checkAround(x, y, z, r); err != nil {
		return nil, err
	}
	return g.VonNeumann(x, y, z, r), nil
}

func (g *Grid3D[M]) checked(shape neighbourhood, x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return func(yield func(*M, CellOffset3D) bool) {
		g.mustAround(x, y, z, r)
		g.around3D(shape, x, y, z, r)(func(m *M, at CellOffset3D) bool { return yield(g.lend(m, new(M)), at) })
	}
}

// Out returns a port for a rule that writes the list.
func (g *Grid3D[M]) Out() GridOut3D[M] { return GridOut3D[M]{gridOut[M]{list: &g.grid}} }

// In returns a port for a rule that reads the list.
func (g *Grid3D[M]) In() GridIn3D[M] { return GridIn3D[M]{reader[*grid[M]]{&g.grid}} }
