//shoal:shared

package kernels

import "math"

// PreciseExp is [Exp] within 1 ulp, for a few more operations.
func PreciseExp(x float32) float32 {
	r, rest, k := preciseExpParts(max(x, expFloor))
	return expOf(x, 1+(r+rest), k)
}

// preciseExpParts splits eˣ into 2ⁿ·(1 + r + rest), where r is exact. The low bits of k hold n.
func preciseExpParts(x float32) (r, rest float32, k uint32) {
	sum := mad(x, math.Log2E, rounder)
	n := sum - rounder
	r, tail := x-float32(n*ln2Hi), float32(n*-ln2Lo)
	s := r + tail
	z := float32(s * s)
	p := mad(mad(0.000198909908, s, 0.001393365), z, mad(0.00833331093, s, 0.0416664649))
	return r, mad(z, mad(p, z, mad(1.0/6, s, 0.5)), tail), math.Float32bits(sum)
}

// PreciseTanh is [Tanh] within 1 ulp. It ends in float64, and costs about twice as much.
func PreciseTanh(x float32) float32 {
	a := min(Abs(x), 10)
	r, rest, k := preciseExpParts(a + a)
	scale := float64(twoTo(k + bias))
	t := math.FMA(scale, float64(r)+float64(rest), scale-1)
	return flip(float32(t/(t+2)), signOf(x))
}

// PreciseSin is [Sin] within 1 ulp. Beyond ±65,536 it takes a slower path. It costs about twice as much as Sin, but in a
// kernel [PreciseCos] of the same angle is then nearly free.
func PreciseSin(x float32) float32 { return flip(sinAhead(Abs(x), 0), signOf(x)) }

// PreciseCos is to [Cos] what [PreciseSin] is to [Sin].
func PreciseCos(x float32) float32 { return sinAhead(Abs(x), 1) }

// Tan returns the tangent of x radians, within 1 ulp for every finite x. It is NaN for an infinite x. Beyond ±65,536 it
// takes a slower path.
func Tan(x float32) float32 {
	a := Abs(x)
	r, tail, n := reduce(a)
	if a > preciseLimit {
		r, tail, n = reduceFarPrecisely(a)
	}
	// Lambert's continued fraction, to six terms.
	t := float64(r) + float64(tail)
	z := float64(t * t)
	over, under := t*quadratic(z, 10395, -1260, 21), cubic(z, 10395, -4725, 210, -1)
	if n&1 != 0 {
		over, under = under, over
	}
	return flip(float32(over/under), signOf(x)^n<<31)
}

const preciseLimit = 1 << 16

// sinAhead is sinAhead64 in float32.
func sinAhead(a float32, rightAngles uint32) float32 {
	r, tail, n := reduce(a)
	y := sinOf(r, tail, n+rightAngles)
	if a > preciseLimit {
		r, tail, n = reduceFarPrecisely(a)
		y = sinOf(r, tail, n+rightAngles)
	}
	return y
}

// sinOf returns the sine of r + tail + n·π/2, for r in [−π/4, π/4] or a little beyond.
func sinOf(r, tail float32, n uint32) float32 {
	z := float32(r * r)
	half := float32(z * 0.5)
	cos := 1 - half
	p := mad(mad(mad(2.7243812e-06, z, -0.000198400391), z, 0.00833333179), z, -1.0/6)
	q := mad(mad(2.45428963e-05, z, -0.00138882794), z, 0.0416666645)
	y := r + mad(float32(r*z), p, float32(tail*cos))
	if cos += mad(float32(z*z), q, 1-cos-half-float32(r*tail)); n&1 != 0 {
		y = cos
	}
	return flip(y, n>>1<<31)
}

// reduce writes a as r + tail + n·π/2. Only the low bits of n count.
func reduce(a float32) (r, tail float32, n uint32) {
	const first, second = 0x1.921fb6p0, -0x1.777a5cp-25
	sum := mad(a, 2/math.Pi, rounder)
	whole := sum - rounder
	exact, less := FMA(whole, -first, a), float32(whole*second)
	r = exact - less
	return r, exact - r - less - mad(whole, math.Pi/2-first-second, FMA(whole, second, -less)), math.Float32bits(sum)
}

func reduceFarPrecisely(a float32) (r, tail float32, n uint32) {
	hi, lo := fractionOfTurn(a)
	n = (hi + 1<<29) >> 30
	angle := radians(hi-n<<30, lo)
	r = float32(angle)
	return r, mad(a, 0, float32(angle-float64(r))), n // An infinite a times 0 is NaN.
}

// Asin returns the arcsine of x, in [−π/2, π/2], within 1 ulp. It is NaN outside [−1, 1].
func Asin(x float32) float32 {
	return flip(float32(firstQuadrant(float64(Abs(x)), otherLeg(float64(x)))), signOf(x))
}

// Acos returns the arccosine of x, in [0, π], within 1 ulp. It is NaN outside [−1, 1].
func Acos(x float32) float32 {
	a := float64(Abs(x))
	p := quadratic(a, 0.011028380666317037, -0.003974577703820064, 0.0006845318166245465)
	p = cubic(a, -0.05059357388390752, 0.03257117017408731, -0.02072766525325272, p)
	p = cubic(a, 1.570796322643815, -0.2146011607316858, 0.08903013693965323, p)
	return float32(mirrored(float64(p*math.Sqrt(1-a)), x))
}

// Atan returns the arctangent of x, in [−π/2, π/2], within 1 ulp.
func Atan(x float32) float32 { return flip(float32(firstQuadrant(float64(Abs(x)), 1)), signOf(x)) }

// PreciseAtan2 is [Atan2] within 1 ulp. It works in float64, and costs about twice as much.
func PreciseAtan2(y, x float32) float32 {
	up, along := Abs(y), Abs(x)
	if up == along { // Also 0/0 and Inf/Inf.
		if along = 1; up != 0 {
			up = 1
		}
	}
	return flip(float32(mirrored(firstQuadrant(float64(up), float64(along)), x)), signOf(y))
}

// firstQuadrant returns the arctangent of y/x, to 2⁻²⁸ of the result. Neither is negative.
func firstQuadrant(y, x float64) float64 {
	steep := y > x
	if steep {
		y, x = x, y
	}
	t := y / x
	z := float64(t * t)
	p := cubic(z, -0.04896051402709067, 0.026305001110062377, -0.009144629760592396, 0.0014886919393047597)
	p = cubic(z, 0.11088261628735159, -0.08931826777381315, 0.07031914250029966, p)
	p = cubic(z, -0.3333333308107325, 0.19999949321141888, -0.1428400379473353, p)
	angle := math.FMA(t*z, p, t)
	if steep {
		angle = math.Pi/2 - angle
	}
	return angle
}

// mirrored returns π − angle if x has its sign set.
func mirrored(angle float64, x float32) float64 {
	if signOf(x) != 0 {
		return math.Pi - angle
	}
	return angle
}
