//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/step"
)

// CellOffset2D leads from one cell to another, the shorter way round a wrapped axis, and upwards if both are as short.
type CellOffset2D struct{ DX, DY int32 }

// CellOffset3D leads from one cell to another, the shorter way round a wrapped axis, and upwards if both are as short.
type CellOffset3D struct{ DX, DY, DZ int32 }

// Emit writes a message to a cell. An agent may call it at most once a step.
func (o *GridOut2D[M]) Emit(c *step.Ctx, m M, x, y int32) {
	o.draft.emit(c, m)
	*o.at[0].At(c) = x
	*o.at[1].At(c) = y
}

// Emit writes a message to a cell. An agent may call it at most once a step.
func (o *GridOut3D[M]) Emit(c *step.Ctx, m M, x, y, z int32) {
	o.draft.emit(c, m)
	*o.at[0].At(c) = x
	*o.at[1].At(c) = y
	*o.at[2].At(c) = z
}

// At is [Grid2D.At].
func (in *GridIn2D[M]) At(x, y int32) M { return in.list.cells[in.list.cell(false, x, y, 0)] }

// At is [Grid3D.At].
func (in *GridIn3D[M]) At(x, y, z int32) M { return in.list.cells[in.list.cell(true, x, y, z)] }

// Has is [Grid2D.Has].
func (in *GridIn2D[M]) Has(x, y int32) bool { return in.list.has(in.list.cell(false, x, y, 0)) }

// Has is [Grid3D.Has].
func (in *GridIn3D[M]) Has(x, y, z int32) bool { return in.list.has(in.list.cell(true, x, y, z)) }

// Moore is [Grid2D.Moore].
func (in *GridIn2D[M]) Moore(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return func(yield func(*M, CellOffset2D) bool) { in.list.aroundFlat(moore, x, y, r, yield) }
}

// Moore is [Grid3D.Moore].
func (in *GridIn3D[M]) Moore(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return func(yield func(*M, CellOffset3D) bool) { in.list.around(true, moore, x, y, z, r, yield) }
}

// VonNeumann is [Grid2D.VonNeumann].
func (in *GridIn2D[M]) VonNeumann(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return func(yield func(*M, CellOffset2D) bool) { in.list.aroundFlat(vonNeumann, x, y, r, yield) }
}

// VonNeumann is [Grid3D.VonNeumann].
func (in *GridIn3D[M]) VonNeumann(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return func(yield func(*M, CellOffset3D) bool) { in.list.around(true, vonNeumann, x, y, z, r, yield) }
}

// neighbourhood is how much of the radius a move along one axis takes from the others.
type neighbourhood int32

const moore, vonNeumann neighbourhood = 0, 1

// left returns the radius that remains after a move of d cells.
func (n neighbourhood) left(r, d int32) int32 { return r - int32(n)*max(d, -d) }

func (g *grid[M]) aroundFlat(shape neighbourhood, x, y, r int32, yield func(*M, CellOffset2D) bool) {
	g.around(false, shape, x, y, 0, r, func(m *M, at CellOffset3D) bool { return yield(m, CellOffset2D{at.DX, at.DY}) })
}

// around visits the neighbours of a cell. It loops over offsets, not cells, so that all lanes with one radius keep in
// step. Callers pass a constant for solid, so that a 2D kernel holds no trace of z.
func (g *grid[M]) around(solid bool, shape neighbourhood, x, y, z, r int32, yield func(*M, CellOffset3D) bool) {
	ax, ay, az := &g.axes[0], &g.axes[1], &g.axes[2]
	x, y, z = g.wrap(solid, x, y, z)
	if !g.holds(solid, x, y, z) {
		panic("messaging: the centre of a neighbourhood is outside the grid")
	}
	if r < 0 {
		panic("messaging: the radius of a neighbourhood is negative")
	}
	var below, above int32
	if solid {
		below, above = min(r, az.down), min(r, az.up)
	}
	for dz := -below; dz <= above; dz++ {
		var plane int32
		if solid {
			if plane = az.shift(z, dz); !az.holds(plane) {
				continue
			}
		}
		ry := shape.left(r, dz)
		for dy := -min(ry, ay.down); dy <= min(ry, ay.up); dy++ {
			row := ay.shift(y, dy)
			start, rx := g.index(0, row, plane), shape.left(ry, dy)
			for dx := -min(rx, ax.down); dx <= min(rx, ax.up); dx++ {
				if dx|dy|dz == 0 {
					continue
				}
				column := ax.shift(x, dx)
				if ay.holds(row) && ax.holds(column) && !yield(&g.cells[start+column], CellOffset3D{dx, dy, dz}) {
					return
				}
			}
		}
	}
}

func (g *lattice) wrap(solid bool, x, y, z int32) (_, _, _ int32) {
	if solid {
		z = g.axes[2].wrap(z)
	}
	return g.axes[0].wrap(x), g.axes[1].wrap(y), z
}

func (g *lattice) holds(solid bool, x, y, z int32) bool {
	return g.axes[0].holds(x) && g.axes[1].holds(y) && (!solid || g.axes[2].holds(z))
}

// cell returns the index of a cell, or g.outside.
func (g *lattice) cell(solid bool, x, y, z int32) int32 {
	x, y, z = g.wrap(solid, x, y, z)
	if !g.holds(solid, x, y, z) {
		return g.outside
	}
	return g.index(x, y, z)
}

func (g *lattice) index(x, y, z int32) int32 { return (z*g.axes[1].size+y)*g.axes[0].size + x }

func (g *lattice) has(cell int32) bool { return g.written[cell>>5]>>uint32(cell&31)&1 != 0 }

func (a *gridAxis) holds(v int32) bool { return uint32(v) < uint32(a.size) }

// shift moves by less than the axis's size from a place on it.
func (a *gridAxis) shift(v, d int32) int32 {
	v += d
	if v < 0 {
		return v + a.period
	}
	if v >= a.size {
		return v - a.period
	}
	return v
}

// wrap brings any place onto a wrapped axis. Only one that is over a period away costs a division.
func (a *gridAxis) wrap(v int32) int32 {
	v = a.shift(v, 0)
	if a.period != 0 && !a.holds(v) {
		v = a.shift(v%a.size, 0)
	}
	return v
}
