package kernels

import (
	"fmt"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/routines"
)

const (
	// sumBlock is the most elements that are added in float32. Blocks are added in float64, so the error does not grow
	// with the length. Changing it changes results.
	sumBlock = 2048
	// scanBlock keeps a call to assembly short.
	scanBlock = 1 << 15
	// few is the length below which one plain loop beats several calls to assembly.
	few = 32
)

// Sum returns the sum of x, or 0 if x is empty. Its error is below 3·10⁻⁶ of the sum of the magnitudes, at any length.
func Sum(x []float32) float32 { return float32(sum(x)) }

// checkThread is for the reductions that return no error. They refuse a thread that would give other bits by panicking.
func checkThread() {
	if err := asm.CheckThread(); err != nil {
		panic(err)
	}
}

// isFinite tells whether a total can be trusted. If not, a block may have overflowed float32, and the caller starts again
// in float64, which no column can overflow.
func isFinite(total float64) bool { return total-total == 0 }

func sum(x []float32) (total float64) {
	checkThread()
	rest := x
	for ; len(rest) > sumBlock; rest = rest[sumBlock:] {
		total += float64(routines.Sum(rest[:sumBlock]))
	}
	if total += float64(routines.Sum(rest)); isFinite(total) {
		return total
	}
	total = 0
	for _, v := range x {
		total += float64(v)
	}
	return total
}

// Dot returns the sum of x[i]·y[i], with the accuracy of [Sum].
func Dot(x, y []float32) (float32, error) {
	if len(x) != len(y) {
		return 0, shoalimpl.LengthError("Dot", "y", len(y), "x", len(x))
	}
	if err := asm.CheckThread(); err != nil {
		return 0, fmt.Errorf("Dot: %w", err)
	}
	var total float64
	xs, ys := x, y
	for ; len(xs) > sumBlock; xs, ys = xs[sumBlock:], ys[sumBlock:] {
		total += float64(routines.Dot(xs[:sumBlock], ys))
	}
	if total += float64(routines.Dot(xs, ys)); !isFinite(total) {
		total = 0
		for i, v := range x {
			total = mad64(float64(v), float64(y[i]), total)
		}
	}
	return float32(total), nil
}

// Mean returns the mean of x, or NaN if x is empty.
func Mean(x []float32) float32 { return float32(sum(x) / float64(len(x))) }

// MeanVariance returns the mean of x and the mean squared distance from it: the population variance, which n/(n−1) turns
// into the sample variance. Both are NaN if x is empty, and neither is finite unless all of x is. A large mean does not
// swamp a small variance.
func MeanVariance(x []float32) (mean, variance float32) {
	checkThread()
	if len(x) < few {
		return meanVarianceWide(x)
	}
	var n, centre, squares float64
	for rest := x; len(rest) > 0; {
		block := rest[:min(len(rest), sumBlock)]
		rest = rest[len(block):]
		// The shortfalls from a rough mean are small, and their sum says how far off it was.
		size := float64(len(block))
		rough := routines.Sum(block) / float32(size)
		s1, s2 := routines.Shortfalls(block, rough)
		excess := float64(s1) / size
		// Chan, Golub and LeVeque's update merges the block into the total.
		gap, share := float64(rough)-excess-centre, size/(n+size)
		squares += max(float64(s2)-float64(float64(s1)*excess), 0) + float64(gap*gap*n*share)
		centre += float64(gap * share)
		n += size
	}
	if !isFinite(squares) {
		return meanVarianceWide(x)
	}
	return float32(centre), float32(squares / n)
}

// meanVarianceWide needs only one pass, because float64 has digits to spare.
func meanVarianceWide(x []float32) (mean, variance float32) {
	if len(x) == 0 {
		return nan(), nan()
	}
	var s1, s2 float64
	origin, share := float64(x[0]), 1/float64(len(x))
	for _, v := range x {
		d := float64(v) - origin
		s1, s2 = s1+d, mad64(d, d, s2)
	}
	excess := float64(s1 * share)
	return float32(origin + excess), float32(mad64(-s1, excess, s2) * share)
}

// Extent returns the least and the greatest element of x, by the rules of [Min] and [Max], in one pass. An empty x gives
// +Inf and −Inf.
func Extent(x []float32) (lo, hi float32) {
	checkThread()
	if len(x) == 0 {
		return inf(), -inf()
	}
	lo, hi = routines.Extent(x[:min(len(x), scanBlock)])
	for len(x) > scanBlock {
		x = x[scanBlock:]
		l, h := routines.Extent(x[:min(len(x), scanBlock)])
		lo, hi = min(lo, l), max(hi, h)
	}
	return lo, hi
}

// MinOf returns the least element of x, as [Extent] does.
func MinOf(x []float32) float32 {
	lo, _ := Extent(x)
	return lo
}

// MaxOf returns the greatest element of x, as [Extent] does.
func MaxOf(x []float32) float32 {
	_, hi := Extent(x)
	return hi
}

// Count returns the number of true elements of mask.
func Count(mask []bool) (n int) {
	for ; len(mask) > scanBlock; mask = mask[scanBlock:] {
		n += routines.Count(mask[:scanBlock])
	}
	return n + routines.Count(mask)
}

// Compact copies the elements of x for which keep is true to the start of dst, in order, and returns their number.
// dst needs room for those alone, and the rest of it is left as it was. It may start where x does.
func Compact(dst, x []float32, keep []bool) (int, error) {
	const name = "Compact"
	if len(keep) != len(x) {
		return 0, shoalimpl.LengthError(name, "keep", len(keep), "x", len(x))
	}
	if shoalimpl.Shifted(dst, x) {
		return 0, shoalimpl.OverlapError(name, "dst", "x")
	}
	if len(x) < few && len(dst) >= len(x) {
		return routines.CompactFew(dst, x, keep), nil
	}
	n := Count(keep)
	if len(dst) < n {
		return 0, fmt.Errorf("%s: %w: len(dst) is %d, but %d elements are kept", name, asm.ErrLength, len(dst), n)
	}
	for dst = dst[:n]; len(dst) > 0 && len(x) > 0; {
		size := min(len(x), scanBlock)
		dst = dst[routines.Compact(dst, x[:size], keep):]
		x, keep = x[size:], keep[size:]
	}
	return n, nil
}
