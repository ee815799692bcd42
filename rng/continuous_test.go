package rng

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// series returns 1 + ratio(0) + ratio(0)·ratio(1) + ….
func series(ratio func(n float64) float64) (sum float64) {
	for n, term := 0.0, 1.0; term > 1e-12*sum; n++ {
		sum, term = sum+term, term*ratio(n)
	}
	return sum
}

func gammaBelow(shape, x float64) float64 {
	return math.Exp(shape*math.Log(x)-x-logGamma(shape+1)) * series(func(n float64) float64 { return x / (shape + 1 + n) })
}

func betaBelow(a, b, x float64) float64 {
	if x > 0.5 {
		return 1 - betaBelow(b, a, 1-x)
	}
	return math.Exp(a*math.Log(x)+b*math.Log1p(-x)+logGamma(a+b)-logGamma(a+1)-logGamma(b)) *
		series(func(n float64) float64 { return x * (a + b + n) / (a + 1 + n) })
}

func TestGamma(t *testing.T) {
	for _, shape := range []float64{1e-6, 1e-3, 0.05, 0.5, 0.999, 1, 1.3, 2, 30, 1e6} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			assertBelow(t, func(x float64) float64 { return gammaBelow(shape, x/2.5) }, func(s *Stream) float64 { return s.Gamma(shape, 2.5) })
		})
	}
	for _, shape := range []float64{1e12, 1e20} {
		assertBelow(t, normalBelow, func(s *Stream) float64 { return (s.Gamma(shape, 1) - shape) / math.Sqrt(shape) })
	}
}

func TestBeta(t *testing.T) {
	shapes := []float64{1e-6, 0.002, 0.5, 1, 3, 1e5}
	for _, a := range shapes {
		for _, b := range shapes {
			t.Run(fmt.Sprint(a, ",", b), func(t *testing.T) {
				assertBelow(t, func(x float64) float64 { return betaBelow(a, b, x) }, func(s *Stream) float64 { return s.Beta(a, b) })
			})
		}
	}
}

func TestLogNormal(t *testing.T) {
	for _, c := range [][2]float64{{0, 1}, {-3, 0.01}, {200, 50}} {
		assertBelow(t, func(x float64) float64 { return normalBelow((math.Log(x) - c[0]) / c[1]) },
			func(s *Stream) float64 { return s.LogNormal(c[0], c[1]) })
	}
}

func TestExtremeShapes(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	var s Stream
	for range 100 {
		assert.Zero(t, s.Gamma(0, 1))
		assert.Zero(t, s.Gamma(math.Copysign(0, -1), huge))
		assert.Zero(t, s.Gamma(tiny, huge))
		assert.Zero(t, s.Gamma(huge, 0))
		assert.InEpsilon(t, huge/2, s.Gamma(huge, 0.5), 1e-15)
		assert.InDelta(t, 0.5, s.Beta(huge, huge), 1e-15)
		assert.Zero(t, s.Beta(tiny, huge))
		assert.InDelta(t, 1, s.Beta(huge, tiny), 0)
		assert.InEpsilon(t, math.E, s.LogNormal(1, 0), 1e-15)
	}
	assertFollows(t, law{p: []float64{0.75, 0.25}}, func(s *Stream) int { return int(s.Beta(tiny, 3*tiny)) })
}

func TestInsideExcludesTheEnds(t *testing.T) {
	assert.InDelta(t, 0x1p-53, inside(0, 0), 0)
	assert.InDelta(t, 1-0x1p-53, inside(math.MaxUint32, math.MaxUint32), 0)
}
