package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/step"
)

func geometryOf64(p *precise.Points, radius float64) geometry[float64] {
	g := geometry[float64]{Dims: int32(p.Dims), Radius: radius}
	for axis, a := range p.Axes[:p.Dims] {
		if a.Wraps() {
			g.Lo[axis], g.Size[axis] = a.Lo, a.Size
		}
	}
	return g
}

func config64Of(g geometry[float64]) (precise.Config, error) {
	c := precise.Unbounded(int(g.Dims))
	err := g.apply(c.SetPeriodic)
	return c, err
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *spatial64[M]) SaveState(w io.Writer) error {
	return savePlaced(w, &l.spatial, geometryOf64(&l.points, l.radius), &l.exact)
}

func (l *spatial64[M]) load(outer step.List, dims int, r io.Reader) error {
	current := geometryOf64(&l.points, l.radius)
	s, err := readPlaced(r, &l.spatial, current, dims)
	if err != nil {
		return err
	}
	c, err := config64Of(s.geometry)
	if err != nil {
		return err
	}
	if i, err := precise.FirstInvalid(&s.at, 0); err != nil {
		return fmt.Errorf("%w: message %d: %w", codec.ErrCorrupt, i, err)
	}
	if s.geometry != current {
		if err := l.source.Index.Init(c.Coarse, float32(s.geometry.Radius)); err != nil {
			return err
		}
		l.points.Init(c)
	}
	l.join(outer)
	l.radius = s.geometry.Radius
	l.Clear()
	l.restore(s.saved)
	l.exact = s.at
	if l.points.WrapAll(&l.exact, 0); s.finalized {
		return l.finalize(nil)
	}
	return nil
}
