package messaging

import (
	"math"

	"github.com/shoal/shoal/internal/routines"
)

// axis is one dimension of space, periodic or open.
type axis struct {
	lo, end    float32 // Positions from lo up to end need no wrapping. On an open axis that is every finite one.
	size, half float32 // +Inf on an open axis, so that no offset wraps.
	tooLow     float32 // The greatest offset below -half.
	// Queries whose reach lies strictly between these meet no seam.
	clearLo, clearHi float32
}

func infinity() float32 { return float32(math.Inf(1)) }

func openAxis() axis {
	inf := infinity()
	return axis{lo: -math.MaxFloat32, end: inf, size: inf, half: inf, clearLo: -inf, clearHi: inf}
}

func wrappedAxis(lo, size float32) axis {
	a := axis{lo: lo, end: lo + size, size: size, half: size / 2}
	a.tooLow = math.Nextafter32(-a.half, -infinity())
	edge := float64(lo) + float64(size)
	if float64(a.end) < edge {
		a.end = math.Nextafter32(a.end, infinity())
	}
	a.clearLo, a.clearHi = float32(float64(lo)+a.slack()), float32(edge-a.slack())
	return a
}

func (a *axis) periodic() bool { return finite(a.size) }

// slack is more than the rounding error of an offset across the seam.
func (a *axis) slack() float64 { return float64(float64(a.size) * 0x1p-22) }

// holds is false for a value that needs wrapping, or is not finite.
func (a *axis) holds(v float32) bool { return v >= a.lo && v < a.end }

// wrap returns the image of a finite position in the box.
func (a *axis) wrap(v float32) float32 {
	if a.holds(v) {
		return v
	}
	return a.remainder(v)
}

func (a *axis) remainder(v float32) float32 {
	lo, size := float64(a.lo), float64(a.size)
	// The remainder is exact, and so is the length of the whole periods that take it into the box.
	rest := float64(v)
	if math.Abs(rest) >= 4*size {
		rest = math.Mod(rest, size)
	}
	periods := float64(math.Ceil((lo-rest)/size) * size)
	if oddSum(rest, periods) < lo { // The count lost a tiny rest in rounding.
		periods += size
	}
	if v = float32(oddSum(rest, periods)); !a.holds(v) || v == 0 && a.lo == 0 {
		return a.lo
	}
	return v
}

// oddSum is x + y, with an odd last bit if it is inexact. It then compares with a float32, and rounds to one, as the exact sum does.
func oddSum(x, y float64) float64 {
	sum := x + y
	part := sum - x
	if lost := (x - (sum - part)) + (y - part); lost != 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

// settle wraps a column in place. It stops at a value that is not finite and returns its index, or else -1.
func (a *axis) settle(column []float32) int {
	if lo, hi, ok := routines.Bounds(column); ok && a.holds(lo) && a.holds(hi) {
		return -1
	}
	for i, v := range column {
		if !a.holds(v) {
			if !finite(v) {
				return i
			}
			column[i] = a.remainder(v)
		}
	}
	return -1
}
