package index

import (
	"math"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/internal/routines"
)

// Cursor walks, in ascending order, ranges of sorted points that hold all those within reach of a box of queries.
type Cursor struct {
	Box    routines.Box
	Ranges routines.Ranges // The next few.
	Seam   bool            // An offset may need wrapping.

	version uint32 // That of the index when the cursor was aimed.

	// The rest is for queries that one filling of Ranges does not cover.
	stage      stage
	reach      [3]interval
	plane, row int32 // Where to go on from: bins in the grid, places in the tree.

	// Where the last query began in the tree. They are only hints, and are checked.
	lastPlane int32
	lastRows  [4]int32
}

type stage uint8

const (
	finished stage = iota
	inGrid
	inTree
)

// interval is the coordinates from lo to hi, but for any strictly inside the hole. A reach across a seam has one.
type interval struct{ lo, hi, holeLo, holeHi float32 }

// span is an interval in rows or bins.
type span struct{ lo, hi, holeLo, holeHi int32 }

// from returns the first member of the span at or after key, or something past its end.
func (s span) from(key int32) int32 {
	if key = max(key, s.lo); key > s.holeLo && key < s.holeHi {
		return s.holeHi
	}
	return key
}

// Done reports whether all ranges have been found and consumed.
func (c *Cursor) Done() bool { return c.stage == finished && c.Ranges.Empty() }

// SetCovered records that the index's table has filled Ranges, so that they are all there is and meet no seam.
func (c *Cursor) SetCovered() { c.Seam, c.stage = false, finished }

// Aim starts a cursor on a single valid query. It panics with [asm.ErrFloatMode] on a thread that would find other points.
func (ix *Index) Aim(c *Cursor, x, y, z, r float32) {
	if err := asm.CheckThread(); err != nil {
		panic(err)
	}
	if !ix.IsOriginal() {
		panic(ErrNotMade)
	}
	if c.version = ix.version; ix.Periodic {
		x, y, z = ix.Axes[0].Wrap(x), ix.Axes[1].Wrap(y), ix.Axes[2].Wrap(z)
	}
	b := &c.Box
	b.Lo[0], b.Lo[1], b.Lo[2], b.MinR = x, y, z, r
	b.Hi[0], b.Hi[1], b.Hi[2], b.R = x, y, z, r
	ix.Start(c)
}

// Start puts the cursor at the first ranges for its box, whose positions are wrapped.
func (ix *Index) Start(c *Cursor) {
	if ix.Table.Cover(&c.Box, &c.Ranges) {
		c.SetCovered()
	} else {
		ix.startWalk(c)
	}
}

// startWalk is Start for any box.
func (ix *Index) startWalk(c *Cursor) {
	reach := routines.Reach(c.Box.R)
	c.Seam, c.reach[2] = false, interval{}
	for axis := range ix.Dims {
		in := interval{lo: c.Box.Lo[axis] - reach, hi: c.Box.Hi[axis] + reach}
		if a := &ix.Axes[axis]; a.Wraps() && !(in.lo > a.ClearLo && in.hi < a.ClearHi) {
			c.Seam, in = true, acrossSeam(a, in, float64(c.Box.Lo[axis])-float64(reach), float64(c.Box.Hi[axis])+float64(reach))
		}
		c.reach[axis] = in
	}
	if c.stage, c.plane, c.row = inGrid, 0, 0; ix.grid.Bins() == 0 {
		c.stage = inTree
	}
	ix.Advance(c)
}

// acrossSeam returns what an interval that meets the seam covers. Its ends before rounding are lo and hi.
func acrossSeam(a *periodic.Axis, in interval, lo, hi float64) interval {
	inf := float32(math.Inf(1))
	whole, shift := interval{lo: -inf, hi: inf}, float64(a.Size)-a.Slack()
	switch {
	case in.hi < a.ClearHi:
		whole.holeLo, whole.holeHi = in.hi, float32(lo+shift)
	case in.lo > a.ClearLo:
		whole.holeLo, whole.holeHi = float32(hi-shift), in.lo
	}
	return whole
}

// Advance refills the cursor's ranges. They stay empty only if it has finished.
func (ix *Index) Advance(c *Cursor) {
	c.Ranges.Next, c.Ranges.Len = 0, 0
	if c.stage == inGrid {
		ix.walkGrid(c)
	}
	if c.stage == inTree {
		ix.walkTree(c)
	}
}

// full reports that there may be no room for one more row, which can give two ranges.
func (c *Cursor) full() bool { return c.Ranges.Len > routines.MaxRanges-2 }

func (c *Cursor) add(lo, hi int32) {
	switch rs := &c.Ranges; {
	case lo >= hi:
	case rs.Len > 0 && rs.At[rs.Len-1].Hi >= lo:
		rs.At[rs.Len-1].Hi = max(hi, rs.At[rs.Len-1].Hi)
	default:
		rs.At[rs.Len] = routines.Range{Lo: lo, Hi: hi}
		rs.Len++
	}
}

// binOf returns the bin of a coordinate, or -1 or the number of bins if it lies outside the grid.
func (ix *Index) binOf(axis int, v float32) int32 {
	switch place := ix.grid.Place(axis, v); {
	case place < 0:
		return -1
	case place >= float32(ix.grid.Size[axis]):
		return ix.grid.Size[axis]
	default:
		return int32(place)
	}
}

func (ix *Index) walkGrid(c *Cursor) {
	var spans [3]span
	outside, empty := false, false
	for axis, in := range c.reach[:ix.Dims] {
		s, size := span{lo: ix.binOf(axis, in.lo), hi: ix.binOf(axis, in.hi)}, ix.grid.Size[axis]
		if in.holeLo < in.holeHi {
			s.holeLo, s.holeHi = ix.binOf(axis, in.holeLo), ix.binOf(axis, in.holeHi)
		}
		outside = outside || s.lo < 0 || s.hi >= size
		s.lo, s.hi = max(s.lo, 0), min(s.hi, size-1)
		spans[axis], empty = s, empty || s.lo > s.hi
	}
	x, y, z := spans[0], spans[1], spans[2]
	for c.plane = z.from(c.plane); c.plane <= z.hi && !empty; c.plane, c.row = z.from(c.plane+1), 0 {
		for c.row = y.from(c.row); c.row <= y.hi; c.row = y.from(c.row + 1) {
			if c.full() {
				return
			}
			starts := ix.starts[(c.plane*ix.grid.Size[1]+c.row)*ix.grid.Size[0]:]
			if x.holeLo+1 < x.holeHi {
				c.add(starts[x.lo], starts[x.holeLo+1])
				c.add(starts[x.holeHi], starts[x.hi+1])
			} else {
				c.add(starts[x.lo], starts[x.hi+1])
			}
		}
	}
	c.stage, c.plane, c.row = finished, 0, 0
	if outside && !ix.tree.isEmpty() {
		c.stage = inTree
	}
}
