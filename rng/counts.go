//shoal:shared

package rng

import (
	"math"

	"github.com/shoal/shoal/kernels"
)

const (
	maxCount  = 1e15 // Every count that can come of it is exact in a float64.
	smallMean = 10   // Counts with a mean below this are drawn by inversion, and the rest by rejection.
)

// Poisson draws from the Poisson distribution, in a time that does not grow with the mean. It panics unless the mean is in
// [0, 10¹⁵], or if it exceeds half of the largest int.
func (s *Stream) Poisson(mean float64) int {
	if !(mean >= 0 && mean <= min(maxCount, math.MaxInt/2)) {
		panic("rng: the mean of a Poisson draw must be from 0 to 1e15, and within half the range of int")
	}
	if mean < smallMean {
		return int(invert(s.Float64(), kernels.Exp64(-mean), mean, 0))
	}
	h := poissonHat(mean)
	for {
		k, height, sure := h.propose(s.four())
		if sure || k >= 0 && kernels.Log64(height) <= logPoisson(k, mean) {
			return int(k)
		}
	}
}

// Binomial draws the number of successes in n trials of probability p, in a time that does not grow with n. It panics unless
// n is in [0, 10¹⁵] and p in [0, 1].
func (s *Stream) Binomial(n int, p float64) int {
	trials := float64(n)
	if !(trials >= 0 && trials <= maxCount) {
		panic("rng: the number of trials of a binomial draw must be from 0 to 1e15")
	}
	if !(p >= 0 && p <= 1) {
		panic("rng: the probability of a binomial draw must be from 0 to 1")
	}
	p = float64(p) // A caller's product must not fuse with the difference below.
	k := s.rarer(trials, min(p, 1-p))
	if p > 0.5 {
		k = trials - k
	}
	return int(k)
}

// rarer is Binomial for p up to ½.
func (s *Stream) rarer(n, p float64) float64 {
	mean := float64(n * p)
	if mean < smallMean {
		odds := p / (1 - p)
		return invert(s.Float64(), kernels.Exp64(float64(n*log1p(-p))), float64(n*odds), odds)
	}
	h, mode := binomialHat(n, p), math.Floor(mean+p)
	for {
		k, height, sure := h.propose(s.four())
		if sure || k >= 0 && k <= n && kernels.Log64(height) <= logBinomial(k, n, mean)-logBinomial(mode, n, mean) {
			return k
		}
	}
}

// invert returns the first count at which the sum of the probabilities passes u. That of 0 is given, and that of k + 1 is
// (rate − k·decline)/(k + 1) times that of k.
func invert(u, probability, rate, decline float64) float64 {
	var k float64
	for u >= probability {
		u -= probability
		probability = probability * (rate - float64(k*decline)) / (k + 1)
		if probability < 0x1p-60 { // What is left of u is rounding error.
			break
		}
		k++
	}
	return k
}

// hat is a curve that lies above a distribution of counts, for Hörmann's transformed rejection with a squeeze (1993): PTRS
// for the Poisson distribution and BTRS for the binomial. The constants are his.
type hat struct {
	a, b         float64 // The weight of the tails, and the width.
	whole, shift float64 // The centre, in two parts so that a large one does not round the offset from it.
	height       float64
	squeeze      float64 // The share of the height that lies under the distribution, away from the tails.
}

// poissonHat is scaled as logPoisson is. At some small means the distribution crosses Hörmann's hat and squeeze by a fraction
// of a percent, so each has a margin of 1%.
func poissonHat(mean float64) hat {
	deviation, whole := math.Sqrt(mean), math.Floor(mean)
	b := 0.931 + float64(2.53*deviation)
	return hat{
		a: float64(0.02483*b) - 0.059, b: b, whole: whole, shift: float64(mean) - whole + 0.43,
		height:  (1.1239 + 1.1328/(b-3.4)) * deviation * (1.01 * math.Sqrt2 * math.SqrtPi),
		squeeze: (0.9277 - 3.6224/(b-2)) * 0.98,
	}
}

// binomialHat is scaled so that the mode has a probability of 1.
func binomialHat(n, p float64) hat {
	mean := float64(n * p)
	deviation, whole := math.Sqrt(mean*(1-p)), math.Floor(mean)
	b := 1.15 + float64(2.53*deviation)
	return hat{
		a: float64(0.0248*b) - 0.0873 + float64(0.01*p), b: b, whole: whole, shift: mean - whole + 0.5,
		height: (2.83 + 5.1/b) * deviation, squeeze: 0.92 - 4.2/b,
	}
}

// propose picks a uniform point under the hat. It is sure if the point is known to lie under the distribution too.
func (h hat) propose(words block) (k, height float64, sure bool) {
	u, v := inside(words.w0, words.w1)-0.5, inside(words.w2, words.w3)
	edge := 0.5 - math.Abs(u)
	spread := h.a / edge
	k = h.whole + math.Floor(float64((spread+spread+h.b)*u)+h.shift)
	return k, v * h.height / (spread/edge + h.b), edge >= 0.07 && v <= h.squeeze
}

// logPoisson returns the logarithm of √(2π·mean) times the Poisson probability of k. It is Stirling's formula for Γ(k + 1),
// arranged so that the terms that cancel are only as large as k − mean.
func logPoisson(k, mean float64) float64 {
	excess := k + 1 - float64(mean)
	return excess - float64((k+0.5)*log1p(excess/mean)) - stirlingError(k+1)
}

// logBinomial returns the logarithm of the binomial probability of k, plus a constant: the successes and the failures are
// two Poisson counts, given that their sum is n.
func logBinomial(k, n, mean float64) float64 { return logPoisson(k, mean) + logPoisson(n-k, n-mean) }

// stirlingError returns ln Γ(x) − (x − ½)·ln x + x − ln √(2π) for a whole x from 1 up, to within 10⁻¹².
func stirlingError(x float64) float64 {
	if x < 8 {
		return [8]float64{
			1: 0.08106146679532726, 0.04134069595540929, 0.02767792568499834, 0.02079067210376509,
			0.01664469118982119, 0.01387612882307075, 0.01189670994589177,
		}[int32(x)&7]
	}
	r := 1 / x
	z := r * r
	return float64(r * (1.0/12 - float64(z*(1.0/360-float64(z*(1.0/1260-float64(z*(1.0/1680-float64(z*(1.0/1188))))))))))
}

// log1p returns ln(1 + x) for x above −1. The second term makes up for the rounding of the sum.
func log1p(x float64) float64 {
	sum := 1 + x
	return kernels.Log64(sum) + (x-(sum-1))/sum
}
