// Package index sorts points in 2D or 3D so that those near any position are a few ranges of them.
//
// Points are sorted into rows along x, and a query's candidates are one range from each of a few rows. Those inside a box
// that the plan picks come first, and a dense table of bins locates them. The rest follow, located by a tree. Usually one
// of the two parts is empty. A [Cursor] walks the ranges for a box of queries, and a [Probe] answers a single one.
package index

import (
	"fmt"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// Config is what stays the same from one build to the next.
type Config struct {
	Dims     int
	Axes     [3]periodic.Axis
	Capacity int // The points to make room for at once.
}

// Unbounded returns the configuration of open space.
func Unbounded(dims int) Config {
	return Config{Dims: dims, Axes: [3]periodic.Axis{periodic.Open(), periodic.Open(), periodic.Open()}}
}

// Index finds the points near a position. Other packages only read its fields.
type Index struct {
	routines.Points              // The wrapped positions, sorted.
	Order           []int32      `slot:"order"` // For each sorted point, its place in the input.
	Input           [3][]float32 // The wrapped input, which is the caller's own where it needed no wrapping.

	Dims      int
	Axes      [3]periodic.Axis `slot:"axes"`
	Periodic  bool             // Some axis wraps.
	Radius    float32          // The radius of the queries that the layout suits.
	RowHeight float32
	Table     routines.Table

	grid    routines.Grid
	covered extent  // A box that lies within the grid.
	starts  []int32 // Where each bin's points start, and where the tree's do.
	tree    tree

	self    *Index // A copy would share the tables that assembly reads with an index that rewrites them.
	built   bool
	version uint32 // Lets a probe notice that it has lost its place.

	wrapped [3][]float32 // Copies of the input columns that needed wrapping.
	bounds  boundsJob
	sample  sample
	sorter  sorter
}

// Init empties an index, and readies it for [Index.Build].
func (ix *Index) Init(c Config, radius float32) error {
	if err := asm.Err(); err != nil {
		return err
	}
	if err := CheckRadius(radius); err != nil {
		return err
	}
	*ix = Index{self: ix, version: ix.version + 1}
	ix.Dims, ix.Axes, ix.Radius, ix.Order = c.Dims, c.Axes, radius, buffer.Resize(ix.Order, c.Capacity)[:0]
	for axis, a := range c.Axes {
		ix.Period[axis], ix.Periodic = a.Size, ix.Periodic || a.Wraps()
	}
	for axis := range c.Dims {
		ix.At[axis] = buffer.Resize(ix.At[axis], c.Capacity+shoalimpl.MaxLanes)[:0]
	}
	return nil
}

// IsOriginal reports whether this is the very index that was given to [Index.Init].
func (ix *Index) IsOriginal() bool { return ix.self == ix }

// Tune sets the radius that the next build suits, to the nearest valid one.
func (ix *Index) Tune(radius float32) { ix.Radius = min(max(radius, MinLength), MaxLength) }

// Len returns the number of points.
func (ix *Index) Len() int { return len(ix.Order) }

// Built reports whether the index answers for the points of its last build.
func (ix *Index) Built() bool { return ix.built }

// Invalidate records that the points of the last build are gone.
func (ix *Index) Invalidate() { ix.built, ix.version = false, ix.version+1 }

// Build indexes columns of one length, and does not change them. If it fails, the index is as it was.
func (ix *Index) Build(in [3][]float32, pool *parallel.Pool) error {
	n := len(in[0])
	if n > MaxPoints {
		return fmt.Errorf("%w: %d, where an index holds %d", ErrTooManyPoints, n, MaxPoints)
	}
	if err := asm.CheckThread(); err != nil {
		return err
	}
	bounds, ok := ix.bounds.run(in[:ix.Dims], pool)
	for i := 0; !ok; i++ {
		if err := CheckPosition(PointAt(&in, i)); err != nil {
			return fmt.Errorf("point %d: %w", i, err)
		}
	}
	ix.Invalidate()
	for axis := range ix.Dims {
		if a := &ix.Axes[axis]; n > 0 && !(a.Holds(bounds.lo[axis]) && a.Holds(bounds.hi[axis])) {
			ix.wrapped[axis] = append(ix.wrapped[axis][:0], in[axis]...)
			in[axis] = ix.wrapped[axis]
			ix.WrapColumn(axis, in[axis])
			bounds.lo[axis], bounds.hi[axis], _ = routines.Bounds(in[axis])
		}
		ix.At[axis] = buffer.Resize(ix.At[axis], n+shoalimpl.MaxLanes)[:n]
	}
	ix.Input, ix.Order = in, buffer.Resize(ix.Order, n)
	ix.plan(bounds)
	first, scattered := 0, in
	if ix.grid.Bins() > 0 {
		ix.sort(pool)
		first = int(ix.starts[ix.grid.Bins()])
		for axis := range ix.Dims {
			scattered[axis] = ix.At[axis][first:]
		}
	} else {
		for i := range ix.Order {
			ix.Order[i] = int32(i)
		}
	}
	ix.tree.build(ix, first, scattered, pool)
	ix.Table.Reset(&ix.grid, ix.starts, &ix.Points, ix.limits())
	ix.built = true
	return nil
}

// WrapColumn wraps coordinates along an axis, in place. It stops at one that is not finite and returns its place, or else -1.
func (ix *Index) WrapColumn(axis int, column []float32) int {
	a := &ix.Axes[axis]
	if lo, hi, ok := routines.Bounds(column); ok && a.Holds(lo) && a.Holds(hi) {
		return -1
	}
	for i, v := range column {
		if !a.Holds(v) {
			if !Finite(v) {
				return i
			}
			column[i] = a.Wrap(v)
		}
	}
	return -1
}

// The queries of a compact box lie at most this many row heights from its middle: across the rows, and along them.
const (
	CompactAcross = 2.5
	CompactAlong  = 12
)

// limits returns the boxes that the table may serve: clear of seams and of the tree, and compact.
func (ix *Index) limits() routines.Limits {
	across, along := 2*(float32(CompactAcross*ix.RowHeight)+ix.Radius), 2*(float32(CompactAlong*ix.RowHeight)+ix.Radius)
	l := routines.Limits{Span: [3]float32{along, across, across}}
	for axis, a := range ix.Axes {
		l.Lo[axis], l.Hi[axis] = a.ClearLo, a.ClearHi
		if axis < ix.Dims && ix.grid.Bins() > 0 && !ix.tree.isEmpty() {
			// The grid was laid over this box, so no point of the tree is inside it.
			l.Lo[axis], l.Hi[axis] = max(a.ClearLo, ix.covered.lo[axis]), min(a.ClearHi, ix.covered.hi[axis])
		}
	}
	return l
}

// PointAt returns point i of columns. In 2D, z is zero.
func PointAt[F Float](columns *[3][]F, i int) (x, y, z F) {
	if columns[2] != nil {
		z = columns[2][i]
	}
	return columns[0][i], columns[1][i], z
}

// SampleRow returns row i of a sample of n rows. Its steps of the golden ratio fall in with no pattern in the rows.
func SampleRow(i, n int) int { return int(uint64(uint32(i+1)*0x9e3779b9) * uint64(n) >> 32) }
