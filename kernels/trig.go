//shoal:shared

package kernels

import (
	"math"
	"math/bits"
)

// π in three parts. The first two are so short that their products with the half-integers up to nearLimit/π are exact.
const (
	pi1       = 0x1.921ep1
	pi2       = 0x1.b544p-15
	pi3       = math.Pi - pi1 - pi2
	nearLimit = 512
)

// Sin returns the sine of x radians, within 2.5 ulp for every finite x, and never outside [−1, 1]. It is NaN for an
// infinite x. Beyond ±512 it takes a slower path.
func Sin(x float32) float32 {
	k := mad(x, 1/math.Pi, rounder)
	r, sign := lessHalfTurns(x, k-rounder), math.Float32bits(k)<<31
	if Abs(x) > nearLimit {
		r, sign = reduceFar(x, 0)
		sign ^= signOf(x)
	}
	return flip(sinReduced(r), sign)
}

// Cos returns the cosine of x radians, within 2.5 ulp for every finite x, and never outside [−1, 1]. It is NaN for an
// infinite x. Beyond ±512 it takes a slower path.
func Cos(x float32) float32 {
	const quarterTurn = 1 << 30
	x = Abs(x)
	k := mad(x, 1/math.Pi, 0.5) + rounder
	r, sign := lessHalfTurns(x, k-rounder-0.5), math.Float32bits(k)<<31
	if x > nearLimit {
		r, sign = reduceFar(x, quarterTurn)
	}
	return flip(sinReduced(r), sign)
}

// lessHalfTurns returns x − n·π.
func lessHalfTurns(x, n float32) float32 {
	return x - float32(n*pi1) - float32(n*pi2) - float32(n*pi3)
}

// sinReduced is the sine on [−π/2, π/2]. The coefficients are a minimax fit, moved by a few ulps to where rounding gives
// 1 at π/2 and never more.
func sinReduced(r float32) float32 {
	z := float32(r * r)
	p := mad(mad(mad(-2.6056373e-06, z, 0.00019809724), z, -0.008333084), z, 0.16666663)
	return r - float32(mad(r, z, 0)*p) // Adding 0 is what keeps the sine of −0 negative.
}

// reduceFar finds r in [−π/2, π/2] such that the sine of |x| + phase is that of r, flipped by sign. The phase is in units
// of 2⁻³² turns.
func reduceFar(x float32, phase uint32) (r float32, sign uint32) {
	hi, lo := fractionOfTurn(x)
	hi += phase
	sign = (hi + 1<<30) & signBit                         // The nearest half turn.
	return mad(x, 0, float32(radians(hi-sign, lo))), sign // An infinite x times 0 is NaN.
}

// radians converts a signed fraction of a turn.
func radians(hi, lo uint32) float64 {
	return float64(mad64(float64(int32(lo>>1)), 0x1p-31, float64(int32(hi))) * (2 * math.Pi / 0x1p32))
}

// fractionOfTurn returns the 64 bits of |x|/2π that follow the point. This is Payne and Hanek's method: multiply by only
// those bits of 1/2π that reach them.
func fractionOfTurn(x float32) (hi, lo uint32) {
	b := math.Float32bits(Abs(x))
	mantissa := b&(1<<fractionBits-1) | 1<<fractionBits
	skip := b>>fractionBits - (bias + fractionBits - 32) // Bits of the table that only make whole turns.
	t0, t1, t2, t3 := turnsPerRadian(skip >> 5)
	left, right := skip&31, 32-skip&31
	carry, _ := bits.Mul32(mantissa, t2<<left|t3>>right)
	hi, lo = bits.Mul32(mantissa, t1<<left|t2>>right)
	hi += mantissa * (t0<<left | t1>>right)
	if lo += carry; lo < carry {
		hi++
	}
	return hi, lo
}

// turnsPerRadian returns words i to i+3 of 1/2π in fixed point, where word 0 is the integer part.
func turnsPerRadian(i uint32) (t0, t1, t2, t3 uint32) {
	const w1, w2, w3, w4, w5, w6, w7 = 0x28BE60DB, 0x9391054A, 0x7F09D5F4, 0x7D4D3770, 0x36D8A566, 0x4F10E410, 0x7F9458EA
	switch i {
	case 0:
		return 0, w1, w2, w3
	case 1:
		return w1, w2, w3, w4
	case 2:
		return w2, w3, w4, w5
	case 3:
		return w3, w4, w5, w6
	}
	return w4, w5, w6, w7
}

// SinPi returns the sine of π·x, within 3.5 ulp for every finite x, and never outside [−1, 1]. It is a zero of either sign
// at an integer, and NaN for an infinite x. It costs about half of [Sin], since whole turns come off exactly.
func SinPi(x float32) float32 {
	n := nearest(x)
	return sinHalfTurns(flip(x-n, math.Float32bits(Abs(n)+1<<fractionBits)<<31))
}

// CosPi is to [Cos] what [SinPi] is to [Sin]. It is 0 halfway between integers.
func CosPi(x float32) float32 {
	turns := nearest(x / 2)
	return sinHalfTurns(0.5 - Abs(x-(turns+turns)))
}

func nearest(x float32) float32 { return float32(math.RoundToEven(float64(x))) }

// sinHalfTurns is the sine of π·r for r in [−½, ½], fitted as sinReduced is.
func sinHalfTurns(r float32) float32 {
	z := float32(r * r)
	return float32(r * mad(mad(mad(mad(0.07976261, z, -0.599407), z, 2.5502596), z, -5.1677194), z, math.Pi))
}

// Atan2 returns the angle of the point (x, y), in [−π, π], within 2.5 ulp. Zeros, infinities and NaN give what
// [math.Atan2] gives.
func Atan2(y, x float32) float32 {
	small, large := Abs(y), Abs(x)
	steep := small > large
	if steep {
		small, large = large, small
	}
	t := small / large
	if small == large { // Also 0/0 and Inf/Inf.
		t = 1
		if large == 0 {
			t = 0
		}
	}
	// A minimax fit of the arctangent on [0, 1].
	z := float32(t * t)
	p := mad(mad(mad(0.0029203598, z, -0.01636652), z, 0.043209426), z, -0.075519934)
	p = mad(mad(mad(mad(p, z, 0.10665893), z, -0.14211024), z, 0.19993769), z, -0.33333153)
	angle := mad(float32(t*z), p, t)
	if steep {
		angle = math.Pi/2 - angle
	}
	if int32(math.Float32bits(x)) < 0 {
		angle = math.Pi - angle
	}
	return flip(angle, signOf(y))
}
