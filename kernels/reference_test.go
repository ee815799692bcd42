package kernels_test

import (
	"math"
	"math/big"
	"sync"
)

// These are the references for the float64 functions: textbook series, summed in many more bits than a float64 has.

const (
	referenceBits = 128
	angleBits     = 1024 + 2*referenceBits // Enough to take the whole turns off any float64.
)

func long(x float64) *big.Float { return new(big.Float).SetPrec(referenceBits).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }
func root(a *big.Float) *big.Float   { return new(big.Float).Sqrt(a) }

// series sums terms, each of which is the one before times factor and times the fraction that ratio gives for k = 1, 2 and so on.
func series(term, factor *big.Float, ratio func(k float64) (over, under float64)) *big.Float {
	sum := term
	for k := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); k++ {
		over, under := ratio(k)
		term = quo(mul(mul(term, factor), long(over)), long(under))
		sum = add(sum, term)
	}
	return sum
}

// arcSeries is the arctangent for a sign of −1, and the inverse hyperbolic tangent for 1.
func arcSeries(x *big.Float, sign float64) *big.Float {
	return series(x, mul(x, x), func(k float64) (float64, float64) { return sign * (2*k - 1), 2*k + 1 })
}

var (
	longLn2 = sync.OnceValue(func() *big.Float { return mul(long(2), arcSeries(quo(long(1), long(3)), 1)) })
	longPi  = sync.OnceValue(func() *big.Float { // By Machin's formula.
		one := long(1).SetPrec(angleBits)
		return sub(mul(long(16), arcSeries(quo(one, long(5)), -1)), mul(long(4), arcSeries(quo(one, long(239)), -1)))
	})
)

func longExpm1(x *big.Float) *big.Float {
	return series(x, x, func(k float64) (float64, float64) { return 1, k + 1 })
}

func longExp(x *big.Float) *big.Float {
	near, _ := x.Float64()
	if math.Abs(near) > 1000 {
		return new(big.Float).SetMantExp(long(1), int(math.Copysign(2000, near))) // As good as 0 or +Inf.
	}
	n := math.Round(near / math.Ln2)
	return new(big.Float).SetMantExp(add(long(1), longExpm1(sub(x, mul(long(n), longLn2())))), int(n))
}

func longLog(x float64) *big.Float {
	m, n := math.Frexp(x)
	if m < 0.7 {
		m, n = 2*m, n-1
	}
	return add(mul(long(float64(n)), longLn2()), mul(long(2), arcSeries(quo(long(m-1), add(long(m), long(1))), 1)))
}

func longPow(x, y float64) *big.Float {
	p := longExp(mul(long(y), longLog(math.Abs(x))))
	if x < 0 && math.Mod(y, 2) != 0 {
		p.Neg(p)
	}
	return p
}

func longTanh(x float64) *big.Float {
	t := longExpm1(long(2 * min(math.Abs(x), 30)))
	return mul(long(math.Copysign(1, x)), quo(t, add(t, long(2))))
}

// longSin returns the sine of x plus some right angles.
func longSin(x, rightAngles float64) *big.Float {
	halfTurns := add(quo(long(x), longPi()), long(rightAngles/2))
	whole, _ := add(halfTurns, long(math.Copysign(0.5, x))).Int(nil)
	r := mul(sub(halfTurns, new(big.Float).SetInt(whole)), longPi()).SetPrec(referenceBits)
	if whole.Bit(0) == 1 {
		r.Neg(r)
	}
	return series(r, mul(r, r), func(k float64) (float64, float64) { return -1, 2 * k * (2*k + 1) })
}

func longHypot(x, y *big.Float) *big.Float { return root(add(mul(x, x), mul(y, y))) }

func longAtan2(y, x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return sub(mul(longPi(), long(math.Copysign(1, float64(y.Sign())))), longAtan2(y, new(big.Float).Neg(x)))
	}
	for range 3 {
		x = add(x, longHypot(x, y)) // This halves the angle.
	}
	return mul(long(8), arcSeries(quo(y, x), -1))
}

func longOtherLeg(x float64) *big.Float { return root(sub(long(1), mul(long(x), long(x)))) }
