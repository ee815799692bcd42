package messaging

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/parallel"
)

// tree locates points that are too scattered for a table. They are sorted by plane, row and x, and it lists only the
// planes and rows that hold any. So its size is linear in the points, wherever they are.
type tree struct {
	planes level // Children are rows.
	rows   level // Children are points.

	scale, far float32 // Rows for each unit of length, up to the coordinate from which each float32 has its own.

	keys, perm, other, digits, table []int32
}

// level lists ascending keys. The children of keys[i] are from starts[i] up to starts[i+1].
type level struct{ keys, starts []int32 }

func (l *level) add(key int32, start int) {
	l.keys, l.starts = append(l.keys, key), append(l.starts, int32(start))
}

// key returns the row or plane of a coordinate. It is monotone, and never lumps distant values together.
func (t *tree) key(v float32) int32 {
	size := math.Float32frombits(math.Float32bits(v) &^ (1 << 31))
	var key int32
	if size < t.far {
		key = int32(size * t.scale)
	} else {
		key = 1<<24 + int32(math.Float32bits(size)-math.Float32bits(t.far))
	}
	if v < 0 {
		return ^key
	}
	return key
}

// ordinal maps floats to integers of the same order.
func ordinal(v float32) int32 {
	pattern := int32(math.Float32bits(v + 0))
	return pattern ^ int32(uint32(pattern>>31)>>1)
}

// build sorts the index's points that lie outside its grid, and lists their rows.
func (t *tree) build(ix *index, _ *parallel.Pool) {
	t.planes = level{t.planes.keys[:0], t.planes.starts[:0]}
	t.rows = level{t.rows.keys[:0], t.rows.starts[:0]}
	first := int(ix.table[len(ix.table)-1])
	n := ix.Len() - first
	if n == 0 {
		return
	}
	t.scale, t.far = 1/ix.radius, ix.radius*(1<<23)
	t.keys, t.perm, t.other, t.digits = resize(t.keys, n), resize(t.perm, n), resize(t.other, n), resize(t.digits, n)
	for i := range t.perm {
		t.perm[i] = int32(i)
	}
	for axis, column := range ix.At[:ix.dims] {
		for i, at := range t.perm {
			if v := column[first+int(at)]; axis == 0 {
				t.keys[i] = ordinal(v)
			} else {
				t.keys[i] = t.key(v)
			}
		}
		t.sortByKeys()
	}
	gather(t.other, ix.order[first:], t.perm)
	copy(ix.order[first:], t.other)
	for axis, column := range ix.in[:ix.dims] {
		gather(ix.At[axis][first:], column, t.other)
	}

	for i := first; i < ix.Len(); i++ {
		row, plane := t.key(ix.At[1][i]), int32(0)
		if ix.dims == 3 {
			plane = t.key(ix.At[2][i])
		}
		newPlane := i == first || plane != t.planes.keys[len(t.planes.keys)-1]
		if newPlane {
			t.planes.add(plane, len(t.rows.keys))
		}
		if newPlane || row != t.rows.keys[len(t.rows.keys)-1] {
			t.rows.add(row, i)
		}
	}
	t.planes.starts = append(t.planes.starts, int32(len(t.rows.keys)))
	t.rows.starts = append(t.rows.starts, int32(ix.Len()))
}

// sortByKeys sorts keys, and perm with them, stably: a radix sort over the bits in which keys differ.
func (t *tree) sortByKeys() {
	lo, hi := t.keys[0], t.keys[0]
	for _, key := range t.keys {
		lo, hi = min(lo, key), max(hi, key)
	}
	width := bits.Len32(uint32(hi - lo))
	widest := min(max(bits.Len(uint(len(t.keys))), 4), 11)
	for shift := 0; shift < width; {
		passes := (width - shift + widest - 1) / widest
		digit := (width - shift + passes - 1) / passes
		t.table = resize(t.table, 1<<digit)
		clear(t.table)
		table, mask, by := t.table, uint32(1)<<digit-1, uint(shift)&31
		for _, key := range t.keys {
			table[uint32(key-lo)>>by&mask]++
		}
		var total int32
		for i, count := range table {
			table[i], total = total, total+count
		}
		perm, keys, other := t.perm[:len(t.keys)], t.digits, t.other
		for i, key := range t.keys {
			place := &table[uint32(key-lo)>>by&mask]
			keys[*place], other[*place] = key, perm[i]
			*place++
		}
		t.keys, t.digits, t.perm, t.other = t.digits, t.keys, t.other, t.perm
		shift += digit
	}
}

// seek returns the first place from lo up to hi whose value is at least v, or else hi.
func seek[T int32 | float32](sorted []T, lo, hi int32, v T) int32 {
	for n := hi - lo; n > 0; n >>= 1 {
		// Written so that it compiles without a branch, which would be a coin toss.
		var below int32
		if sorted[lo+n>>1] < v {
			below = 1
		}
		lo += -below & (n - n>>1)
	}
	return lo
}
