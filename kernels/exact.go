//shoal:shared

package kernels

import (
	"math"

	"github.com/shoal/shoal/asm/shoalimpl"
)

// Sqrt returns the square root of x, correctly rounded. It is NaN for x < 0, and −0 for −0.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// Min is Go's min: NaN if either argument is, and −0 is less than 0.
func Min(a, b float32) float32 { return min(a, b) }

// Max is Go's max: NaN if either argument is, and 0 is greater than −0.
func Max(a, b float32) float32 { return max(a, b) }

// Clamp returns the value in [lo, hi] nearest to x. A NaN x stays NaN, a NaN bound is no bound, and hi wins if lo > hi.
func Clamp(x, lo, hi float32) float32 {
	if x < lo {
		x = lo
	}
	if x > hi {
		x = hi
	}
	return x
}

// Lerp returns a + t·(b − a), each operation rounded. It is exact at t = 0, and where a equals b.
func Lerp(a, b, t float32) float32 { return mad(t, b-a, a) }

// FMA returns a·b + c, rounded once. It is one instruction on the vector paths, and several on the portable one.
func FMA(a, b, c float32) float32 { return shoalimpl.FMA(a, b, c) }

// Floor returns the greatest integer not above x. Zeros, infinities and NaN are unchanged.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Round returns the integer nearest to x, halves away from zero. The result keeps the sign of x.
func Round(x float32) float32 {
	const justUnderHalf = 0.5 - 0x1p-25 // Adding 0.5 itself would carry this very number up to 1.
	return float32(math.Trunc(float64(x + flip(justUnderHalf, signOf(x)))))
}

// Hypot returns √(x² + y²), within 0.51 ulp, even where the squares would overflow or vanish. An infinity wins over NaN.
func Hypot(x, y float32) float32 {
	h := float32(length64(float64(x), float64(y)))
	if Abs(x) == inf() || Abs(y) == inf() {
		h = inf()
	}
	return h
}

// Mod is [math.Mod] in float32: the exact remainder of x/y, with the sign of x. It is slower where the quotient exceeds 2²³.
func Mod(x, y float32) float32 {
	a, b := Abs(x), Abs(y)
	quotient := a / b
	r := FMA(-b, Floor(quotient), a)
	if r < 0 { // The quotient was rounded up.
		r += b
	}
	if !(quotient < 1<<fractionBits && b < inf()) {
		r = float32(Mod64(float64(a), float64(b)))
	}
	return flip(r, signOf(x))
}

// Wrap maps x into the periodic interval [0, w). An x inside is unchanged. Any other becomes its exact remainder, rounded
// once, and a remainder that rounds to w becomes 0. The result is NaN unless x is finite and w is positive, and for
// a negative x with an infinite w.
func Wrap(x, w float32) float32 {
	r := wrapOnce(x, w)
	if r >= 0 && r < w {
		return r
	}
	return wrapFar(x, w)
}

// wrapOnce is Wrap for x in [−w, 2w). It leaves any other x outside [0, w).
func wrapOnce(x, w float32) float32 {
	if x < 0 {
		x += w
	}
	if x >= w {
		x -= w
	}
	return x
}

// wrapFar is long division. Each round takes off a multiple of w so short that float64 holds it exactly.
func wrapFar(x, w float32) float32 {
	if w > 0 && Abs(x) <= math.MaxFloat32 {
		const beyond29Bits = 1<<24 - 1
		r, period := float64(x), float64(w)
		for math.Abs(r) >= period {
			turns := math.Float64frombits(math.Float64bits(math.Trunc(r/period)) &^ beyond29Bits)
			r -= float64(turns * period)
		}
		return wrapOnce(float32(r), w)
	}
	return nan()
}
