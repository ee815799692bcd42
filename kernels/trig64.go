//shoal:shared

package kernels

import "math"

// π/2 in three parts, each the float64 nearest to what the earlier ones leave.
const (
	rightAngle1 = 0x1.921fb54442d18p0
	rightAngle2 = 0x1.1a62633145c07p-54
	rightAngle3 = -0x1.f1976b7ed8fbcp-110
)

// Sin64 returns the sine of x radians, within 1 ulp for every finite x, and never outside [−1, 1]. It is NaN for an infinite
// x. Beyond ±2³⁰ it takes a slower path. In a kernel, Sin64, [Cos64] and [Tan64] of one angle share nearly all their work.
func Sin64(x float64) float64 { return flip64(sinAhead64(math.Abs(x), 0), signOf64(x)) }

// Cos64 is to the cosine what [Sin64] is to the sine.
func Cos64(x float64) float64 { return sinAhead64(math.Abs(x), 1) }

// Tan64 returns the tangent of x radians, within 3 ulp for every finite x. It is NaN for an infinite x.
func Tan64(x float64) float64 {
	a := math.Abs(x)
	y := tanOf64(reduce64(a))
	if a > nearLimit64 {
		y = tanOf64(reduceFar64(a))
	}
	return flip64(y, signOf64(x))
}

const nearLimit64 = 1 << 30

// sinAhead64 returns the sine of a plus some right angles. The branch comes last, since the compiler merges only what lies
// outside branches.
func sinAhead64(a float64, rightAngles int32) float64 {
	r, tail, n := reduce64(a)
	y := sinOf64(r, tail, n+rightAngles)
	if a > nearLimit64 {
		r, tail, n = reduceFar64(a)
		y = sinOf64(r, tail, n+rightAngles)
	}
	return y
}

// sinOf64 returns the sine of r + tail + n·π/2.
func sinOf64(r, tail float64, n int32) float64 {
	y, cos := sinCosReduced64(r, tail)
	if n&1 != 0 {
		y = cos
	}
	return flip64(y, uint32(n)>>1<<31)
}

func tanOf64(r, tail float64, n int32) float64 {
	sin, cos := sinCosReduced64(r, tail)
	if n&1 != 0 {
		sin, cos = -cos, sin
	}
	return sin / cos
}

// sinCosReduced64 is for r in [−π/4, π/4].
func sinCosReduced64(r, tail float64) (sin, cos float64) {
	z, zLo := product(r, r)
	z2 := float64(z * z)
	cos, lost := sum64(1, float64(z*-0.5))
	p := quadratic(z, -2.5052106231802837e-08, 1.6058531516797758e-10, -7.586691094197958e-13)
	p = math.FMA(p, z2*z, quadratic(z, 0.008333333333333331, -0.00019841269841265063, 2.7557319219337312e-06))
	sin = r + math.FMA(r*z, math.FMA(p, z, -1.0/6), tail*cos)
	q := quadratic(z, -2.7557317271145144e-07, 2.087614614655861e-09, -1.1382623647474604e-11)
	q = math.FMA(q, z2*z, quadratic(z, 0.041666666666666664, -0.0013888888888887398, 2.480158729876456e-05))
	return sin, cos + math.FMA(z2, q, math.FMA(-r, tail, math.FMA(zLo, -0.5, lost)))
}

// reduce64 writes a as r + tail + n·π/2, with r in [−π/4, π/4].
func reduce64(a float64) (r, tail float64, n int32) {
	whole, n := nearestProduct(a, 2/math.Pi)
	second, secondLo := product(whole, -rightAngle2)
	r, tail = sum64(math.FMA(whole, -rightAngle1, a), second)
	return r, math.FMA(whole, -rightAngle3, tail+secondLo), n
}

// reduceFar64 is reduce64 for any a. It multiplies by 2/π, 53 bits at a time, and drops the whole turns from each exact
// product.
func reduceFar64(a float64) (r, tail float64, n int32) {
	digits := [32]float64{
		0x145F306DC9C882, 0x14A7F09D5F47D4, 0x1A6EE06DB14ACC, 0x13C439041FE516, 0x0757BD778AC36E, 0x091B8E909374B8,
		0x00324977504E8C, 0x121CFE1DEB1CB1, 0x0534E7DD1046BE, 0x14BAED1213A671, 0x18135A2FBF209C, 0x191D639835339F,
		0x093908BF177BF2, 0x0A0EC7FE25FFF7, 0x102CC07F79788C, 0x0B5A0A6D1F6D36, 0x0FD9E4F96136E9, 0x1D18FD9A797FA8,
		0x16BA93DD63F5F2, 0x1F17B3D0739F78, 0x14A525D4D7F6BF, 0x0C47E357421580,
	}
	var angle longAngle
	for i := int32(0); i < 22 && a > 0x1p-130; i++ {
		a *= 0x1p-53
		hi, lo := product(a, digits[i&31])
		angle = angle.plus(hi).plus(lo)
	}
	whole, n := nearestProduct(angle.coarse, 1)
	hi, lo := sum64(angle.coarse-whole, angle.middle)
	hi, lo = sum64(hi, lo+angle.fine)
	r, tail = product(hi, rightAngle1)
	return r, math.FMA(lo, rightAngle1, math.FMA(hi, rightAngle2, tail)), n
}

// longAngle is a number of right angles. Its first two parts are multiples of 2⁻⁴⁰ and 2⁻⁸⁰, so that sums are exact.
type longAngle struct{ coarse, middle, fine float64 }

// plus adds x, less its whole turns.
func (l longAngle) plus(x float64) longAngle {
	x = math.FMA(math.RoundToEven(x*0.25), -4, x)
	coarse := x + rounder64*0x1p-40 - rounder64*0x1p-40
	x -= coarse
	middle := x + rounder64*0x1p-80 - rounder64*0x1p-80
	return longAngle{l.coarse + coarse, l.middle + middle, l.fine + (x - middle)}
}
