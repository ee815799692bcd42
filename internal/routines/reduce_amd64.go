//go:build !purego

package routines

import "github.com/shoal/shoal/asm"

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

// Count returns the number of true elements.
func Count(mask []bool) int {
	switch isa, whole := asm.Active(), len(mask)&^63; {
	case isa == asm.AVX512 && whole > 0:
		return countAVX512(mask) + countGo(mask[whole:])
	case isa == asm.AVX2 && whole > 0:
		return countAVX2(mask) + countGo(mask[whole:])
	}
	return countGo(mask)
}

// Compact copies the elements of x for which keep is true to dst, until dst is full, and returns their number. It may
// scribble on the rest of dst. The two may start at the same element. It panics if keep is shorter than x.
func Compact(dst, x []float32, keep []bool) int {
	keep = keep[:len(x):len(keep)]
	var n, done int
	switch asm.Active() {
	case asm.AVX512:
		n, done = compactAVX512(dst, x, keep), len(x)&^15
	case asm.AVX2:
		n, done = compactAVX2(dst, x, keep), len(x)&^7
	}
	return n + compactGo(dst[n:], x[done:], keep[done:])
}
