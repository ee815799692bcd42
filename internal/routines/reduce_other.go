//go:build !amd64 || purego

package routines

// Sum adds x in one fixed order.
func Sum(x []float32) float32 { return sumGo(x) }

// Dot adds the rounded products of x and y in the order of [Sum]. It panics if y is the shorter.
func Dot(x, y []float32) float32 { return dotGo(x, y[:len(x):len(y)]) }

// Shortfalls returns the sums of c − x and of its square, in the order of [Sum].
func Shortfalls(x []float32, c float32) (sum, squares float32) { return shortfallsGo(x, c) }

// Extent returns what Go's min and max give over x, which must not be empty.
func Extent(x []float32) (lo, hi float32) { return extent(endBitsGo(x)) }

// Count returns the number of true elements.
func Count(mask []bool) int { return countGo(mask) }

// Compact copies the elements of x for which keep is true to dst, until dst is full, and returns their number. It may
// scribble on the rest of dst. The two may start at the same element. It panics if keep is shorter than x.
func Compact(dst, x []float32, keep []bool) int { return compactGo(dst, x, keep[:len(x):len(keep)]) }
