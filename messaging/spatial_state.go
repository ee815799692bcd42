package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/step"
)

// geometry is the radius and the box of a list or a search. A state holds it, since a model may replace its list with
// another as it runs.
type geometry[F index.Float] struct {
	Dims     int32
	Radius   F
	Lo, Size [3]F // Both are zero on an open axis.
}

func geometryOf(ix *index.Index) geometry[float32] {
	g := geometry[float32]{Dims: int32(ix.Dims), Radius: ix.Radius}
	for axis, a := range ix.Axes[:ix.Dims] {
		if a.Wraps() {
			g.Lo[axis], g.Size[axis] = a.Lo, a.Size
		}
	}
	return g
}

// apply checks a geometry that was read, and calls wrap for each periodic axis.
func (g geometry[F]) apply(wrap func(axis int, lo, size F)) error {
	if g.Dims != 2 && g.Dims != 3 || !index.ValidLength(g.Radius) {
		return fmt.Errorf("%w: %d axes, and a radius of %v", codec.ErrCorrupt, g.Dims, g.Radius)
	}
	for axis, size := range g.Size {
		if size == 0 {
			continue
		}
		if err := checkAxis(int(g.Dims), axis, g.Lo[axis], size); err != nil {
			return fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
		}
		wrap(axis, g.Lo[axis], size)
	}
	return nil
}

func configOf(g geometry[float32]) (index.Config, error) {
	c := index.Unbounded(int(g.Dims))
	err := g.apply(func(axis int, lo, size float32) { c.Axes[axis] = periodic.Over(lo, size) })
	return c, err
}

func writeColumns[F index.Float](w io.Writer, columns [][]F) error {
	for _, column := range columns {
		if err := codec.WriteSlice(w, column); err != nil {
			return err
		}
	}
	return nil
}

// readColumns reads columns of one length.
func readColumns[F index.Float](r io.Reader, dims int) (at [3][]F, err error) {
	for axis := range dims {
		if at[axis], err = codec.ReadSlice[F](r, MaxMessages); err != nil {
			return at, err
		}
		if len(at[axis]) != len(at[0]) {
			return at, fmt.Errorf("%w: %d values of x, and %d of %c", codec.ErrCorrupt, len(at[0]), len(at[axis]), index.AxisNames[axis])
		}
	}
	return at, nil
}

// placed is the state of a spatial list.
type placed[M any, F index.Float] struct {
	geometry geometry[F]
	saved[M]
	at [3][]F
}

func savePlaced[M any, F index.Float](w io.Writer, l *spatial[M], g geometry[F], at *[3][]F) error {
	if l.public() == nil {
		return errNotMade
	}
	if err := codec.WritePreamble(w, g); err != nil {
		return err
	}
	if err := l.save(w, l.inOutputOrder(l.sorted, l.order)); err != nil {
		return err
	}
	return writeColumns(w, at[:l.dims()])
}

// readPlaced reads a state for l, which may be a zero value.
func readPlaced[M any, F index.Float](r io.Reader, l *spatial[M], current geometry[F], dims int) (s placed[M, F], err error) {
	if l.outer != nil && l.public() == nil {
		return s, errNotMade
	}
	if err := asm.CheckThread(); err != nil {
		return s, err
	}
	if s.geometry, r, err = codec.ReadPreamble(r, current); err != nil {
		return s, err
	}
	if int(s.geometry.Dims) != dims {
		return s, fmt.Errorf("%w: it is that of a list in %dD, and this one is in %dD", codec.ErrCorrupt, s.geometry.Dims, dims)
	}
	if s.saved, err = readSaved[M](r); err != nil {
		return s, err
	}
	if s.at, err = readColumns[F](r, dims); err == nil && len(s.at[0]) != len(s.msgs) {
		err = fmt.Errorf("%w: %d messages with %d positions", codec.ErrCorrupt, len(s.msgs), len(s.at[0]))
	}
	return s, err
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *spatial[M]) SaveState(w io.Writer) error {
	return savePlaced(w, l, geometryOf(&l.source.Index), &l.at)
}

// LoadState implements [step.State]. The list takes the radius and the box of the one that was saved.
func (l *Spatial2D[M]) LoadState(r io.Reader) error { return l.load(l, 2, r) }

// LoadState implements [step.State]. The list takes the radius and the box of the one that was saved.
func (l *Spatial3D[M]) LoadState(r io.Reader) error { return l.load(l, 3, r) }

func (l *spatial[M]) load(outer step.List, dims int, r io.Reader) error {
	current := geometryOf(&l.source.Index)
	s, err := readPlaced(r, l, current, dims)
	if err != nil {
		return err
	}
	if err := l.adopt(outer, s, current); err != nil || !s.finalized {
		return err
	}
	return l.finalize(nil)
}

// adopt takes over a state that was read, and leaves the list to be finalized. If it fails, nothing has changed.
func (l *spatial[M]) adopt(outer step.List, s placed[M, float32], current geometry[float32]) error {
	c, err := configOf(s.geometry)
	if err != nil {
		return err
	}
	var box index.Index // The list stays as it is until the positions have passed.
	if err := box.Init(c, s.geometry.Radius); err != nil {
		return err
	}
	if i, err := new(wrapJob).run(&box, s.at, 0, nil); err != nil {
		return fmt.Errorf("%w: message %d: %w", codec.ErrCorrupt, i, err)
	}
	if s.geometry != current {
		if err := l.source.Index.Init(c, s.geometry.Radius); err != nil {
			return err
		}
	}
	l.join(outer)
	l.Clear()
	l.restore(s.saved)
	l.at, l.mostOwn = s.at, mostFromOne(s.senders)
	return nil
}
