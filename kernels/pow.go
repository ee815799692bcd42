//shoal:shared

package kernels

import "math"

// Pow returns xʸ, within 0.6 ulp, so a result that float32 can hold is exact. Zeros, infinities, NaN and negative x give
// what [math.Pow] gives. It works in float64, and costs several times as much as [Exp].
func Pow(x, y float32) float32 {
	p := exp2(float64(float64(y) * log2(float64(Abs(x)))))
	if x > 0 && x <= math.MaxFloat32 && Abs(y) <= math.MaxFloat32 {
		return p
	}
	return powRare(x, y, p)
}

// powRare mends p, which is |x|ʸ unless x is zero, or either argument is infinite or NaN.
func powRare(x, y, p float32) float32 {
	a := Abs(x)
	switch {
	case y == 0 || x == 1 || a == 1 && Abs(y) == inf():
		return 1
	case a == 0 && y > 0 || a == inf() && y < 0:
		p = 0
	case a == 0 && y < 0 || a == inf() && y > 0:
		p = inf()
	case a > 0 && a < inf() && (x > 0 || Floor(y) == y):
	default:
		return nan()
	}
	if half := float32(y * 0.5); Floor(y) == y && Floor(half) != half {
		return flip(p, signOf(x))
	}
	return p
}

// log2 is good to 2⁻³⁷ of the result, for a positive normal x.
func log2(x float64) float64 {
	// Split x into 2ⁿ·m, with m in about [√½, √2). Then ln m = 2·atanh(s), of which p is a minimax fit.
	const sqrtHalfBits = 0x3FE6A09E << 32
	above := math.Float64bits(x) - sqrtHalfBits
	n := float64(int32(above>>32) >> 20)
	m := math.Float64frombits(above&(1<<52-1) + sqrtHalfBits)
	s := (m - 1) / (m + 1)
	z := float64(s * s)
	p := mad64(mad64(0.3407405507148079, z, 0.4116720977286331), z, 0.5770835965670723)
	p = mad64(p, float64(z*z), mad64(0.9617966732716057, z, 2.885390081790159))
	return mad64(s, p, n)
}

// exp2 is good to 2⁻²⁸ of the result before it rounds to float32.
func exp2(t float64) float32 {
	const limit = 200 // Past float32's range and well within float64's.
	if t > limit {
		t = limit
	}
	if t < -limit {
		t = -limit
	}
	const biasedRounder = 0x1.8p52 + 1023
	sum := t + biasedRounder
	r := t - (sum - biasedRounder)
	// A minimax fit of 2ʳ on [−½, ½].
	z := float64(r * r)
	p := mad64(0.0001535336181922514, z, mad64(0.0013398874445556634, r, 0.009618437358285324))
	p = mad64(p, z, mad64(0.055503324710265214, r, 0.24022647913619757))
	p = mad64(p, z, mad64(0.6931472028551285, r, 1))
	return float32(p * math.Float64frombits(math.Float64bits(sum)<<52))
}
