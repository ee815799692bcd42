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
	o.port.outbox.emit(c, m)
	*o.port.at[0].rows.At(c) = x
	*o.port.at[1].rows.At(c) = y
}

// Emit writes a message to a cell. An agent may call it at most once a step.
func (o *GridOut3D[M]) Emit(c *step.Ctx, m M, x, y, z int32) {
	o.port.outbox.emit(c, m)
	*o.port.at[0].rows.At(c) = x
	*o.port.at[1].rows.At(c) = y
	*o.port.at[2].rows.At(c) = z
}

// At is [Grid2D.At].
func (in *GridIn2D[M]) At(x, y int32) M { return in.port.list.cells[in.port.list.cell(false, x, y, 0)] }

// At is [Grid3D.At].
func (in *GridIn3D[M]) At(x, y, z int32) M {
	return in.port.list.cells[in.port.list.cell(true, x, y, z)]
}

// Has is [Grid2D.Has].
func (in *GridIn2D[M]) Has(x, y int32) bool {
	return in.port.list.readable.has(in.port.list.cell(false, x, y, 0))
}

// Has is [Grid3D.Has].
func (in *GridIn3D[M]) Has(x, y, z int32) bool {
	return in.port.list.readable.has(in.port.list.cell(true, x, y, z))
}

// Moore is [Grid2D.Moore].
func (in *GridIn2D[M]) Moore(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return in.port.list.around2D(moore, x, y, r)
}

// Moore is [Grid3D.Moore].
func (in *GridIn3D[M]) Moore(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return in.port.list.around3D(moore, x, y, z, r)
}

// VonNeumann is [Grid2D.VonNeumann].
func (in *GridIn2D[M]) VonNeumann(x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return in.port.list.around2D(vonNeumann, x, y, r)
}

// VonNeumann is [Grid3D.VonNeumann].
func (in *GridIn3D[M]) VonNeumann(x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return in.port.list.around3D(vonNeumann, x, y, z, r)
}

// neighbourhood is how much of the radius a move along one axis takes from the others.
type neighbourhood int32

const moore, vonNeumann neighbourhood = 0, 1

// left returns the radius that remains after a move of d cells.
func (n neighbourhood) left(r, d int32) int32 { return r - int32(n)*max(d, -d) }

// The iterators below are closures small enough for the Go compiler to inline, with a caller's loop body, into one nest.

func (g *grid[M]) around2D(shape neighbourhood, x, y, r int32) iter.Seq2[*M, CellOffset2D] {
	return func(yield func(*M, CellOffset2D) bool) {
		x, y, _ := g.centre(false, x, y, 0, r)
		g.plane(shape, x, y, 0, r, true)(yield)
	}
}

func (g *grid[M]) around3D(shape neighbourhood, x, y, z, r int32) iter.Seq2[*M, CellOffset3D] {
	return func(yield func(*M, CellOffset3D) bool) {
		x, y, z := g.centre(true, x, y, z, r)
		a, more := &g.axes[2], true
		for dz := -a.span(r); dz <= a.span(r); dz++ {
			plane, ok := a.move(z, dz)
			if !ok {
				continue
			}
			g.plane(shape, x, y, plane, shape.left(r, dz), dz == 0)(func(m *M, at CellOffset2D) bool {
				more = yield(m, CellOffset3D{at.DX, at.DY, dz})
				return more
			})
			if !more {
				return
			}
		}
	}
}

// plane yields the cells around x and y at one z. If it is hollow, it leaves out the middle one.
func (g *grid[M]) plane(shape neighbourhood, x, y, z, r int32, hollow bool) iter.Seq2[*M, CellOffset2D] {
	return func(yield func(*M, CellOffset2D) bool) {
		ax, ay := &g.axes[0], &g.axes[1]
		for dy := -ay.span(r); dy <= ay.span(r); dy++ {
			row, rowOK := ay.move(y, dy)
			start, span := g.index(0, row, z), ax.span(shape.left(r, dy))
			for dx := -span; dx <= span; dx++ {
				if hollow && dx|dy == 0 {
					continue
				}
				if column, ok := ax.move(x, dx); rowOK && ok && !yield(&g.cells[start+column], CellOffset2D{dx, dy}) {
					return
				}
			}
		}
	}
}

// centre checks a neighbourhood, and wraps its centre.
func (g *lattice) centre(hasZ bool, x, y, z, r int32) (_, _, _ int32) {
	if r < 0 {
		panic("messaging: the radius of a neighbourhood is negative")
	}
	if !g.holds(hasZ, x, y, z) {
		if x, y, z = g.wrap(hasZ, x, y, z); !g.holds(hasZ, x, y, z) {
			panic("messaging: the centre of a neighbourhood is outside the grid")
		}
	}
	return x, y, z
}

// wrap brings a place onto the wrapped axes. Callers pass a constant for hasZ, so that a 2D kernel holds no trace of z.
func (g *lattice) wrap(hasZ bool, x, y, z int32) (_, _, _ int32) {
	if hasZ {
		z = g.axes[2].wrap(z)
	}
	return g.axes[0].wrap(x), g.axes[1].wrap(y), z
}

func (g *lattice) holds(hasZ bool, x, y, z int32) bool {
	return g.axes[0].holds(x) && g.axes[1].holds(y) && (!hasZ || g.axes[2].holds(z))
}

// cell returns the index of a cell, or g.outside.
func (g *lattice) cell(hasZ bool, x, y, z int32) int32 {
	if !g.holds(hasZ, x, y, z) {
		if x, y, z = g.wrap(hasZ, x, y, z); !g.holds(hasZ, x, y, z) {
			return g.outside
		}
	}
	return g.index(x, y, z)
}

func (g *lattice) index(x, y, z int32) int32 { return (z*g.axes[1].size+y)*g.axes[0].size + x }

// cellSet has a bit for each cell.
type cellSet []uint32

func (s cellSet) has(cell int32) bool { return s[cell>>5]>>uint32(cell&31)&1 != 0 }

func (a *gridAxis) holds(v int32) bool { return uint32(v) < uint32(a.size) }

// span returns the farthest offset worth trying. It depends on no place, so that the lanes keep in step, and a small
// constant radius stays a constant, so that a kernel's loops unroll.
func (a *gridAxis) span(r int32) int32 {
	if r <= 1 {
		return r
	}
	return min(r, a.up)
}

// move returns the place at an offset, unless that leaves the axis or repeats the cell of a shorter offset.
func (a *gridAxis) move(v, d int32) (to int32, ok bool) {
	to, ok = v+d, uint32(d+a.down) <= uint32(a.down+a.up)
	if !a.holds(to) {
		return a.shift(to), ok && a.period != 0
	}
	return to, ok
}

// shift moves a place that is off the axis one period towards it.
func (a *gridAxis) shift(v int32) int32 {
	if v < 0 {
		return v + a.period
	}
	return v - a.period
}

// wrap brings any place onto a wrapped axis. Only one that is over a period away costs a division.
func (a *gridAxis) wrap(v int32) int32 {
	if a.period == 0 || a.holds(v) {
		return v
	}
	if v = a.shift(v); !a.holds(v) {
		if v %= a.size; v < 0 {
			v += a.size
		}
	}
	return v
}
