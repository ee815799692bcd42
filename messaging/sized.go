package messaging

import (
	"fmt"
	"io"
	"iter"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/sized"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// sizedList is a spatial list whose messages each have a radius. Once it is finalized, the wide ones are twice in sorted.
type sizedList[M any] struct {
	spatial[M]
	radii []float32   // In output order.
	tiers sized.Tiers `slot:"tiers"`
	usual float32     // The radius of a usual query. The least that an index takes stands for zero.
}

// usualRadius returns the radius for which to tune the index.
func usualRadius(radius float32) float32 {
	if radius == 0 {
		return index.MinLength
	}
	return radius
}

func (l *sizedList[M]) init(outer step.List, dims int, radius float32, options []Option) error {
	if err := l.spatial.init(outer, dims, usualRadius(radius), options); err != nil {
		return err
	}
	l.radii = make([]float32, 0, cap(l.at[0]))
	l.tune(usualRadius(radius))
	return nil
}

func (l *sizedList[M]) tune(usual float32) {
	l.usual, l.all.Tiers, l.others.Tiers = usual, &l.tiers, &l.tiers
}

// Radius returns the radius that the list was made with.
func (l *sizedList[M]) Radius() float32 {
	if l.usual == index.MinLength {
		return 0
	}
	return l.usual
}

func (l *sizedList[M]) output(msg M, x, y, z, radius float32) error {
	if err := sized.CheckRadius(radius); err != nil {
		return err
	}
	if err := l.spatial.output(msg, x, y, z); err != nil {
		return err
	}
	l.radii = append(l.radii, radius)
	return nil
}

func (l *sizedList[M]) outputAll(msgs []M, radii []float32, at ...[]float32) error {
	if err := sized.CheckRadii(radii, len(msgs), "message"); err != nil {
		return err
	}
	if err := l.spatial.outputAll(msgs, at...); err != nil {
		return err
	}
	l.radii = append(l.radii, radii...)
	return nil
}

func (l *sizedList[M]) truncate(n int) {
	l.spatial.truncate(n)
	l.radii = l.radii[:n]
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *sizedList[M]) Clear() {
	l.spatial.Clear()
	l.tiers.Invalidate()
	l.radii = l.radii[:0]
}

// Finalize ends writing, sorts the messages and allows reading. A second call does nothing.
func (l *sizedList[M]) Finalize() { must(l.finalize(nil)) }

// Seal implements [step.List]. It is Finalize on several workers, with the same result.
func (l *sizedList[M]) Seal(s *step.Scope) error { return l.finalize(s.Pool) }

func (l *sizedList[M]) finalize(pool *parallel.Pool) error {
	if l.finalized {
		return nil
	}
	if err := l.usable(); err != nil {
		return err
	}
	if err := l.tiers.Build(&l.source.Index, l.usual, l.at, l.radii, pool); err != nil {
		return err
	}
	l.arrange(l.tiers.Order, pool)
	return nil
}

func (l *sizedList[M]) touching(x, y, z, r float32) iter.Seq2[*M, float32] {
	return func(yield func(*M, float32) bool) {
		must(l.checkRead(x, y, z, r))
		var p sized.Probe
		for p.Aim(&l.tiers, x, y, z, r); p.More(&l.tiers); {
			for k, i := range p.Hits[:p.Next(&l.tiers)] {
				if !yield(&l.sorted[i], p.D2[k]) {
					return
				}
			}
		}
	}
}

func (l *sizedList[M]) geometry() geometry[float32] {
	g := geometryOf(&l.source.Index)
	g.Radius = l.usual
	return g
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *sizedList[M]) SaveState(w io.Writer) error {
	if err := savePlaced(w, &l.spatial, l.geometry(), &l.at); err != nil {
		return err
	}
	return codec.WriteSlice(w, l.radii)
}

func (l *sizedList[M]) load(outer step.List, dims int, r io.Reader) error {
	s, err := readPlaced(r, &l.spatial, l.geometry(), dims)
	if err != nil {
		return err
	}
	radii, err := readRadii(r, len(s.msgs))
	if err != nil {
		return err
	}
	if err := l.adopt(outer, s, l.geometry()); err != nil {
		return err
	}
	l.tiers.Invalidate()
	l.tune(s.geometry.Radius)
	if l.radii = radii; s.finalized {
		return l.finalize(nil)
	}
	return nil
}

func readRadii(r io.Reader, n int) ([]float32, error) {
	radii, err := codec.ReadSlice[float32](r, n)
	if err != nil {
		return nil, err
	}
	if err := sized.CheckRadii(radii, n, "point"); err != nil {
		return nil, fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
	}
	return radii, nil
}
