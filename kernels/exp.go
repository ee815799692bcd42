//shoal:shared

package kernels

import "math"

// ln 2 in two parts. The first is so short that its product with any exponent is exact.
const (
	ln2Hi = 0x1.62e4p-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Exp returns eˣ, within 1.1 ulp. It overflows to +Inf above 88.72, and passes through the subnormals to 0 below −103.97.
func Exp(x float32) float32 {
	q, k := expParts(max(x, expFloor), 0)
	return expOf(x, 1+q, k)
}

// Below expFloor, eˣ has long been 0. From expCeiling on, it overflows.
const expFloor, expCeiling = -105, 88.72284

// expOf returns eˣ, given that it is m·2ⁿ with n in the low bits of k. It builds a subnormal result from integers, since
// some CPUs take a hundred cycles over a product that underflows.
func expOf(x, m float32, k uint32) float32 {
	const leastNormal, whole = 1 << fractionBits, 0x1p23
	b := int32(math.Float32bits(timesTwoTo(m, k)))
	steps := timesTwoTo(math.Float32frombits(uint32(min(b, leastNormal))), bias-1+fractionBits) // Of the least subnormal.
	y := math.Float32frombits(uint32(max(b, int32(math.Float32bits(steps+whole)-math.Float32bits(whole)))))
	if !(x < expCeiling) {
		y = x + inf()
	}
	return y
}

// Tanh returns the hyperbolic tangent of x, within 3 ulp, and never outside [−1, 1].
func Tanh(x float32) float32 {
	a := Abs(x)
	if a > 10 { // Where the result has long been 1.
		a = 10
	}
	q, k := expParts(a+a, bias)
	t := mad(twoTo(k), q, twoTo(k)-1) // e²ᵃ − 1, without cancellation near 0.
	return flip(t/(t+2), signOf(x))
}

// expParts splits eˣ into 2ⁿ·(1 + q). The low bits of k hold n + offset.
func expParts(x, offset float32) (q float32, k uint32) {
	sum := mad(x, math.Log2E, rounder+offset)
	n := sum - (rounder + offset)
	r := x - float32(n*ln2Hi) - float32(n*ln2Lo)
	// A minimax fit of eʳ − 1 for |r| up to ln 2 / 2, in two halves that run side by side.
	z := float32(r * r)
	p := mad(mad(mad(0.0013870646, r, 0.008366259), r, 0.041667435), z, mad(0.16666546, r, 0.49999997))
	return mad(z, p, r), math.Float32bits(sum)
}

// Log returns the natural logarithm of x, within 1 ulp. It is −Inf for either zero, and NaN for x < 0.
func Log(x float32) float32 {
	y := logOf(split(x))
	if !positiveNormal(x) {
		switch {
		case x < 0:
			y = nan()
		case x == 0:
			y = -inf()
		case !(x < minNormal): // +Inf or NaN.
			y = x
		}
		if x > 0 && x < minNormal {
			y = logOf(splitAny(x))
		}
	}
	return y
}

// logOf returns the logarithm of 2ⁿ·(1 + f).
func logOf(n, f float32) float32 {
	// ln(1 + f) = 2·atanh(s) = f − s·(f − p), where p is a minimax fit. The exact f carries most of the result.
	s := f / (2 + f)
	z := float32(s * s)
	p := float32(mad(mad(0.29870805, z, 0.39977583), z, 0.66666776) * z)
	return mad(n, ln2Hi, f-mad(s, f-p, float32(n*-ln2Lo)))
}
