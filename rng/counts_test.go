package rng

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
)

func poissonLaw(mean float64) law {
	return lawOf(int(mean), func(k float64) float64 { return mean / (k + 1) })
}

func binomialLaw(n int, p float64) law {
	return lawOf(min(n, int(float64(n+1)*p)), func(k float64) float64 {
		if k == float64(n) {
			return 0
		}
		return (float64(n) - k) / (k + 1) * p / (1 - p)
	})
}

func TestPoisson(t *testing.T) {
	for _, mean := range []float64{0, 1e-9, 1e-3, 0.3, 1, 4.5, 9.999, 10, 10.7, 14, 33.3, 1000, 1e6 + 0.5, 1e9} {
		t.Run(fmt.Sprint(mean), func(t *testing.T) {
			assertFollows(t, poissonLaw(mean), func(s *Stream) int { return s.Poisson(mean) })
		})
	}
}

func TestBinomial(t *testing.T) {
	for _, n := range []int{0, 1, 2, 19, 20, 21, 100, 5000, 1e9} {
		for _, p := range []float64{0, 1e-18, 3e-9, 1.2e-8, 0.002, 0.11, 0.5, 0.7, 1 - 2e-8, 1 - 1e-9, 1} {
			t.Run(fmt.Sprint(n, ",", p), func(t *testing.T) {
				assertFollows(t, binomialLaw(n, p), func(s *Stream) int { return s.Binomial(n, p) })
			})
		}
	}
}

func TestLargestCounts(t *testing.T) {
	if strconv.IntSize < 64 {
		t.Skip("they do not fit in an int")
	}
	n := float64(maxCount)
	assertBelow(t, normalBelow, func(s *Stream) float64 { return (float64(s.Poisson(n)) - n) / math.Sqrt(n) })
	assertBelow(t, normalBelow, func(s *Stream) float64 { return (float64(s.Binomial(int(n), 0.9)) - 0.9*n) / math.Sqrt(0.09*n) })
	assertFollows(t, poissonLaw(3), func(s *Stream) int { return s.Binomial(int(n), 3/n) })
	assertFollows(t, poissonLaw(30), func(s *Stream) int { return s.Binomial(int(n), 30/n) })
}

// A sample cannot show events as rare as these.
func TestInversionReachesTheTails(t *testing.T) {
	const mean, last = 1e-9, 1 - 0x1p-53
	assert.Zero(t, invert(1-1.001*mean, math.Exp(-mean), mean, 0))
	assert.InDelta(t, 1, invert(1-0.999*mean, math.Exp(-mean), mean, 0), 0)
	// Here the first probability is a little too small, so that their sum falls short of 1.
	assert.InDelta(t, 3, invert(last, 0.125-1e-15, 3, 1), 0)
	assert.InDelta(t, 48, invert(last, math.Exp(-9.9)-1e-18, 9.9, 0), 3)
}

func TestLogProbabilities(t *testing.T) {
	for x := 1.0; x < 40; x++ {
		require.InDelta(t, logGamma(x)-(x-0.5)*math.Log(x)+x-math.Log(2*math.Pi)/2, stirlingError(x), 1e-12, x)
	}
	for _, mean := range []float64{10, 47.3, 1e4, 1e9} {
		poisson, binomial := poissonLaw(mean), binomialLaw(int(2*mean), 0.25)
		for i := 0; i < len(poisson.p); i += 1 + len(poisson.p)/200 {
			require.InDelta(t, math.Log(poisson.p[i]*math.Sqrt(2*math.Pi*mean)), logPoisson(float64(poisson.first+i), mean), 1e-9)
		}
		n := math.Floor(2 * mean)
		for i := 0; i < len(binomial.p); i += 1 + len(binomial.p)/200 {
			got := logBinomial(float64(binomial.first+i), n, n/4) - logBinomial(float64(binomial.first), n, n/4)
			require.InDelta(t, math.Log(binomial.p[i]/binomial.p[0]), got, 1e-9)
		}
	}
}

// Rejection is exact if the distribution lies between the squeeze and the hat, which this checks more finely than a sample could.
func TestHatsEncloseTheDistributions(t *testing.T) {
	worst := func(h hat, last float64, logProbability func(k float64) float64) (over, under float64) {
		for word := uint64(0); word < 1<<32; word += testmode.Size[uint64](1<<21, 1<<19) {
			k, top, _ := h.propose(block{0, uint32(word), math.MaxUint32, math.MaxUint32})
			var share float64
			if k >= 0 && k <= last {
				share = math.Exp(logProbability(k)) / top
			}
			over = max(over, share)
			if _, _, sure := h.propose(block{0, uint32(word), 0, 0}); sure {
				under = max(under, h.squeeze/share)
			}
		}
		return over, under
	}
	for mean := float64(smallMean); mean < maxCount; mean *= 1 + mean/(mean+testmode.Size(1e3, 5e3)) {
		over, under := worst(poissonHat(mean), math.Inf(1), func(k float64) float64 { return logPoisson(k, mean) })
		assert.LessOrEqual(t, max(over, under), 1.0, "mean %v: %v %v", mean, over, under)
		for _, p := range []float64{0.5, 0.2, 1e-6} {
			n := min(math.Ceil(mean/p), maxCount)
			peak := logBinomial(math.Floor((n+1)*p), n, n*p)
			over, under = worst(binomialHat(n, p), n, func(k float64) float64 { return logBinomial(k, n, n*p) - peak })
			assert.LessOrEqual(t, max(over, under), 1.0, "n %v, p %v: %v %v", n, p, over, under)
		}
	}
}
