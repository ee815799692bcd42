package messaging

import (
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/step"
)

// GridOut2D is the field through which a rule writes a [Grid2D] list.
type GridOut2D[M any] struct{ port gridOut[M] }

// GridOut3D is the field through which a rule writes a [Grid3D] list.
type GridOut3D[M any] struct{ port gridOut[M] }

// GridIn2D is the field through which a rule reads a [Grid2D] list.
type GridIn2D[M any] struct{ port reader[*grid[M]] }

// GridIn3D is the field through which a rule reads a [Grid3D] list.
type GridIn3D[M any] struct{ port reader[*grid[M]] }

type gridOut[M any] struct {
	list   *grid[M]
	outbox outbox[M]
	at     [3]outColumn[int32] `slot:"at"`
}

func (o *gridOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *gridOut[M]) Begin(s *step.Scope) error {
	for axis := range o.list.dims {
		o.at[axis].resize(len(s.IDs))
	}
	return o.outbox.begin(&o.list.store, s)
}

// End names the agent if a cell is taken or outside the grid.
func (o *gridOut[M]) End(s *step.Scope) error {
	g := o.list
	if err := o.outbox.end(&g.store, s); err != nil {
		return err
	}
	err := g.takeAll(&o.at, len(g.msgs)-o.outbox.base, o.outbox.keep)
	if err != nil {
		err = g.blame(len(g.filled), err)
		o.Undo(s)
	}
	return err
}

func (o *gridOut[M]) Undo(*step.Scope) {
	o.list.free(o.outbox.base)
	o.list.truncate(o.outbox.base)
}

// takeAll takes the cells of n messages, up to the first that it cannot. Their rows are in keep, unless all rows sent.
func (g *lattice) takeAll(at *[3]outColumn[int32], n int, keep []int32) error {
	g.filled = buffer.Grow(g.filled, n)
	xs, ys, zs, hasZ := at[0].rows, at[1].rows, at[2].rows, g.dims == 3
	for row := range n {
		if keep != nil {
			row = int(keep[row])
		}
		x, y, z := xs[row], ys[row], int32(0)
		if hasZ {
			z = zs[row]
		}
		// The call that wraps is too large to inline, and seldom needed.
		cell := g.index(x, y, z)
		if !g.holds(true, x, y, z) {
			cell = g.cell(true, x, y, z)
		}
		if !g.take(cell) {
			return g.errCell(x, y, z)
		}
	}
	return nil
}
