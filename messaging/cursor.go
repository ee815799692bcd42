package messaging

import "github.com/shoal/shoal/internal/routines"

// cursor walks, in ascending order, ranges of sorted points that hold all those within reach of a box of queries.
type cursor struct {
	box    routines.Box
	ranges routines.Ranges // The next few.
	seam   bool            // An offset may need wrapping.

	// The rest is for queries that one filling of ranges does not cover.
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

func (c *cursor) done() bool { return c.stage == finished && c.ranges.Empty() }

// start puts the cursor at the first ranges for its box, whose positions are wrapped.
func (ix *index) start(c *cursor) {
	if ix.table.Cover(&c.box, &c.ranges) {
		c.seam, c.stage = false, finished
	} else {
		ix.startWalk(c)
	}
}

// startWalk is start for any box.
func (ix *index) startWalk(c *cursor) {
	reach := routines.Reach(c.box.R)
	c.seam, c.reach[2] = false, interval{}
	for axis := range ix.dims {
		in := interval{lo: c.box.Lo[axis] - reach, hi: c.box.Hi[axis] + reach}
		if a := &ix.axes[axis]; a.periodic() && !(in.lo > a.clearLo && in.hi < a.clearHi) {
			c.seam, in = true, a.around(in, float64(c.box.Lo[axis])-float64(reach), float64(c.box.Hi[axis])+float64(reach))
		}
		c.reach[axis] = in
	}
	if c.stage, c.plane, c.row = inGrid, 0, 0; ix.grid.Bins() == 0 {
		c.stage = inTree
	}
	ix.advance(c)
}

// around returns what an interval that meets the seam covers. Its ends before rounding are lo and hi.
func (a *axis) around(in interval, lo, hi float64) interval {
	whole, shift := interval{lo: -infinity(), hi: infinity()}, float64(a.size)-a.slack()
	switch {
	case in.hi < a.clearHi:
		whole.holeLo, whole.holeHi = in.hi, float32(lo+shift)
	case in.lo > a.clearLo:
		whole.holeLo, whole.holeHi = float32(hi-shift), in.lo
	}
	return whole
}

// advance refills the cursor's ranges. They stay empty only if it has finished.
func (ix *index) advance(c *cursor) {
	c.ranges.Next, c.ranges.Len = 0, 0
	if c.stage == inGrid {
		ix.walkGrid(c)
	}
	if c.stage == inTree {
		ix.walkTree(c)
	}
}

// full reports that there may be no room for one more row, which can give two ranges.
func (c *cursor) full() bool { return c.ranges.Len > routines.MaxRanges-2 }

func (c *cursor) add(lo, hi int32) {
	switch rs := &c.ranges; {
	case lo >= hi:
	case rs.Len > 0 && rs.At[rs.Len-1].Hi >= lo:
		rs.At[rs.Len-1].Hi = max(hi, rs.At[rs.Len-1].Hi)
	default:
		rs.At[rs.Len] = routines.Range{Lo: lo, Hi: hi}
		rs.Len++
	}
}

// binOf returns the bin of a coordinate, or -1 or the number of bins if it lies outside the grid.
func (ix *index) binOf(axis int, v float32) int32 {
	switch place := ix.grid.Place(axis, v); {
	case place < 0:
		return -1
	case place >= float32(ix.grid.Size[axis]):
		return ix.grid.Size[axis]
	default:
		return int32(place)
	}
}

func (ix *index) walkGrid(c *cursor) {
	var spans [3]span
	outside, empty := false, false
	for axis, in := range c.reach[:ix.dims] {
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
