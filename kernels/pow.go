//shoal:shared

package kernels

import "math"

// Pow returns xʸ, within 0.6 ulp, so a result that float32 can hold is exact. Zeros, infinities, NaN and negative x give
// what [math.Pow] gives. It works in float64, and costs several times as much as [Exp].
func Pow(x, y float32) float32 {
	a := Abs(x)
	m, n := exp2(float64(float64(y) * log2(split(a))))
	p := timesTwoTo(float32(m), math.Float32bits(n+rounder))
	if positiveNormal(x) && Abs(n) < bias-1 {
		return p
	}
	if n < -powLimit {
		p = 0
	}
	if n > powLimit {
		p = inf()
	}
	if a > 0 && (a < minNormal || !(Abs(n) < bias-1 || Abs(n) > powLimit)) {
		p = powAtTheEdge(a, y)
	}
	return powCases(x, y, p)
}

// powLimit is an exponent past float32's range, yet within that of two factors.
const powLimit = 152

// powAtTheEdge is Pow for a positive x, where that or the result may be subnormal, or the result may just overflow.
func powAtTheEdge(x, y float32) float32 {
	m, n := exp2(min(max(float64(float64(y)*log2(splitAny(x))), -powLimit), powLimit))
	k := math.Float32bits(n + (rounder + 2*bias))
	return float32(m * float64(twoTo(k>>1)) * float64(twoTo(k-k>>1)))
}

// powCases returns xʸ, given that p is |x|ʸ if x is finite and not 0.
func powCases(x, y, p float32) float32 {
	a := Abs(x)
	whole := Floor(y) == y
	switch {
	case y == 0 || x == 1 || a == 1 && Abs(y) == inf():
		return 1
	case a == 0 && y > 0 || a == inf() && y < 0:
		p = 0
	case a == 0 && y < 0 || a == inf() && y > 0:
		p = inf()
	case a > 0 && a < inf() && (x > 0 || whole):
	default:
		return nan()
	}
	if half := float32(y * 0.5); whole && Floor(half) != half {
		return flip(p, signOf(x))
	}
	return p
}

// log2 returns the binary logarithm of 2ⁿ·(1 + f), to 2⁻³⁷ of the result.
func log2(n, f float32) float64 {
	// ln(1 + f) = 2·atanh(s), of which p is a minimax fit.
	s := float64(f) / (float64(f) + 2)
	z := float64(s * s)
	p := mad64(mad64(0.3407405507148079, z, 0.4116720977286331), z, 0.5770835965670723)
	p = mad64(p, float64(z*z), mad64(0.9617966732716057, z, 2.885390081790159))
	return mad64(s, p, float64(n))
}

// exp2 splits 2ᵗ into m·2ⁿ, to 2⁻²⁸ of the result.
func exp2(t float64) (m float64, n float32) {
	whole := math.RoundToEven(t)
	r := t - whole
	// A minimax fit of 2ʳ on [−½, ½].
	z := float64(r * r)
	p := mad64(0.0001535336181922514, z, mad64(0.0013398874445556634, r, 0.009618437358285324))
	p = mad64(p, z, mad64(0.055503324710265214, r, 0.24022647913619757))
	return mad64(p, z, mad64(0.6931472028551285, r, 1)), float32(whole)
}
