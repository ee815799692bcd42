package messaging

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/nearest"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/internal/scanner"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// spatial is a list of messages with positions, in either number of dimensions. In 2D every z is zero, and none is stored.
type spatial[M any] struct {
	store[M]
	at     [3][]float32   `slot:"positions"` // The wrapped positions, in output order.
	sorted []M            `slot:"sorted"`    // The messages in the index's order, once finalized.
	order  []int32        // The place in output order of each of those.
	source scanner.Source `slot:"search"`
	outer  step.List      // The Spatial2D or Spatial3D that this is part of.

	// Rules search the source through these.
	all           scanner.Site    `slot:"all"`
	others        scanner.Site    `slot:"others"`
	byDistance    scanner.Site    `slot:"byDistance"`
	sortedSenders scanner.Senders `slot:"sortedSenders"`
	finders       nearest.Pool
	mostOwn       int32 `slot:"mostOwn"` // No agent has sent more of the messages.

	wrapping wrapJob
}

func (l *spatial[M]) init(outer step.List, dims int, radius float32, options []Option) error {
	c, err := newConfig(dims, options)
	if err != nil {
		return err
	}
	return l.configure(outer, c, radius)
}

func (l *spatial[M]) configure(outer step.List, c index.Config, radius float32) error {
	// Each message is held twice, with its position, and once more as a place in the order.
	if err := memory.Check(c.Capacity, 2*(unsafe.Sizeof(l.msgs[0])+uintptr(4*c.Dims))+4); err != nil {
		return fmt.Errorf("a capacity of %d: %w", c.Capacity, err)
	}
	if err := l.source.Index.Init(c, radius); err != nil {
		return err
	}
	l.store.init(c.Capacity)
	l.join(outer)
	l.sorted = make([]M, 0, c.Capacity)
	for axis := range c.Dims {
		l.at[axis] = make([]float32, 0, c.Capacity)
	}
	return nil
}

// join ties the parts of the list to each other.
func (l *spatial[M]) join(outer step.List) {
	l.outer, l.all, l.others = outer, scanner.Site{Source: &l.source}, scanner.Site{Source: &l.source, Senders: &l.sortedSenders}
	l.byDistance = scanner.Site{Source: &l.source, Finders: &l.finders}
}

func (l *spatial[M]) public() step.List {
	if !l.source.Index.IsOriginal() {
		return nil
	}
	return l.outer
}

func (l *spatial[M]) dims() int { return l.source.Index.Dims }

// usable reports why positions cannot be wrapped or sorted.
func (l *spatial[M]) usable() error {
	if !l.source.Index.IsOriginal() {
		return errNotMade
	}
	return asm.CheckThread()
}

// Radius returns the radius that the list was made with.
func (l *spatial[M]) Radius() float32 { return l.source.Index.Radius }

// inBox reports whether a position is finite and needs no wrapping. It is not generic, so that Go inlines another
// package's methods here whichever package instantiates the list.
func inBox(axes *[3]periodic.Axis, x, y, z float32) bool {
	return axes[0].Holds(x) && axes[1].Holds(y) && axes[2].Holds(z)
}

func (l *spatial[M]) output(msg M, x, y, z float32) error {
	axes := &l.source.Index.Axes
	if l.finalized || len(l.msgs) == MaxMessages {
		return l.admit(1)
	}
	if !inBox(axes, x, y, z) {
		if err := cmp.Or(l.usable(), index.CheckPosition(x, y, z)); err != nil {
			return err
		}
		x, y, z = axes[0].Wrap(x), axes[1].Wrap(y), axes[2].Wrap(z)
	}
	l.msgs = append(l.msgs, msg)
	l.at[0] = append(l.at[0], x)
	l.at[1] = append(l.at[1], y)
	if l.dims() == 3 {
		l.at[2] = append(l.at[2], z)
	}
	return nil
}

func checkLengths[F index.Float](msgs int, at [][]F) error {
	for axis, column := range at {
		if len(column) != msgs {
			return fmt.Errorf("%w: %d messages, and %d values of %c", asm.ErrLength, msgs, len(column), index.AxisNames[axis])
		}
	}
	return nil
}

func (l *spatial[M]) outputAll(msgs []M, at ...[]float32) error {
	if err := cmp.Or(checkLengths(len(msgs), at), l.usable(), l.admit(len(msgs))); err != nil {
		return err
	}
	base := len(l.msgs)
	l.msgs = append(l.msgs, msgs...)
	for axis, column := range at {
		l.at[axis] = append(l.at[axis], column...)
	}
	if i, err := l.wrapping.run(&l.source.Index, l.at, base, nil); err != nil {
		l.truncate(base)
		return fmt.Errorf("message %d: %w", i-base, err)
	}
	return nil
}

// wrapJob brings positions into an index's box.
type wrapJob struct {
	ix  *index.Index
	at  [3][]float32
	bad []int // For each block, the first position that is not finite, or MaxMessages.
}

// run wraps the positions from base on, in place, or returns the first that is not finite.
func (j *wrapJob) run(ix *index.Index, at [3][]float32, base int, pool *parallel.Pool) (int, error) {
	tasks := block.Count(len(at[0]) - base)
	if tasks == 0 {
		return 0, nil
	}
	j.ix, j.bad = ix, buffer.Resize(j.bad, tasks)
	for axis := range ix.Dims {
		j.at[axis] = at[axis][base:]
	}
	pool.Do(tasks, j)
	if i := slices.Min(j.bad); i < MaxMessages {
		return base + i, index.CheckPosition(index.PointAt(&j.at, i))
	}
	return 0, nil
}

func (j *wrapJob) Task(_, task int) {
	j.bad[task] = MaxMessages
	for axis := range j.ix.Dims {
		if i := j.ix.WrapColumn(axis, block.Of(j.at[axis], task)); i >= 0 {
			j.bad[task] = min(j.bad[task], task*block.Size+i)
		}
	}
}

func (l *spatial[M]) truncate(n int) {
	l.store.truncate(n)
	for axis := range l.dims() {
		l.at[axis] = l.at[axis][:n]
	}
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *spatial[M]) Clear() {
	if l.outer != nil && l.public() == nil {
		panic(errNotMade)
	}
	l.truncate(0)
	l.reset()
	l.sorted, l.mostOwn = l.release(l.sorted), 0
	l.source.Index.Invalidate()
	l.sortedSenders.Withdraw()
}

func (l *spatial[M]) beginReading(s *step.Scope) error {
	if err := l.store.beginReading(s); err != nil {
		return err
	}
	l.sortedSenders.Offer(l.senders, l.order, s.Pool)
	return nil
}

// Finalize ends writing, sorts the messages and allows reading. A second call does nothing.
func (l *spatial[M]) Finalize() { must(l.finalize(nil)) }

// Seal implements [step.List]. It is Finalize on several workers, with the same result.
func (l *spatial[M]) Seal(s *step.Scope) error { return l.finalize(s.Pool) }

func (l *spatial[M]) finalize(pool *parallel.Pool) error {
	if l.finalized {
		return nil
	}
	if err := l.usable(); err != nil {
		return err
	}
	if err := l.source.Index.Build(l.at, pool); err != nil {
		return err
	}
	l.arrange(l.source.Index.Order, pool)
	return nil
}

// arrange puts the messages in the order in which readers meet them, and allows reading.
func (l *spatial[M]) arrange(order []int32, pool *parallel.Pool) {
	l.order, l.sorted = order, buffer.Resize(l.sorted, len(order))
	if unsafe.Sizeof(l.msgs[0]) > 0 {
		pool.Do(block.Count(len(order)), (*payloadJob[M])(l))
	}
	l.finalized = true
}

// payloadJob puts the messages in the index's order.
type payloadJob[M any] spatial[M]

func (l *payloadJob[M]) Task(_, task int) {
	countsort.Gather(block.Of(l.sorted, task), l.msgs, block.Of(l.order, task))
}
