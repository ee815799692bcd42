// Package periodic is the geometry of an axis whose ends may join: the image of a position in the box, and the shorter
// way from one position to another.
package periodic

import "math"

// Axis is one dimension of space, periodic or open.
type Axis struct {
	// Positions from Lo up to End need no wrapping. On an open axis that is every finite one.
	Lo  float32 `slot:"lo"`
	End float32
	// Size and half are +Inf on an open axis, so that no offset wraps.
	Size   float32 `slot:"size"`
	half   float32 `slot:"half"`
	tooLow float32 `slot:"tooLow"` // The greatest offset below -half.
	// Queries whose reach lies strictly between these meet no seam.
	ClearLo, ClearHi float32
}

// Open returns an axis with no ends.
func Open() Axis {
	inf := float32(math.Inf(1))
	return Axis{Lo: -math.MaxFloat32, End: inf, Size: inf, half: inf, ClearLo: -inf, ClearHi: inf}
}

// Over returns an axis that wraps over [lo, lo+size).
func Over(lo, size float32) Axis {
	inf := float32(math.Inf(1))
	a := Axis{Lo: lo, End: lo + size, Size: size, half: size / 2}
	a.tooLow = math.Nextafter32(-a.half, -inf)
	edge := float64(lo) + float64(size)
	if float64(a.End) < edge {
		a.End = math.Nextafter32(a.End, inf)
	}
	a.ClearLo, a.ClearHi = float32(float64(lo)+a.Slack()), float32(edge-a.Slack())
	return a
}

// Wraps reports whether the axis is periodic.
func (a *Axis) Wraps() bool { return a.Size <= math.MaxFloat32 }

// Slack is more than the rounding error of an offset across the seam.
func (a *Axis) Slack() float64 { return float64(float64(a.Size) * 0x1p-22) }

// Holds is false for a value that needs wrapping, or is not finite.
func (a *Axis) Holds(v float32) bool { return v >= a.Lo && v < a.End }

// Wrap returns the image of a finite position in the box.
func (a *Axis) Wrap(v float32) float32 {
	if a.Holds(v) {
		return v
	}
	return a.remainder(v)
}

func (a *Axis) remainder(v float32) float32 {
	lo, size := float64(a.Lo), float64(a.Size)
	// The remainder is exact, and so is the length of the whole periods that take it into the box.
	rest := float64(v)
	if math.Abs(rest) >= 4*size {
		rest = math.Mod(rest, size)
	}
	periods := float64(math.Ceil((lo-rest)/size) * size)
	if oddSum(rest, periods) < lo { // The count lost a tiny rest in rounding.
		periods += size
	}
	if v = float32(oddSum(rest, periods)); !a.Holds(v) || v == 0 && a.Lo == 0 {
		return a.Lo
	}
	return v + 0 // A negative multiple of the size leaves -0.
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
