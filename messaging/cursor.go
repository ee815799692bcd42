package messaging

import (
	"math"

	"github.com/shoal/shoal/asm"
)

// cursor walks, in ascending order, ranges of sorted points that hold all those within reach of a box of queries.
type cursor struct {
	box    asm.Box
	ranges asm.Ranges // The next few.
	seam   bool       // An offset may need wrapping.

	// The rest is for queries that one filling of ranges does not cover.
	stage      stage
	reach      [3]interval
	plane, row int32 // Where to go on from: bins in the grid, places in the tree.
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

// reachOf returns how far along an axis a point can be from a query of radius r, and still pass its test in float32.
// A coordinate plus or minus this needs no further care: rounding is monotone, and points are float32 values.
func reachOf(r float32) float32 {
	if r >= 0x1p63 {
		return infinity() // The radius squared may overflow, and then everything passes.
	}
	return float32(r*(1+0x1p-21)) + 0x1p-73 // The sum allows for squares that underflow.
}

// start puts the cursor at the first ranges for its box, whose positions are wrapped.
func (ix *index) start(c *cursor) {
	if ix.startInside(c) {
		return
	}
	reach := reachOf(c.box.R)
	c.seam, c.reach[2] = false, interval{}
	for axis := range ix.dims {
		in := interval{lo: c.box.Lo[axis] - reach, hi: c.box.Hi[axis] + reach}
		if a := &ix.axes[axis]; a.periodic() && !(in.lo > a.clearLo && in.hi < a.clearHi) {
			c.seam, in = true, a.around(in, float64(c.box.Lo[axis])-float64(reach), float64(c.box.Hi[axis])+float64(reach))
		}
		c.reach[axis] = in
	}
	c.stage, c.plane, c.row = inGrid, 0, 0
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

// startInside is start for the usual box: clear of seams and of the tree, and a few rows high.
func (ix *index) startInside(c *cursor) bool {
	g, reach := &ix.grid, reachOf(c.box.R)
	var first, last [3]int32
	for axis := range ix.dims {
		lo, hi := c.box.Lo[axis]-reach, c.box.Hi[axis]+reach
		if !(lo > ix.axes[axis].clearLo && hi < ix.axes[axis].clearHi) {
			return false
		}
		lo, hi = g.Place(axis, lo), g.Place(axis, hi)
		if size := float32(g.Size[axis]); lo < 0 || hi >= size {
			if len(ix.tree.rows.keys) > 0 || hi < 0 || lo >= size {
				return false
			}
			if lo < 0 {
				lo = 0
			}
			if hi >= size {
				hi = size - 1
			}
		}
		first[axis], last[axis] = int32(lo), int32(hi)
	}
	rows, planes := last[1]-first[1]+1, last[2]-first[2]+1
	if rows*planes > asm.MaxRanges {
		return false
	}
	n, width, stride := 0, last[0]-first[0]+1, g.Size[0]
	corner := (first[2]*g.Size[1]+first[1])*stride + first[0]
	for range planes {
		at := corner
		for range rows {
			c.ranges.At[n&asm.MaxRanges] = asm.Range{Lo: ix.table[at], Hi: ix.table[at+width]}
			n, at = n+1, at+stride
		}
		corner += g.Size[1] * stride
	}
	c.ranges.Next, c.ranges.Len, c.seam, c.stage = 0, n, false, finished
	return true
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
func (c *cursor) full() bool { return c.ranges.Len > asm.MaxRanges-2 }

func (c *cursor) add(lo, hi int32) {
	switch rs := &c.ranges; {
	case lo >= hi:
	case rs.Len > 0 && rs.At[rs.Len-1].Hi >= lo:
		rs.At[rs.Len-1].Hi = hi
	default:
		rs.At[rs.Len] = asm.Range{Lo: lo, Hi: hi}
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
			starts := ix.table[(c.plane*ix.grid.Size[1]+c.row)*ix.grid.Size[0]:]
			if x.holeLo+1 < x.holeHi {
				c.add(starts[x.lo], starts[x.holeLo+1])
				c.add(starts[x.holeHi], starts[x.hi+1])
			} else {
				c.add(starts[x.lo], starts[x.hi+1])
			}
		}
	}
	c.stage, c.plane, c.row = finished, 0, 0
	if outside && len(ix.tree.rows.keys) > 0 {
		c.stage = inTree
	}
}

func (t *tree) spanOf(in interval) span {
	return span{t.key(in.lo), t.key(in.hi), t.key(in.holeLo), t.key(in.holeHi)}
}

// next returns the first place from at up to end whose key is in the span, or else end.
func (l *level) next(s span, at, end int32) int32 {
	for at < end && l.keys[at] <= s.hi {
		wanted := s.from(l.keys[at])
		if wanted == l.keys[at] {
			return at
		}
		at = seek(l.keys, at, end, wanted)
	}
	return end
}

func (ix *index) walkTree(c *cursor) {
	t, x := &ix.tree, c.reach[0]
	y, z, planes := t.spanOf(c.reach[1]), t.spanOf(c.reach[2]), int32(len(t.planes.keys))
	// Searches find the first value that is at least a bound, so upper bounds move up to the next float.
	past, pastHole := math.Nextafter32(x.hi, infinity()), math.Nextafter32(x.holeLo, infinity())
	for c.plane = t.planes.next(z, c.plane, planes); c.plane < planes; c.plane = t.planes.next(z, c.plane+1, planes) {
		end := t.planes.starts[c.plane+1]
		for c.row = t.rows.next(y, max(c.row, t.planes.starts[c.plane]), end); c.row < end; c.row = t.rows.next(y, c.row+1, end) {
			if c.full() {
				return
			}
			lo, hi := t.rows.starts[c.row], t.rows.starts[c.row+1]
			if x.holeLo < x.holeHi {
				c.add(lo, seek(ix.At[0], lo, hi, pastHole))
				c.add(seek(ix.At[0], lo, hi, x.holeHi), hi)
			} else {
				c.add(seek(ix.At[0], lo, hi, x.lo), seek(ix.At[0], lo, hi, past))
			}
		}
	}
	c.stage = finished
}
