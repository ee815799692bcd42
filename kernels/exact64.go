//shoal:shared

package kernels

import "math"

// FMA64 is [math.FMA]: a·b + c, rounded once.
func FMA64(a, b, c float64) float64 { return math.FMA(a, b, c) }

// Round64 is [math.Round]: the integer nearest to x, halves away from zero.
func Round64(x float64) float64 { return math.Trunc(x + math.Copysign(0.5-0x1p-54, x)) }

// Min64 is [math.Min]. It differs from Go's min only in that −Inf wins over NaN.
func Min64(a, b float64) float64 {
	if a < -math.MaxFloat64 || b < -math.MaxFloat64 {
		return math.Inf(-1)
	}
	return min(a, b)
}

// Max64 is [math.Max]. It differs from Go's max only in that +Inf wins over NaN.
func Max64(a, b float64) float64 {
	if a > math.MaxFloat64 || b > math.MaxFloat64 {
		return math.Inf(1)
	}
	return max(a, b)
}

// Mod64 is [math.Mod]: the exact remainder of x/y, with the sign of x. It is slower where the quotient exceeds 2⁵⁰.
func Mod64(x, y float64) float64 {
	const digit = 0x1p50
	a, b := math.Abs(x), math.Abs(y)
	r := shortRemainder(a, b)
	if !(a < b*digit && b <= math.MaxFloat64) {
		r = math.NaN()
		if a <= math.MaxFloat64 && b > 0 {
			// Long division, by b times each power of digit in turn.
			d := b
			for d*digit <= a {
				d *= digit
			}
			for r = a; r >= b; d *= 1 / digit {
				r = shortRemainder(r, d)
			}
		}
	}
	return math.Copysign(r, x)
}

// shortRemainder is exact for positive numbers whose quotient is below 2⁵³. Rounding leaves that at most 1 too high.
func shortRemainder(a, b float64) float64 {
	r := math.FMA(-b, math.Trunc(a/b), a)
	if r < 0 {
		r += b
	}
	return r
}

// Hypot64 returns √(x² + y²), within 1.25 ulp, even where the squares would overflow or vanish. An infinity wins over NaN.
func Hypot64(x, y float64) float64 {
	h := length64(x, y)
	if !(h > 0x1p-450 && h <= math.MaxFloat64) && (x != 0 || y != 0) {
		scale := 0x1p-600
		if h < 1 {
			scale = 0x1p600
		}
		if h = float64(length64(x*scale, y*scale) / scale); math.IsInf(x, 0) || math.IsInf(y, 0) {
			h = math.Inf(1)
		}
	}
	return h
}

func length64(x, y float64) float64 { return math.Sqrt(math.FMA(x, x, y*y)) }
