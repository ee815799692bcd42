//shoal:shared

package precise

import (
	"math"

	"github.com/shoal/shoal/internal/periodic"
)

// Axis is one dimension of space, periodic or open.
type Axis struct {
	// Positions from Lo up to end need no wrapping. On an open axis that is every finite one.
	Lo  float64 `slot:"lo"`
	end float64 `slot:"end"`
	// Size and half are +Inf on an open axis, so that no offset wraps.
	Size   float64 `slot:"size"`
	half   float64 `slot:"half"`
	origin float64 `slot:"origin"` // Where coarse coordinates count from.
}

// Finite reports whether v is neither infinite nor NaN.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Wrap returns the image of a position in the box. It leaves one that is not finite as it is.
func (a *Axis) Wrap(v float64) float64 {
	if v = float64(v); v >= a.Lo && v < a.end || !Finite(v) { // The conversion keeps a caller's product from fusing.
		return v
	}
	if v -= float64(a.Size * math.Floor((v-a.Lo)/a.Size)); v >= a.Lo && v < a.end {
		return v
	}
	return a.Lo
}

// Offset leads from one position in the box to another. Unless seam is set, it does not wrap.
func (a *Axis) Offset(from, to float64, seam bool) float64 {
	if seam {
		return periodic.Shorter(to-from, a.half, a.Size)
	}
	return to - from
}

// farthest bounds coarse coordinates, so that their squared distances are finite. Clamping only brings points closer.
const farthest = 0x1p60

// Coarse returns the coordinate under which the index knows a wrapped position. It is finite if the position is.
func (a *Axis) Coarse(v float64) float32 {
	if Finite(v) {
		if v -= a.origin; v > farthest {
			v = farthest
		} else if v < -farthest {
			v = -farthest
		}
	}
	return float32(v)
}

// Frame relates float64 positions to coarse ones.
type Frame struct {
	Axes [3]Axis `slot:"axes"`
	// slack is more than the error of a coarse offset along the periodic axes, and than any length whose square underflows.
	slack float64 `slot:"slack"`
}

// Reach returns a radius around a coarse position that holds every point within r of the position itself. It is invalid if r is.
//
// With u = 2⁻²⁴, a coarse coordinate c is off by at most u|c|, and that of a point in range by u(|c| + r). The index's
// arithmetic adds a few u·r. So the error depends on where the query is, and no outlier widens the others' queries.
func (f *Frame) Reach(x, y, z float32, r float64) float32 {
	switch {
	case !Finite(r):
		return float32(r)
	case r < 0:
		return min(float32(r), -math.SmallestNonzeroFloat32)
	}
	far := math.Abs(float64(x)) + math.Abs(float64(y)) + math.Abs(float64(z))
	return float32(min(float64(r*(1+0x1p-20))+float64(far*0x1p-22)+f.slack, math.MaxFloat32))
}
