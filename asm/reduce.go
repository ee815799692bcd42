package asm

import "math"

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
		t.halve(treeLanes, treeGroup)
	}
	return t.sums[max(treeGroup-left, 0):treeGroup]
}

func (t *tree) halve(from, to int) {
	for half := from / 2; half >= to; half /= 2 {
		for j, upper := range t.sums[half : 2*half] {
			t.sums[j] += upper
		}
	}
}

func (t *tree) total() float32 {
	if t.terms%treeLanes == 0 {
		t.halve(treeLanes, treeGroup)
	}
	if t.terms >= treeGroup {
		t.halve(treeGroup, 1)
	}
	return t.sums[0]
}

func sumGo(x []float32) float32 {
	t := tree{terms: len(x)}
	for i := 0; i < len(x); {
		sums := t.from(i)
		for j, v := range x[i:][:len(sums)] {
			sums[j] += v
		}
		i += len(sums)
	}
	return t.total()
}

func dotGo(x, y []float32) float32 {
	t := tree{terms: len(x)}
	for i := 0; i < len(x); {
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

// extremeBitsGo returns the least and greatest of the floats' bits as int32, and the greatest as uint32.
func extremeBitsGo(x []float32) (least, greatest int32, unsigned uint32) {
	least, greatest = math.MaxInt32, math.MinInt32
	for _, v := range x {
		b := math.Float32bits(v)
		least, greatest, unsigned = min(least, int32(b)), max(greatest, int32(b)), max(unsigned, b)
	}
	return least, greatest, unsigned
}

// extent reads the least and greatest float off the extremes of their bits. Bits order floats by distance from zero
// within each sign, with NaN the furthest.
func extent(least, greatest int32, unsigned uint32) (lo, hi float32) {
	const inf, negativeInf = 0x7F800000, 0xFF800000
	if greatest > inf || unsigned > negativeInf {
		return float32(math.NaN()), float32(math.NaN())
	}
	low, high := unsigned, uint32(greatest)
	if least >= 0 {
		low = uint32(least)
	}
	if greatest < 0 {
		high = uint32(least)
	}
	return math.Float32frombits(low), math.Float32frombits(high)
}
