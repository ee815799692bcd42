package messaging

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/parallel"
)

// index finds the points near a position. It implements [tiling.Search].
//
// Points are sorted into rows along x, so that a query's candidates are one range from each of a few rows. Those inside a
// box that [index.plan] picks come first, and a dense table of bins locates them. The rest follow, located by a [tree].
// Usually one of the two parts is empty.
type index struct {
	routines.Points         // The wrapped positions, sorted.
	order           []int32 // For each sorted point, its place in the input.

	dims     int
	radius   float32
	axes     [3]axis
	periodic bool

	grid    routines.Grid
	covered extent  // A box that lies within the grid.
	pitch   float32 // The height of a row.
	starts  []int32 // Where each bin's points start, and where the tree's do.
	table   routines.Table
	tree    tree

	in      [3][]float32 // The wrapped input.
	wrapped [3][]float32 // Copies of the input columns that needed wrapping.
	survey  survey
	sample  sample
	sorter  sorter

	readers  [4]*index // By their number of axes: sorts readers that are not where the points are.
	matching matching
}

func (ix *index) init(c config, radius float32) error {
	if err := asm.Err(); err != nil {
		return err
	}
	ix.dims, ix.axes, ix.order = c.dims, c.axes, make([]int32, 0, c.capacity)
	for axis, a := range c.axes {
		ix.Period[axis], ix.periodic = a.size, ix.periodic || a.periodic()
	}
	for axis := range c.dims {
		ix.At[axis] = make([]float32, 0, c.capacity+shoalimpl.MaxLanes)
	}
	return ix.setRadius(radius)
}

// setRadius sets the radius that the next build suits.
func (ix *index) setRadius(radius float32) error {
	if !validLength(radius) {
		return fmt.Errorf("%w: %v is outside %s", ErrInvalidRadius, radius, validLengths)
	}
	ix.radius = radius
	return nil
}

// Len returns the number of points.
func (ix *index) Len() int { return len(ix.order) }

// build indexes columns of one length, and does not change them. If it fails, the index is as it was.
// [index.Order] reads them again, so they must stay as they are for as long as it is called.
func (ix *index) build(in [3][]float32, pool *parallel.Pool) error {
	n := len(in[0])
	if n > MaxMessages {
		return fmt.Errorf("%w: %d, where an index holds %d", ErrTooManyMessages, n, MaxMessages)
	}
	bounds, ok := ix.survey.run(in[:ix.dims], pool)
	for i := 0; !ok; i++ {
		if at := pointAt(&in, i); !validQuery(at[0], at[1], at[2], 0) {
			return fmt.Errorf("point %d: %w", i, checkPosition(at[0], at[1], at[2]))
		}
	}
	for axis := range ix.dims {
		if a := &ix.axes[axis]; n > 0 && !(a.holds(bounds.lo[axis]) && a.holds(bounds.hi[axis])) {
			ix.wrapped[axis] = append(ix.wrapped[axis][:0], in[axis]...)
			in[axis] = ix.wrapped[axis]
			a.settle(in[axis])
			bounds.lo[axis], bounds.hi[axis], _ = routines.Bounds(in[axis])
		}
		ix.At[axis] = resize(ix.At[axis], n+shoalimpl.MaxLanes)[:n]
	}
	ix.in, ix.order = in, resize(ix.order, n)
	ix.plan(bounds)
	first, scattered := 0, in
	if ix.grid.Bins() > 0 {
		ix.sort(pool)
		first = int(ix.starts[ix.grid.Bins()])
		for axis := range ix.dims {
			scattered[axis] = ix.At[axis][first:]
		}
	} else {
		for i := range ix.order {
			ix.order[i] = int32(i)
		}
	}
	ix.tree.build(ix, first, scattered, pool)
	ix.table.Reset(&ix.grid, ix.starts, &ix.Points, ix.limits())
	return nil
}

// limits returns the boxes that the table may serve: clear of seams and of the tree, and compact.
func (ix *index) limits() routines.Limits {
	across, along := 2*(float32(maxAcross*ix.pitch)+ix.radius), 2*(float32(maxAlong*ix.pitch)+ix.radius)
	l := routines.Limits{Span: [3]float32{along, across, across}}
	for axis, a := range ix.axes {
		l.Lo[axis], l.Hi[axis] = a.clearLo, a.clearHi
		if axis < ix.dims && ix.grid.Bins() > 0 && !ix.tree.isEmpty() {
			// The grid was laid over this box, so no point of the tree is inside it.
			l.Lo[axis], l.Hi[axis] = max(a.clearLo, ix.covered.lo[axis]), min(a.clearHi, ix.covered.hi[axis])
		}
	}
	return l
}

func pointAt(columns *[3][]float32, i int) (at [3]float32) {
	for axis, column := range columns {
		if column != nil {
			at[axis] = column[i]
		}
	}
	return at
}

// extent is a bounding box.
type extent struct{ lo, hi [3]float32 }

// survey finds the bounding box of columns.
type survey struct {
	columns [3][]float32
	dims    int
	parts   []extent
	failed  atomic.Bool
}

// run reports false if a value is not finite.
func (j *survey) run(columns [][]float32, pool *parallel.Pool) (all extent, ok bool) {
	j.dims, j.parts = copy(j.columns[:], columns), resize(j.parts, blocks(len(columns[0])))
	j.failed.Store(false)
	pool.Do(len(j.parts), j)
	for i, part := range j.parts {
		if i == 0 {
			all = part
		}
		for axis := range columns {
			all.lo[axis], all.hi[axis] = min(all.lo[axis], part.lo[axis]), max(all.hi[axis], part.hi[axis])
		}
	}
	return all, !j.failed.Load()
}

func (j *survey) Task(_, task int) {
	var part extent
	for axis, column := range j.columns[:j.dims] {
		var ok bool
		if part.lo[axis], part.hi[axis], ok = routines.Bounds(block(column, task)); !ok {
			j.failed.Store(true)
		}
	}
	j.parts[task] = part
}

// Order implements [tiling.Search].
func (ix *index) Order(x, y, z []float32, pool *parallel.Pool) tiling.Order {
	at, dims := [3][]float32{x, y, z}, ix.dims
	if z == nil || dims == 2 {
		at[2], dims = nil, 2
	}
	if ix.matching.run(ix.in, at, pool) {
		return tiling.Order{Rows: ix.order, At: ix.At}
	}
	r := ix.readers[dims]
	if r == nil {
		// Readers are sorted where they are, unwrapped, so that the sorted columns hold their very bits.
		c, _ := newConfig(dims, nil)
		r = new(index)
		must(r.init(c, ix.radius))
		ix.readers[dims] = r
	}
	r.radius = ix.radius
	if r.build(at, pool) == nil {
		return tiling.Order{Rows: r.order, At: r.At}
	}
	// Some position is not finite. Its agent may never ask, so put it anywhere.
	for axis, column := range at[:dims] {
		at[axis] = append(r.wrapped[axis][:0], column...)
		r.wrapped[axis] = at[axis]
		for i, v := range column {
			if !finite(v) {
				at[axis][i] = 0
			}
		}
	}
	must(r.build(at, pool))
	return tiling.Order{Rows: r.order}
}

// matching tells whether two sets of columns hold the same bits.
type matching struct {
	a, b   [3][]float32
	differ atomic.Bool
}

func (j *matching) run(a, b [3][]float32, pool *parallel.Pool) bool {
	if !slices.EqualFunc(a[:], b[:], func(p, q []float32) bool { return len(p) == len(q) }) {
		return false
	}
	j.a, j.b = a, b
	j.differ.Store(false)
	pool.Do(blocks(len(a[0])), j)
	return !j.differ.Load()
}

func (j *matching) Task(_, task int) {
	for axis, column := range j.a {
		if len(column) > 0 && !j.differ.Load() && !bytes.Equal(bytesOf(block(column, task)), bytesOf(block(j.b[axis], task))) {
			j.differ.Store(true)
		}
	}
}
