package messaging

import (
	"slices"

	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/step"
)

// GridOut2D is the field through which a rule writes a [Grid2D] list.
type GridOut2D[M any] struct{ gridOut[M] }

// GridOut3D is the field through which a rule writes a [Grid3D] list.
type GridOut3D[M any] struct{ gridOut[M] }

// GridIn2D is the field through which a rule reads a [Grid2D] list.
type GridIn2D[M any] struct{ gridIn[M] }

// GridIn3D is the field through which a rule reads a [Grid3D] list.
type GridIn3D[M any] struct{ gridIn[M] }

// gridLink links to outer, the Grid2D or Grid3D that g is part of.
func gridLink[M any](g *grid[M], outer step.List, writes bool) (step.Link, error) {
	attached, err := link(g, writes)
	attached.List = outer
	return attached, err
}

type gridIn[M any] struct {
	list  *grid[M]
	outer step.List
}

// Link implements [step.Port].
func (in *gridIn[M]) Link() (step.Link, error) { return gridLink(in.list, in.outer, false) }

// Begin implements [step.Port].
func (in *gridIn[M]) Begin(*step.Scope) error { return in.list.beginReading() }

// End implements [step.Port].
func (in *gridIn[M]) End(*step.Scope) error { return nil }

type gridOut[M any] struct {
	list  *grid[M]
	outer step.List
	draft draft[M]
	at    [3]step.Column[int32]
}

// Link implements [step.Port].
func (o *gridOut[M]) Link() (step.Link, error) { return gridLink(o.list, o.outer, true) }

// Begin implements [step.Port].
func (o *gridOut[M]) Begin(s *step.Scope) error {
	for axis := range o.list.dims {
		o.at[axis] = resize(o.at[axis], len(s.IDs))
	}
	return o.draft.begin(&o.list.store, s)
}

// End implements [step.Port]. If a cell is taken or outside the grid it names the agent, and publishes nothing.
func (o *gridOut[M]) End(s *step.Scope) error {
	g := o.list
	if err := o.draft.end(&g.store, s); err != nil {
		return err
	}
	if err := g.takeAll(o.at, o.draft.sent); err != nil {
		err = g.blame(len(g.filled), err)
		g.free(o.draft.base)
		g.truncate(o.draft.base)
		return err
	}
	return nil
}

// takeAll takes the cells of the rows that sent a message, up to the first that it cannot.
func (g *lattice) takeAll(at [3]step.Column[int32], sent []bool) error {
	g.filled = slices.Grow(g.filled, len(sent))
	solid := g.dims == 3
	for row := layout.NextFlagged(sent, 0); row < len(sent); row = layout.NextFlagged(sent, row+1) {
		x, y, z := at[0][row], at[1][row], int32(0)
		if solid {
			z = at[2][row]
		}
		// The call that wraps is too large to inline, and seldom needed.
		cell := g.index(x, y, z)
		if !g.holds(true, x, y, z) {
			cell = g.cell(true, x, y, z)
		}
		if !g.take(cell) {
			return g.refusal(x, y, z)
		}
	}
	return nil
}
