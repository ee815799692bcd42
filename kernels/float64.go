//shoal:shared

package kernels

import "math"

// The layout of a float64.
const (
	fractionBits64 = 52
	bias64         = 1023
	minNormal64    = 0x1p-1022
)

// rounder64 is to a float64 below 2⁵¹ what rounder is to a float32.
const rounder64 = 0x1.8p52

// signOf64 returns the sign bit of x, where the upper half of x holds it.
func signOf64(x float64) uint32 { return uint32(math.Float64bits(x)>>32) & signBit }

func flip64(x float64, sign uint32) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ uint64(sign)<<32)
}

// nearestProduct returns the integer nearest to a·b, as a float and as an integer that may have wrapped.
func nearestProduct(a, b float64) (n float64, k int32) {
	sum := math.FMA(a, b, rounder64)
	return sum - rounder64, int32(math.Float64bits(sum))
}

// twoTo64 returns 2ⁿ, which must be normal.
func twoTo64(n int32) float64 { return math.Float64frombits(uint64(n+bias64) << fractionBits64) }

// product returns a·b exactly, as the rounded product and the rest.
func product(a, b float64) (hi, lo float64) {
	hi = float64(a * b)
	return hi, math.FMA(a, b, -hi)
}

// sum64 returns a + b exactly, as the rounded sum and the rest. The last place of a must not be finer than that of b.
func sum64(a, b float64) (hi, lo float64) {
	hi = a + b
	return hi, a - hi + b
}

// The polynomials take their constant term first. Their coefficients come from interpolation at Chebyshev's nodes.

func quadratic(x, c0, c1, c2 float64) float64 { return math.FMA(math.FMA(c2, x, c1), x, c0) }

func cubic(x, c0, c1, c2, c3 float64) float64 { return math.FMA(quadratic(x, c1, c2, c3), x, c0) }
