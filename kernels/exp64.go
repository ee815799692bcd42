//shoal:shared

package kernels

import "math"

// ln 2 as the nearest float64, and the rest.
const (
	ln2Hi64 = 0x1.62e42fefa39efp-1
	ln2Lo64 = math.Ln2 - ln2Hi64
)

// Exp64 returns eˣ, within 1 ulp. It overflows to +Inf above 709.78, and passes through the subnormals to 0 below −745.13.
func Exp64(x float64) float64 { return expOfSum(x, 0) }

// expOfSum returns the exponential of x + tail, where tail is as small as the last place of x.
func expOfSum(x, tail float64) float64 {
	const zeroBelow, normalWithin, infiniteFrom = -746, 708, 710
	r, rest, n := expParts64(x, tail)
	m, lost := sum64(1, r)
	m += rest + lost
	y := math.Float64frombits(math.Float64bits(m) + uint64(n)<<fractionBits64)
	if x < zeroBelow {
		y = 0
	}
	if !(x < infiniteFrom) {
		y = x + math.Inf(1)
	}
	if math.Abs(x) > normalWithin && x >= zeroBelow && x < infiniteFrom {
		y = float64(m * twoTo64(n>>1) * twoTo64(n-n>>1)) // 2ⁿ itself may be out of range.
	}
	return y
}

// expParts64 splits the exponential of x + tail into 2ⁿ·(1 + r + rest).
func expParts64(x, tail float64) (r, rest float64, n int32) {
	whole, n := nearestProduct(x, math.Log2E)
	r, tail = math.FMA(whole, -ln2Hi64, x), math.FMA(whole, -ln2Lo64, tail)
	s := r + tail
	z := float64(s * s)
	z2 := float64(z * z)
	p := quadratic(s, 2.75572736431103e-07, 2.5105217004720745e-08, 2.0914686968086876e-09)
	p = math.FMA(p, z2, cubic(s, 0.0013888888888883748, 0.00019841269874820627, 2.4801587325547743e-05, 2.7557255400206422e-06))
	p = math.FMA(p, z2, cubic(s, 0.5, 0.1666666666666667, 0.04166666666666667, 0.008333333333326136))
	return r, math.FMA(z, p, tail), n
}

// Tanh64 returns the hyperbolic tangent of x, within 3 ulp, and never outside [−1, 1].
func Tanh64(x float64) float64 {
	a := math.Abs(x)
	if a > 20 { // Where the result has long been 1.
		a = 20
	}
	r, rest, n := expParts64(a+a, 0)
	scale := twoTo64(n)
	t := math.FMA(scale, rest, math.FMA(scale, r, scale-1)) // e²ᵃ − 1, without cancellation near 0.
	return flip64(t/(t+2), signOf64(x))
}

// Log64 returns the natural logarithm of x, within 1 ulp. It is −Inf for either zero, and NaN for x < 0.
func Log64(x float64) float64 {
	// As in logOf.
	n, f := split64(x)
	s := f / (2 + f)
	z := float64(s * s)
	z2 := float64(z * z)
	p := cubic(z, 0.18181795630884753, 0.15386240205813478, 0.13268759668560612, 0.13086767009948175)
	p = math.FMA(p, z2*z2, cubic(z, 0.6666666666666666, 0.4000000000000088, 0.2857142857080323, 0.2222222239180047))
	// 2s = f − f²/2 + s·f²/2, which leaves the rounding of s to the smallest term.
	half := float64(f * f * 0.5)
	hi, lo := sum64(float64(n*ln2Short), f)
	y := hi + (math.FMA(s, math.FMA(z, p, half), math.FMA(n, math.Ln2-ln2Short, lo)) - half)
	if !(x > 0 && x <= math.MaxFloat64) {
		y = logOfSpecial(x)
	}
	return y
}

// ln2Short is so much of ln 2 that its product with any exponent is exact.
const ln2Short = 0x1.62e42fefa38p-1

func logOfSpecial(x float64) float64 {
	if x == 0 {
		return math.Inf(-1)
	}
	return math.Sqrt(x)
}

// split64 writes a positive finite x as 2ⁿ·(1 + f), exactly, with 1 + f between about √½ and √2.
func split64(x float64) (n, f float64) {
	const sqrtHalf, upperFraction = 0x3FE6A09E, fractionBits64 - 32 // Of the upper half of the bits.
	var raised int32
	if x < minNormal64 {
		x, raised = x*(1<<fractionBits64), fractionBits64
	}
	bits := math.Float64bits(x)
	exponent := (int32(bits>>32) - sqrtHalf) >> upperFraction
	return float64(exponent - raised), math.Float64frombits(bits-uint64(exponent)<<fractionBits64) - 1
}

// Pow64 returns xʸ, within 1.5 ulp. Zeros, infinities, NaN and negative x give what [math.Pow] gives. In a kernel, a
// constant y of 2 costs one product.
func Pow64(x, y float64) float64 {
	a := math.Abs(x)
	hi, lo := longLog(a)
	if !(a > 0 && a <= math.MaxFloat64) {
		hi = logOfSpecial(a)
	}
	t, tail := product(y, hi)
	p := expOfSum(t, math.FMA(y, lo, tail))
	if y == 0 || a == 1 && (x == 1 || !math.IsNaN(y)) {
		p = 1
	}
	if math.Signbit(x) {
		half, whole := float64(y*0.5), math.Floor(y) == y
		if whole && math.Floor(half) != half {
			p = -p
		}
		if !whole && a > 0 && a <= math.MaxFloat64 {
			p = math.NaN()
		}
	}
	if y == 2 {
		p = float64(x * x)
	}
	return p
}

// longLog returns the logarithm of a positive finite x in two parts, to about 2⁻⁶³ of the result. A power needs that, since
// it multiplies the error by up to 745.
func longLog(x float64) (hi, lo float64) {
	// ln(1 + f) = 2s + ⅔s³ + s⁵·p, where s = f/(2 + f). The first two terms take two parts each.
	const twoThirds = 0x1.5555555555555p-1
	n, f := split64(x)
	d, dLo := sum64(2, f)
	inverse := 1 / d
	s := float64(f * inverse)
	sLo := float64(math.FMA(-s, dLo, math.FMA(-s, d, f)) * inverse)
	z, zLo := product(s, s)
	cube, cubeLo := product(z, s)
	third, thirdLo := product(cube, twoThirds)
	thirdLo = math.FMA(math.FMA(zLo, s, cubeLo), twoThirds, math.FMA(cube, 2.0/3-twoThirds, thirdLo))
	z2 := float64(z * z)
	p := cubic(z, 0.1538459496251843, 0.1333480469384731, 0.11706236339491206, 0.11723178623876518)
	p = math.FMA(p, z2*z2, cubic(z, 0.4, 0.28571428571429364, 0.22222222221655885, 0.18181818335392802))
	small := math.FMA(sLo, quadratic(z, 2, 2, 2), math.FMA(n, math.Ln2-ln2Short, thirdLo)) // The slope is 2/(1 − s²).
	hi, lost := sum64(float64(n*ln2Short), s+s)
	hi, lo = sum64(hi, third)
	return sum64(hi, math.FMA(cube*z, p, small+(lost+lo)))
}
