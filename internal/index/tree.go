package index

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// tree locates points that are too scattered for a table. They are sorted by plane, row and bin, and it lists only the
// planes and rows that hold any. So its size is linear in the points, wherever they are.
type tree struct {
	planes level // Children are rows.
	rows   level // Children are points.
	rulers [3]ruler

	words, spare []uint64 // For sorting: a point's place in the low bits, under as much of its key as fits.
	counts       []int32
}

// level lists ascending keys. The children of keys[i] are from starts[i] up to starts[i+1].
type level struct{ keys, starts []int32 }

func (l *level) add(key int32, start int) {
	l.keys, l.starts = append(l.keys, key), append(l.starts, int32(start))
}

// ruler cuts a whole axis into bins.
type ruler struct {
	scale float32
	far   uint32 // The bits of the distance from zero beyond which each float32 has a bin of its own.
}

func newRuler(width float32) ruler { return ruler{1 / width, math.Float32bits(width * (1 << 23))} }

// key returns the bin of a coordinate. It is monotone, and never lumps distant values together.
func (r ruler) key(v float32) int32 {
	pattern := math.Float32bits(v + 0)
	size, sign := pattern&^(1<<31), int32(pattern)>>31
	if size >= r.far {
		return (1<<23 + 1 + int32(size-r.far)) ^ sign
	}
	return int32(math.Float32frombits(size)*r.scale) ^ sign
}

func (t *tree) isEmpty() bool { return len(t.rows.keys) == 0 }

// build sorts the index's points from first on, and lists their rows. Their positions are in at, and their order is set.
func (t *tree) build(ix *Index, first int, at [3][]float32, pool *parallel.Pool) {
	t.planes = level{t.planes.keys[:0], t.planes.starts[:0]}
	t.rows = level{t.rows.keys[:0], t.rows.starts[:0]}
	order := ix.Order[first:]
	if len(order) == 0 {
		return
	}
	t.rulers = [3]ruler{newRuler(ix.Radius / minCuts), newRuler(ix.Radius), newRuler(ix.Radius)}
	placeBits := uint(bits.Len(uint(len(order))))
	rowShift := t.sort(at[:ix.Dims], len(order), placeBits)
	sorted := buffer.Int32s(ix.At[0][first:])
	for i, word := range t.words {
		sorted[i] = order[word&(1<<placeBits-1)]
	}
	copy(order, sorted)
	ix.gatherFrom(first, pool)

	for i, word := range t.words {
		if i == 0 || word>>rowShift != t.words[i-1]>>rowShift {
			t.list(ix, first+i)
		}
	}
	t.planes.starts = append(t.planes.starts, int32(len(t.rows.keys)))
	t.rows.starts = append(t.rows.starts, int32(ix.Len()))
}

// list starts a row at sorted point i, unless it is in the last one.
func (t *tree) list(ix *Index, i int) {
	row, plane := t.rulers[1].key(ix.At[1][i]), int32(0)
	if ix.Dims == 3 {
		plane = t.rulers[2].key(ix.At[2][i])
	}
	newPlane := t.isEmpty() || plane != t.planes.keys[len(t.planes.keys)-1]
	if newPlane {
		t.planes.add(plane, len(t.rows.keys))
	}
	if newPlane || row != t.rows.keys[len(t.rows.keys)-1] {
		t.rows.add(row, i)
	}
}

// sort leaves the places of n points in words, stably sorted. Neighbours whose words agree from the returned bit up are
// in one row.
func (t *tree) sort(at [][]float32, n int, placeBits uint) (rowShift uint) {
	t.words, t.spare = buffer.Resize(t.words, n), buffer.Resize(t.spare, n)
	for i := range t.words {
		t.words[i] = uint64(i)
	}
	used, places := placeBits, uint64(1)<<placeBits-1
	for axis, column := range at {
		r := t.rulers[axis]
		lo, hi, _ := routines.Bounds(column)
		least := r.key(lo)
		width := uint(bits.Len32(uint32(r.key(hi) - least)))
		keep := uint64(math.MaxUint64)
		if used+width > 64 {
			// The words are full: sort by what they hold, and start afresh on top of that order.
			t.radixSort(placeBits, used)
			used, keep, rowShift = placeBits, places, 0
		}
		for i, word := range t.words {
			t.words[i] = word&keep | uint64(uint32(r.key(column[word&places])-least))<<(used&63)
		}
		if used += width; axis == 0 {
			rowShift = used
		}
	}
	t.radixSort(placeBits, used)
	return rowShift
}

// radixSort sorts words stably by their bits from lo up to hi.
func (t *tree) radixSort(lo, hi uint) {
	widest := uint(min(max(bits.Len(uint(len(t.words))), 4), 12))
	for lo < hi {
		passes := (hi - lo + widest - 1) / widest
		width := (hi - lo + passes - 1) / passes
		t.counts = buffer.Resize(t.counts, 1<<width)
		sortByDigit(t.spare, t.words, t.counts, lo)
		t.words, t.spare, lo = t.spare, t.words, lo+width
	}
}

func sortByDigit(to, from []uint64, ends []int32, shift uint) {
	clear(ends)
	mask := uint64(len(ends) - 1)
	for _, word := range from {
		ends[word>>(shift&63)&mask]++
	}
	routines.Accumulate(ends, 0)
	for i := len(from) - 1; i >= 0; i-- {
		end := &ends[from[i]>>(shift&63)&mask]
		at := *end - 1
		*end, to[at] = at, from[i]
	}
}

// spanOf returns the bins of an interval.
func (r ruler) spanOf(in interval) span {
	s := span{lo: r.key(in.lo), hi: r.key(in.hi)}
	if in.holeLo < in.holeHi {
		s.holeLo, s.holeHi = r.key(in.holeLo), r.key(in.holeHi)
	}
	return s
}

// next returns the first place from at up to end whose key is in the span, or else end.
func (l *level) next(s span, at, end int32) int32 {
	for at < end && l.keys[at] <= s.hi {
		wanted := s.from(l.keys[at])
		if wanted == l.keys[at] {
			return at
		}
		// Keys are distinct, so the one wanted is no further off than it would be if none were missing. Often none is.
		n := min(uint32(end-at), uint32(wanted-l.keys[at]))
		if l.keys[at+int32(n)-1] < wanted {
			at += int32(n)
			continue
		}
		for ; n > 0; n >>= 1 {
			at += -int32(shoalimpl.Bit(l.keys[at+int32(n>>1)] < wanted)) & int32(n-n>>1) // A branch here would be a coin toss.
		}
	}
	return end
}

// shortRow is as many points as are quicker to filter than to halve.
const shortRow = 32

// narrow returns a part of a row that holds all its points in the bins from first to last.
func (r ruler) narrow(x []float32, lo, hi, first, last int32) (int32, int32) {
	for n := hi - lo; n > shortRow; n >>= 1 {
		step := n - n>>1
		lo, hi = lo+-int32(shoalimpl.Bit(r.key(x[lo+n>>1]) < first))&step, hi- -int32(shoalimpl.Bit(r.key(x[hi-1-n>>1]) > last))&step
	}
	return lo, hi
}

// first is next, for the first time. Consecutive tiles look in much the same place, so it goes on from the last answer if
// that is not too far.
func (l *level) first(s span, at, end int32, last *int32) int32 {
	if hint := *last; hint > at && hint <= end && l.keys[hint-1] < s.lo {
		at = hint
	}
	*last = l.next(s, at, end)
	return *last
}

func (ix *Index) walkTree(c *Cursor) {
	t, planes := &ix.tree, int32(len(ix.tree.planes.keys))
	x, y, z := t.rulers[0].spanOf(c.reach[0]), t.rulers[1].spanOf(c.reach[1]), t.rulers[2].spanOf(c.reach[2])
	for c.plane = t.planes.first(z, c.plane, planes, &c.lastPlane); c.plane < planes; c.plane = t.planes.next(z, c.plane+1, planes) {
		start, end := max(c.row, t.planes.starts[c.plane]), t.planes.starts[c.plane+1]
		for c.row = t.rows.first(y, start, end, &c.lastRows[c.plane%4]); c.row < end; c.row = t.rows.next(y, c.row+1, end) {
			if c.full() {
				return
			}
			lo, hi := t.rows.starts[c.row], t.rows.starts[c.row+1]
			if x.holeLo < x.holeHi {
				c.add(t.rulers[0].narrow(ix.At[0], lo, hi, x.lo, x.holeLo))
				c.add(t.rulers[0].narrow(ix.At[0], lo, hi, x.holeHi, x.hi))
			} else {
				c.add(t.rulers[0].narrow(ix.At[0], lo, hi, x.lo, x.hi))
			}
		}
	}
	c.stage = finished
}
