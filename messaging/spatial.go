package messaging

import (
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// spatial is a list of messages with positions, in either number of dimensions. In 2D every z is zero, and none is stored.
type spatial[M any] struct {
	store[M]
	in     [3][]float32 // The wrapped positions, in output order.
	sorted []M          // The messages in the index's order, once finalized.
	index  index
	outer  step.List // The Spatial2D or Spatial3D that this is part of.

	settling settling
}

func (l *spatial[M]) init(outer step.List, dims int, radius float32, options []Option) error {
	c, err := newConfig(dims, options)
	if err != nil {
		return err
	}
	if err := l.index.init(c, radius); err != nil {
		return err
	}
	l.outer, l.store, l.sorted = outer, newStore[M](c.capacity), make([]M, 0, c.capacity)
	for axis := range dims {
		l.in[axis] = make([]float32, 0, c.capacity)
	}
	return nil
}

// Radius returns the radius that the list was made with.
func (l *spatial[M]) Radius() float32 { return l.index.radius }

func (l *spatial[M]) output(msg M, x, y, z float32) error {
	axes := &l.index.axes
	if l.finalized || len(l.msgs) == MaxMessages {
		return l.admit(1)
	}
	if !axes[0].holds(x) || !axes[1].holds(y) || !axes[2].holds(z) {
		if err := checkPosition(x, y, z); err != nil {
			return err
		}
		x, y, z = axes[0].wrap(x), axes[1].wrap(y), axes[2].wrap(z)
	}
	l.msgs = append(l.msgs, msg)
	l.in[0] = append(l.in[0], x)
	l.in[1] = append(l.in[1], y)
	if l.index.dims == 3 {
		l.in[2] = append(l.in[2], z)
	}
	return nil
}

func (l *spatial[M]) outputAll(msgs []M, at ...[]float32) error {
	for axis, column := range at {
		if len(column) != len(msgs) {
			return fmt.Errorf("%w: %d messages, and %d values of %c", asm.ErrLength, len(msgs), len(column), axisNames[axis])
		}
	}
	if err := l.admit(len(msgs)); err != nil {
		return err
	}
	base := len(l.msgs)
	l.msgs = append(l.msgs, msgs...)
	for axis, column := range at {
		l.in[axis] = append(l.in[axis], column...)
	}
	if i, err := l.settle(base, nil); err != nil {
		l.truncate(base)
		return fmt.Errorf("message %d: %w", i-base, err)
	}
	return nil
}

// settle wraps the positions from base on, or returns the first message whose position is not finite.
func (l *spatial[M]) settle(base int, pool *parallel.Pool) (int, error) {
	j, tasks := &l.settling, blocks(len(l.msgs)-base)
	if tasks == 0 {
		return 0, nil
	}
	j.axes, j.bad = l.index.axes[:l.index.dims], resize(j.bad, tasks)
	for axis := range j.axes {
		j.at[axis] = l.in[axis][base:]
	}
	pool.Do(tasks, j)
	if i := slices.Min(j.bad); i < MaxMessages {
		at := pointAt(&j.at, i)
		return base + i, checkPosition(at[0], at[1], at[2])
	}
	return 0, nil
}

type settling struct {
	axes []axis
	at   [3][]float32
	bad  []int // For each block, the first position that is not finite, or MaxMessages.
}

func (j *settling) Task(_, task int) {
	j.bad[task] = MaxMessages
	for axis := range j.axes {
		if i := j.axes[axis].settle(block(j.at[axis], task)); i >= 0 {
			j.bad[task] = min(j.bad[task], task*blockSize+i)
		}
	}
}

func (l *spatial[M]) truncate(n int) {
	l.store.truncate(n)
	for axis := range l.index.dims {
		l.in[axis] = l.in[axis][:n]
	}
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *spatial[M]) Clear() {
	l.truncate(0)
	l.reset()
	l.sorted = l.release(l.sorted)
}

// Finalize ends writing, sorts the messages and allows reading. A second call does nothing.
func (l *spatial[M]) Finalize() { must(l.finalize(nil)) }

// Seal implements [step.List]. It is Finalize on several workers, with the same result.
func (l *spatial[M]) Seal(s *step.Scope) error { return l.finalize(s.Pool) }

func (l *spatial[M]) finalize(pool *parallel.Pool) error {
	if l.finalized {
		return nil
	}
	if err := l.index.build(l.in, pool); err != nil {
		return err
	}
	l.sorted = resize(l.sorted, len(l.msgs))
	if unsafe.Sizeof(l.msgs[0]) > 0 {
		pool.Do(blocks(len(l.msgs)), (*payloadJob[M])(l))
	}
	l.finalized = true
	return nil
}

// payloadJob puts the messages in the index's order.
type payloadJob[M any] spatial[M]

func (l *payloadJob[M]) Task(_, task int) {
	gather(block(l.sorted, task), l.msgs, block(l.index.order, task))
}

// checkRead reports why a query cannot be answered.
func (l *spatial[M]) checkRead(x, y, z, r float32) error {
	if l.finalized && validQuery(x, y, z, r) {
		return nil
	}
	return readError{x, y, z, r}.Unwrap()
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *spatial[M]) SaveState(w io.Writer) error {
	if err := l.save(w); err != nil {
		return err
	}
	for _, column := range l.in[:l.index.dims] {
		if err := codec.WriteSlice(w, column); err != nil {
			return err
		}
	}
	return nil
}

// LoadState implements [step.State].
func (l *spatial[M]) LoadState(r io.Reader) error {
	loaded, err := loadStore[M](r)
	if err != nil {
		return err
	}
	var in [3][]float32
	for axis := range l.index.dims {
		if in[axis], err = codec.ReadSlice[float32](r, len(loaded.msgs)); err != nil {
			return err
		}
		if len(in[axis]) != len(loaded.msgs) {
			return fmt.Errorf("%w: %d messages with %d positions", codec.ErrCorrupt, len(loaded.msgs), len(in[axis]))
		}
		if i := l.index.axes[axis].settle(in[axis]); i >= 0 {
			return fmt.Errorf("%w: message %d: %w", codec.ErrCorrupt, i, errPosition(axis, in[axis][i]))
		}
	}
	l.store, l.in, l.finalized = loaded, in, false
	if loaded.finalized {
		return l.finalize(nil)
	}
	return nil
}
