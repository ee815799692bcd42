package messaging

import (
	"cmp"
	"fmt"
	"iter"
	"unsafe"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// spatial64 is a spatial list with float64 positions. Finalizing gives the list inside it their coarse forms to index.
type spatial64[M any] struct {
	spatial[M]
	exact  [3][]float64   // The wrapped positions, in output order.
	points precise.Points `slot:"points"`
	radius float64
}

func (l *spatial64[M]) init(outer step.List, dims int, radius float64, options []Option64) error {
	c, err := newConfig64(dims, options)
	if err = cmp.Or(err, index.CheckRadius(radius)); err != nil {
		return err
	}
	if err := memory.Check(c.Coarse.Capacity, 2*(unsafe.Sizeof(l.msgs[0])+uintptr(12*dims))+4); err != nil {
		return fmt.Errorf("a capacity of %d: %w", c.Coarse.Capacity, err)
	}
	if err := l.configure(outer, c.Coarse, float32(radius)); err != nil {
		return err
	}
	l.points.Init(c)
	l.radius = radius
	for axis := range dims {
		l.exact[axis], l.points.Sorted[axis] = make([]float64, 0, c.Coarse.Capacity), make([]float64, 0, c.Coarse.Capacity)
	}
	return nil
}

// Radius returns the radius that the list was made with.
func (l *spatial64[M]) Radius() float64 { return l.radius }

func (l *spatial64[M]) output(msg M, x, y, z float64) error {
	if err := cmp.Or(l.usable(), l.admit(1), index.CheckPosition(x, y, z)); err != nil {
		return err
	}
	l.msgs = append(l.msgs, msg)
	at := [3]float64{x, y, z}
	for axis, v := range at[:l.dims()] {
		l.exact[axis] = append(l.exact[axis], l.points.Axes[axis].Wrap(v))
	}
	return nil
}

func (l *spatial64[M]) outputAll(msgs []M, at ...[]float64) error {
	if err := cmp.Or(checkLengths(len(msgs), at), l.usable(), l.admit(len(msgs))); err != nil {
		return err
	}
	var columns [3][]float64
	copy(columns[:], at)
	if i, err := precise.FirstInvalid(&columns, 0); err != nil {
		return fmt.Errorf("message %d: %w", i, err)
	}
	base := len(l.msgs)
	l.msgs = append(l.msgs, msgs...)
	for axis, column := range at {
		l.exact[axis] = append(l.exact[axis], column...)
	}
	l.points.WrapAll(&l.exact, base)
	return nil
}

func (l *spatial64[M]) truncate(n int) {
	l.store.truncate(n)
	for axis := range l.dims() {
		l.exact[axis] = l.exact[axis][:n]
	}
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *spatial64[M]) Clear() {
	l.spatial.Clear()
	l.truncate(0)
}

// Finalize ends writing, sorts the messages and allows reading. A second call does nothing.
func (l *spatial64[M]) Finalize() { must(l.finalize(nil)) }

// Seal implements [step.List]. It is Finalize on several workers, with the same result.
func (l *spatial64[M]) Seal(s *step.Scope) error { return l.finalize(s.Pool) }

func (l *spatial64[M]) finalize(pool *parallel.Pool) error {
	if l.finalized {
		return nil
	}
	if err := l.usable(); err != nil {
		return err
	}
	l.points.Centre(&l.exact)
	l.points.Coarsen(&l.at, &l.exact, pool)
	if err := l.spatial.finalize(pool); err != nil {
		return err
	}
	l.finalized = false // Memory may yet run out.
	l.points.Arrange(&l.exact, l.source.Index.Order, pool)
	l.finalized = true
	return nil
}

// checkRead reports why a query cannot be answered.
func (l *spatial64[M]) checkRead(x, y, z, r float64) error {
	if err := index.CheckQuery(x, y, z, r); err != nil {
		return err
	}
	if !l.finalized {
		return ErrNotFinalized
	}
	return l.usable()
}

func (l *spatial64[M]) nearby(x, y, z, r float64) iter.Seq2[*M, float64] {
	return func(yield func(*M, float64) bool) {
		must(l.checkRead(x, y, z, r))
		var p precise.Probe
		for p.Aim(&l.points, &l.source.Index, x, y, z, r); p.More(&l.source.Index); {
			for k, i := range p.Hits[:p.Next(&l.points, &l.source.Index)] {
				if !yield(&l.sorted[i], p.Exact[k]) {
					return
				}
			}
		}
	}
}
