package routines

import (
	"math"

	"github.com/shoal/shoal/asm"
)

// These routines are not preempted, so callers pass long columns in pieces.

// Sum adds x in one fixed order.
func Sum(x []float32) float32 {
	switch asm.Active() {
	case asm.AVX512:
		return sumAVX512(x)
	case asm.AVX2:
		return sumAVX2(x)
	}
	return sumGo(x)
}

// Dot adds the rounded products of x and y in the order of [Sum]. It panics if y is the shorter.
func Dot(x, y []float32) float32 {
	y = y[:len(x):len(y)]
	switch asm.Active() {
	case asm.AVX512:
		return dotAVX512(x, y)
	case asm.AVX2:
		return dotAVX2(x, y)
	}
	return dotGo(x, y)
}

// Shortfalls returns the sums of c − x and of its square, in the order of [Sum].
func Shortfalls(x []float32, c float32) (sum, squares float32) {
	switch asm.Active() {
	case asm.AVX512:
		return shortfallAVX512(x, c), squaredShortfallAVX512(x, c)
	case asm.AVX2:
		return shortfallAVX2(x, c), squaredShortfallAVX2(x, c)
	}
	return shortfallsGo(x, c)
}

// Extent returns what Go's min and max give over x, which must not be empty.
func Extent(x []float32) (lo, hi float32) {
	switch isa := asm.Active(); {
	case isa == asm.AVX512 && len(x) >= 16:
		return extent(endBitsAVX512(x))
	case isa >= asm.AVX2 && len(x) >= 8:
		return extent(endBitsAVX2(x))
	}
	return extent(endBitsGo(x))
}

// tree is the order in which every path adds a column's terms, so that the vector width cannot show in the result.
//
//  1. Whole rounds of 64 terms go to 64 running sums, which are then halved twice: sum j gains sum j+32, then sum j+16.
//  2. Whole groups of 16 terms go to the 16 sums left, and any r more to the last r of them.
//  3. Those are halved down to one.
//
// A column shorter than a group is added in order. Sums start at 0 and so are never −0, which lets assembly add a 0 for
// a term that it masks out, and skip the sums that nothing reached.
type tree struct {
	sums  [treeLanes]float32
	terms int
}

const treeLanes, treeGroup = 64, 16

// from returns the sums that take the terms from i on, one each.
func (t *tree) from(i int) []float32 {
	left := t.terms - i
	switch {
	case left >= treeLanes:
		return t.sums[:]
	case t.terms < treeGroup:
		return t.sums[:1]
	case i > 0 && i%treeLanes == 0:
		t.narrow()
	}
	return t.sums[max(treeGroup-left, 0):treeGroup]
}

func (t *tree) narrow() {
	for j := range treeGroup {
		t.sums[j] = (t.sums[j] + t.sums[j+32]) + (t.sums[j+16] + t.sums[j+48])
	}
}

func (t *tree) total() float32 {
	if t.terms%treeLanes == 0 {
		t.narrow()
	}
	quarter := func(j int) float32 { return (t.sums[j] + t.sums[j+8]) + (t.sums[j+4] + t.sums[j+12]) }
	return (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

// sumGo and dotGo run through the whole rounds once for every four sums, which then stay in registers.
func sumGo(x []float32) float32 {
	t, i := tree{terms: len(x)}, len(x)&^(treeLanes-1)
	for j := 0; j < min(i, treeLanes); j += 4 {
		var s0, s1, s2, s3 float32
		for k := j; k < i; k += treeLanes {
			v := x[k : k+4 : k+4]
			s0, s1, s2, s3 = s0+v[0], s1+v[1], s2+v[2], s3+v[3]
		}
		t.sums[j], t.sums[j+1], t.sums[j+2], t.sums[j+3] = s0, s1, s2, s3
	}
	for i < len(x) {
		sums := t.from(i)
		for j, v := range x[i:][:len(sums)] {
			sums[j] += v
		}
		i += len(sums)
	}
	return t.total()
}

func dotGo(x, y []float32) float32 {
	t, i := tree{terms: len(x)}, len(x)&^(treeLanes-1)
	for j := 0; j < min(i, treeLanes); j += 4 {
		var s0, s1, s2, s3 float32
		for k := j; k < i; k += treeLanes {
			a, b := x[k:k+4:k+4], y[k:k+4:k+4]
			s0, s1, s2, s3 = s0+float32(a[0]*b[0]), s1+float32(a[1]*b[1]), s2+float32(a[2]*b[2]), s3+float32(a[3]*b[3])
		}
		t.sums[j], t.sums[j+1], t.sums[j+2], t.sums[j+3] = s0, s1, s2, s3
	}
	for i < len(x) {
		sums := t.from(i)
		a, b := x[i:][:len(sums)], y[i:][:len(sums)]
		for j := range sums {
			sums[j] += float32(a[j] * b[j])
		}
		i += len(sums)
	}
	return t.total()
}

func shortfallsGo(x []float32, c float32) (sum, squares float32) {
	first, second := tree{terms: len(x)}, tree{terms: len(x)}
	for i := 0; i < len(x); {
		s1, s2 := first.from(i), second.from(i)
		for j, v := range x[i:][:len(s1)] {
			d := c - v
			s1[j] += d
			s2[j] += float32(d * d)
		}
		i += len(s1)
	}
	return first.total(), second.total()
}

// endBitsGo returns the bits of the two ends of x's range. Within a sign, bits order floats by distance from zero, with
// NaN the furthest. So the greatest bits, top, are one end. The other is the least bits if x has one sign, and the greatest
// bits without a sign if it has both.
func endBitsGo(x []float32) (top, other uint32) {
	bottom, signed := uint32(math.MaxUint32), int32(math.MinInt32)
	for _, v := range x {
		b := math.Float32bits(v)
		top, bottom, signed = max(top, b), min(bottom, b), max(signed, int32(b))
	}
	if int32(top^bottom) < 0 {
		return top, uint32(signed)
	}
	return top, bottom
}

// extent puts the ends of a range in order.
func extent(top, other uint32) (lo, hi float32) {
	const infWithoutSign = 0xFF000000
	switch {
	case top<<1 > infWithoutSign:
		other = top
	case other<<1 > infWithoutSign:
		top = other
	case int32(top) >= 0:
		top, other = other, top
	}
	return math.Float32frombits(top), math.Float32frombits(other)
}
