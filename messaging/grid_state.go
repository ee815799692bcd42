package messaging

import (
	"fmt"
	"io"
	"slices"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/countsort"
)

// gridShape starts the state of a grid, whose cell numbers mean other places in any other.
type gridShape struct {
	Sides [3]int32
	Wraps [3]bool
}

func (g *lattice) shape() (s gridShape) {
	for i, a := range g.axes {
		s.Sides[i], s.Wraps[i] = a.size, a.period != 0
	}
	return s
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (g *grid[M]) SaveState(w io.Writer) error {
	if g.self != g {
		return errNotMade
	}
	if err := codec.WritePreamble(w, g.shape()); err != nil {
		return err
	}
	msgs := g.msgs
	if g.finalized { // A reader may have changed a cell through its pointer.
		msgs = make([]M, len(g.filled))
		countsort.Gather(msgs, g.cells, g.filled)
	}
	if err := g.save(w, msgs); err != nil {
		return err
	}
	return codec.WriteSlice(w, g.filled)
}

// LoadState implements [step.State]. It refuses the state of a grid with other sides or wrapping.
func (g *grid[M]) LoadState(r io.Reader) error {
	if g.self != g {
		return errNotMade
	}
	shape, r, err := codec.ReadPreamble(r, g.shape())
	if err != nil {
		return err
	}
	if shape != g.shape() {
		return fmt.Errorf("%w: it is %+v, and the saved one was %+v: make it so before loading", ErrInvalidGrid, g.shape(), shape)
	}
	loaded, err := readSaved[M](r)
	if err != nil {
		return err
	}
	filled, err := codec.ReadSlice[int32](r, len(loaded.msgs))
	if err != nil {
		return err
	}
	if len(filled) != len(loaded.msgs) {
		return fmt.Errorf("%w: %d messages in %d cells", codec.ErrCorrupt, len(loaded.msgs), len(filled))
	}
	fresh := g.lattice
	fresh.written, fresh.filled = make(cellSet, len(g.written)), nil
	if i := slices.IndexFunc(filled, func(cell int32) bool { return cell < 0 || cell > g.outside || !fresh.take(cell) }); i >= 0 {
		return fmt.Errorf("%w: cell %d is written twice, or is none of the grid's %d", codec.ErrCorrupt, filled[i], g.outside)
	}
	g.Clear()
	g.restore(loaded)
	if g.lattice = fresh; loaded.finalized {
		return g.finalize(nil)
	}
	return nil
}
