//shoal:shared

package kernels

import "math"

// The layout of a float32.
const (
	signBit      = 1 << 31
	fractionBits = 23
	bias         = 127
	minNormal    = 0x1p-126
	infBits      = 0x7F800000
)

// rounder pushes the fraction off a number below 2²² that it is added to. The sum holds the nearest integer in its
// lowest bits, and taking rounder off again gives that integer as a float.
const rounder = 0x1.8p23

func inf() float32 { return math.Float32frombits(infBits) }

func nan() float32 { return math.Float32frombits(infBits | 1<<(fractionBits-1)) }

// signOf returns the sign bit of x, in place.
func signOf(x float32) uint32 { return math.Float32bits(x) & signBit }

// flip negates x if sign is signBit, and leaves it if sign is 0.
func flip(x float32, sign uint32) float32 { return math.Float32frombits(math.Float32bits(x) ^ sign) }

// mad is a·b + c with the product rounded, which stops Go from fusing it on the CPUs that could.
func mad(a, b, c float32) float32 { return float32(a*b) + c }

func mad64(a, b, c float64) float64 { return float64(a*b) + c }

// positiveNormal takes one comparison: the sum moves those numbers, and no others, to the top of int32.
func positiveNormal(x float32) bool {
	return int32(math.Float32bits(x)+(signBit-infBits)) >= 2<<fractionBits
}

// split writes a positive normal x as 2ⁿ·(1 + f), exactly, with 1 + f in [√½, √2).
func split(x float32) (n, f float32) {
	const sqrtHalfBits = 0x3F3504F3
	above := math.Float32bits(x) - sqrtHalfBits
	return float32(int32(above) >> fractionBits), math.Float32frombits(above&(1<<fractionBits-1)+sqrtHalfBits) - 1
}

// splitAny is split for subnormals too.
func splitAny(x float32) (n, f float32) {
	var raised float32
	if x < minNormal {
		x, raised = float32(x*(1<<fractionBits)), fractionBits
	}
	n, f = split(x)
	return n - raised, f
}

// twoTo returns the power of two whose biased exponent is in the low 9 bits of k.
func twoTo(k uint32) float32 { return math.Float32frombits(k << fractionBits) }

// timesTwoTo returns x·2ⁿ, where n is in the low 9 bits of k. Both x and the result must be normal.
func timesTwoTo(x float32, k uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) + k<<fractionBits)
}
