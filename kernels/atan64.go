//shoal:shared

package kernels

import "math"

// Asin64 returns the arcsine of x, in [−π/2, π/2], within 3 ulp. It is NaN outside [−1, 1].
func Asin64(x float64) float64 { return Atan2F64(x, otherLeg(x)) }

// Acos64 returns the arccosine of x, in [0, π], within 3 ulp. It is NaN outside [−1, 1].
func Acos64(x float64) float64 { return Atan2F64(otherLeg(x), x) }

// otherLeg returns √(1 − x²).
func otherLeg(x float64) float64 { return math.Sqrt(math.FMA(-x, x, 1)) }

// Atan64 returns the arctangent of x, in [−π/2, π/2], within 2 ulp.
func Atan64(x float64) float64 { return Atan2F64(x, 1) }

// Atan2F64 is [Atan2] in float64: the angle of the point (x, y), in [−π, π], within 2 ulp. Zeros, infinities and NaN give
// what [math.Atan2] gives.
func Atan2F64(y, x float64) float64 {
	small, large := math.Abs(y), math.Abs(x)
	steep := small > large
	if steep {
		small, large = large, small
	}
	if large == 0 {
		large = 1
	}
	if large > 0x1p1022 { // Their sum may overflow.
		if small, large = float64(small*0.25), float64(large*0.25); small > math.MaxFloat64 {
			small, large = 1, 1
		}
	}
	// The angle is some eighths of a turn, plus or minus the arctangent of a quotient in [−⅓, ½].
	var eighths int32
	var sign uint32
	if small+small > large {
		small, large, eighths = small-large, small+large, 1
	}
	if steep {
		eighths, sign = 2-eighths, signBit
	}
	if math.Signbit(x) {
		eighths, sign = 4-eighths, sign^signBit
	}
	t, n := flip64(small/large, sign), float64(eighths)
	z := float64(t * t)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	p := cubic(z, 0.04628024868570153, -0.03806653672057366, 0.025006503566489507, -0.009215792047089858)
	p = math.FMA(p, z4, cubic(z, 0.07692294712540285, -0.06666435677235948, 0.05879578429582425, -0.05240099507994713))
	p = math.FMA(p, z4, cubic(z, 0.19999999999999488, -0.14285714285599188, 0.11111111100917376, -0.09090908620322523))
	rest := math.FMA(t*z, math.FMA(p, z, -1.0/3), n*(rightAngle2/2))
	return flip64(math.FMA(n, rightAngle1/2, t+rest), signOf64(y))
}
