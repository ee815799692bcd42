package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/step"
)

// geometry is the radius and the box of a list or a search. A state holds it, since a model may replace its list with
// another as it runs.
type geometry struct {
	Dims     int32
	Radius   float32
	Lo, Size [3]float32 // Both are zero on an open axis.
}

func geometryOf(ix *index.Index) geometry {
	g := geometry{Dims: int32(ix.Dims), Radius: ix.Radius}
	for axis, a := range ix.Axes[:ix.Dims] {
		if a.Wraps() {
			g.Lo[axis], g.Size[axis] = a.Lo, a.Size
		}
	}
	return g
}

// config checks a geometry that was read.
func (g geometry) config() (index.Config, error) {
	if g.Dims != 2 && g.Dims != 3 || !index.ValidLength(g.Radius) {
		return index.Config{}, fmt.Errorf("%w: %d axes, and a radius of %v", codec.ErrCorrupt, g.Dims, g.Radius)
	}
	var options []Option
	for axis, size := range g.Size {
		if size != 0 {
			options = append(options, PeriodicAxis(axis, g.Lo[axis], size))
		}
	}
	c, err := newConfig(int(g.Dims), options)
	if err != nil {
		return c, fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	return c, nil
}

func writeColumns(w io.Writer, columns [][]float32) error {
	for _, column := range columns {
		if err := codec.WriteSlice(w, column); err != nil {
			return err
		}
	}
	return nil
}

// readColumns reads columns of one length.
func readColumns(r io.Reader, dims int) (at [3][]float32, err error) {
	for axis := range dims {
		if at[axis], err = codec.ReadSlice[float32](r, MaxMessages); err != nil {
			return at, err
		}
		if len(at[axis]) != len(at[0]) {
			return at, fmt.Errorf("%w: %d values of x, and %d of %c", codec.ErrCorrupt, len(at[0]), len(at[axis]), index.AxisNames[axis])
		}
	}
	return at, nil
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *spatial[M]) SaveState(w io.Writer) error {
	if l.public() == nil {
		return errNotMade
	}
	if err := codec.WritePreamble(w, geometryOf(&l.source.Index)); err != nil {
		return err
	}
	if err := l.save(w, l.inOutputOrder(l.sorted, l.source.Index.Order)); err != nil {
		return err
	}
	return writeColumns(w, l.at[:l.dims()])
}

// LoadState implements [step.State]. The list takes the radius and the box of the one that was saved.
func (l *Spatial2D[M]) LoadState(r io.Reader) error { return l.load(l, 2, r) }

// LoadState implements [step.State]. The list takes the radius and the box of the one that was saved.
func (l *Spatial3D[M]) LoadState(r io.Reader) error { return l.load(l, 3, r) }

func (l *spatial[M]) load(outer step.List, dims int, r io.Reader) error {
	if l.outer != nil && l.public() == nil {
		return errNotMade
	}
	if err := asm.CheckThread(); err != nil {
		return err
	}
	g, r, err := codec.ReadPreamble(r, geometryOf(&l.source.Index))
	if err != nil {
		return err
	}
	c, err := g.config()
	if err != nil {
		return err
	}
	if c.Dims != dims {
		return fmt.Errorf("%w: it is that of a list in %dD, and this one is in %dD", codec.ErrCorrupt, c.Dims, dims)
	}
	loaded, at, err := readPlaced[M](r, c, g.Radius)
	if err != nil {
		return err
	}
	if g != geometryOf(&l.source.Index) {
		if err := l.source.Index.Init(c, g.Radius); err != nil {
			return err
		}
	}
	l.outer = outer
	l.Clear()
	l.restore(loaded)
	if l.at = at; loaded.finalized {
		return l.finalize(nil)
	}
	return nil
}

// readPlaced reads messages and their positions, which it brings into the box.
func readPlaced[M any](r io.Reader, c index.Config, radius float32) (loaded saved[M], at [3][]float32, err error) {
	if loaded, err = readSaved[M](r); err != nil {
		return loaded, at, err
	}
	if at, err = readColumns(r, c.Dims); err != nil {
		return loaded, at, err
	}
	if len(at[0]) != len(loaded.msgs) {
		return loaded, at, fmt.Errorf("%w: %d messages with %d positions", codec.ErrCorrupt, len(loaded.msgs), len(at[0]))
	}
	var box index.Index
	if err := box.Init(c, radius); err != nil {
		return loaded, at, err
	}
	if i, err := new(wrapJob).run(&box, at, 0, nil); err != nil {
		return loaded, at, fmt.Errorf("%w: message %d: %w", codec.ErrCorrupt, i, err)
	}
	return loaded, at, nil
}
