package space

import (
	"fmt"
	"io"
	"slices"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/codec"
)

// continuousShape starts the state of a continuous space, since a model may replace its space with another as it runs.
type continuousShape[F Float] struct {
	Size     Vec[F]
	Spacing  F
	Periodic bool
}

// gridShape starts the state of a grid.
type gridShape struct {
	Size                Cell
	Periodic, Exclusive bool
}

func (s *Continuous[F, V]) shape() continuousShape[F] {
	return continuousShape[F]{s.size, s.spacing, s.periodic}
}

func (g *Grid[V]) shape() gridShape { return gridShape{g.size, g.periodic, g.exclusive} }

// SaveState implements [step.State]. It fails unless V is made of numbers and bools.
func (s *Continuous[F, V]) SaveState(w io.Writer) error {
	if !s.isOriginal() {
		return errNotMade
	}
	if err := codec.WritePreamble(w, s.shape()); err != nil {
		return err
	}
	entries := buffer.Grow([]Entry[Vec[F], V](nil), s.Len())
	for _, b := range s.blocks {
		entries = append(entries, s.entries[b.start:b.end]...)
	}
	if err := codec.WriteSlice(w, entries); err != nil {
		return err
	}
	return codec.WriteValue(w, int32(s.planned))
}

// LoadState implements [step.State]. The space takes the box and the spacing of the one that was saved. One that follows a
// population is restored with that, and here only checks the bytes.
func (s *Continuous[F, V]) LoadState(r io.Reader) error { return s.read(r, !s.tracked) }

// read reads a saved state, and takes it over if told to keep it.
func (s *Continuous[F, V]) read(r io.Reader, keep bool) error {
	if s.self != nil && !s.isOriginal() {
		return errNotMade
	}
	shape, r, err := codec.ReadPreamble(r, s.shape())
	if err != nil {
		return err
	}
	b, err := checkedBox(shape.Size, shape.Spacing, shape.Periodic)
	if err != nil {
		return fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	entries, err := codec.ReadSlice[Entry[Vec[F], V]](r, MaxAgents)
	if err != nil {
		return err
	}
	planned, err := codec.ReadValue[int32](r)
	if err != nil {
		return err
	}
	if planned < minPlanned || planned > 2*MaxAgents || !fitsAgents(int(planned), len(entries)) {
		return fmt.Errorf("%w: bins for %d agents, where there are %d", codec.ErrCorrupt, planned, len(entries))
	}
	loaded := newContinuous[F, V](b, shape.Spacing, int(planned))
	if err := loaded.load(entries); err != nil || !keep {
		return err
	}
	s.init(b, shape.Spacing)
	s.continuousContent = loaded.continuousContent
	s.adopt(&loaded.directory)
	return nil
}

// SaveState implements [step.State]. It fails unless V is made of numbers and bools.
func (g *Grid[V]) SaveState(w io.Writer) error {
	if !g.isOriginal() {
		return errNotMade
	}
	if err := codec.WritePreamble(w, g.shape()); err != nil {
		return err
	}
	entries := buffer.Grow([]Entry[Cell, V](nil), g.Len())
	for e := range g.within(window{span{0, g.size.X}, span{0, g.size.Y}, span{0, g.size.Z}}) {
		entries = append(entries, e)
	}
	if err := codec.WriteSlice(w, entries); err != nil {
		return err
	}
	if err := codec.WriteValue(w, g.places != nil); err != nil {
		return err
	}
	return codec.WriteSlice(w, g.vacant)
}

// LoadState implements [step.State]. It refuses the state of a grid with another size or other options. A grid that follows
// a population is restored with that, and here only checks the bytes.
func (g *Grid[V]) LoadState(r io.Reader) error { return g.read(r, !g.tracked) }

// read reads a saved state, and takes it over if told to keep it.
func (g *Grid[V]) read(r io.Reader, keep bool) error {
	if g.self != nil && !g.isOriginal() {
		return errNotMade
	}
	shape, r, err := codec.ReadPreamble(r, g.shape())
	if err == nil && g.self == nil { // A step made the grid, so the newly built model has none.
		err = g.init(shape.Size, options{shape.Periodic, shape.Exclusive})
	}
	if err != nil {
		return err
	}
	if shape != g.shape() {
		return fmt.Errorf("%w: the grid is %+v, and the saved one was %+v: make it so before loading", ErrSize, g.shape(), shape)
	}
	entries, err := codec.ReadSlice[Entry[Cell, V]](r, MaxAgents)
	if err != nil {
		return err
	}
	listed, err := codec.ReadValue[bool](r)
	if err != nil {
		return err
	}
	vacant, err := codec.ReadSlice[int32](r, g.cells())
	if err != nil {
		return err
	}
	loaded := new(Grid[V])
	if err := loaded.init(g.size, g.options); err != nil {
		return err
	}
	if err := loaded.load(entries); err != nil {
		return err
	}
	if listed {
		loaded.listVacant()
	}
	if !slices.Equal(slices.Sorted(slices.Values(vacant)), loaded.vacant) {
		return fmt.Errorf("%w: the list of empty cells does not match the grid", codec.ErrCorrupt)
	}
	if !keep {
		return nil
	}
	for i, cell := range vacant {
		loaded.vacant[i], loaded.places[cell] = cell, int32(i)
	}
	g.gridContent = loaded.gridContent
	g.adopt(&loaded.directory)
	return nil
}
