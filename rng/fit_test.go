package rng

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/testmode"
)

var sampleSize = testmode.Size(30_000, 2_000_000)

// sample draws in short runs from many streams, as agents do.
func sample[T any](draw func(*Stream) T) []T {
	key, values := NewKey(1, 2, 3), make([]T, sampleSize)
	var s Stream
	for i := range values {
		if i%5 == 0 {
			s.Reset(key, uint64(i))
		}
		values[i] = draw(&s)
		s.Uint32()
	}
	return values
}

// law gives the probabilities of the counts from first up.
type law struct {
	first int
	p     []float64
}

// lawOf works outwards from the mode until the probabilities are negligible. That of k + 1 is ratio(k) times that of k.
func lawOf(mode int, ratio func(k float64) float64) law {
	l := law{first: mode}
	for p := 1.0; p > 1e-18 && l.first > 0; {
		l.first--
		p /= ratio(float64(l.first))
		l.p = append(l.p, p)
	}
	slices.Reverse(l.p)
	for k, p := mode, 1.0; p > 1e-18; k++ {
		l.p = append(l.p, p)
		p *= ratio(float64(k))
	}
	return l.normalized()
}

func (l law) normalized() law {
	var total float64
	for _, p := range l.p {
		total += p
	}
	for i := range l.p {
		l.p[i] /= total
	}
	return l
}

// assertFollows is Pearson's chi-squared test, at a significance of 10⁻⁴, on at most 100 classes of neighbouring counts.
func assertFollows(t *testing.T, l law, draw func(*Stream) int) {
	t.Helper()
	seen := make([]float64, len(l.p))
	for _, k := range sample(draw) {
		if k < l.first || k >= l.first+len(l.p) || l.p[k-l.first] == 0 {
			require.Failf(t, "impossible draw", "%d", k)
		}
		seen[k-l.first]++
	}
	n := float64(sampleSize)
	var statistic, classes, want, got float64
	rest := n
	for i, p := range l.p {
		want, got, rest = want+n*p, got+seen[i], rest-n*p
		tail := rest < n/100 || rest+want > n*0.99 // Classes are finer there.
		if i == len(l.p)-1 || rest >= 10 && (want >= n/80 || tail && want >= max(10, min(rest, n-rest-want))) {
			statistic, classes, want, got = statistic+(got-want)*(got-want)/want, classes+1, 0, 0
		}
	}
	spread := 2 / (9 * max(classes-1, 1)) // Wilson and Hilferty's approximation.
	assert.Less(t, statistic, max(classes-1, 1)*math.Pow(1-spread+3.72*math.Sqrt(spread), 3), "%v classes", classes)
}

// assertBelow is Kolmogorov and Smirnov's test at 500 points of the sample, at a significance of 10⁻⁴. The function gives the
// probability of a draw at or below x.
func assertBelow(t *testing.T, below func(x float64) float64, draw func(*Stream) float64) {
	t.Helper()
	values := sample(draw)
	slices.Sort(values)
	require.False(t, math.IsNaN(values[0]))
	var distance float64
	for i := 0; i < len(values); i += len(values) / 500 {
		// Near 0 and just under 1, rounding moves much probability.
		x := values[i]
		if x >= 0 && x < 1e-300 {
			x = 1e-300
		} else if x > 1-1e-9 && x <= 1 {
			x = 1 - 1e-9
		}
		count, _ := slices.BinarySearch(values, math.Nextafter(x, math.Inf(1)))
		distance = max(distance, math.Abs(below(x)-float64(count)/float64(len(values))))
	}
	assert.Less(t, distance, 2.23/math.Sqrt(float64(len(values))))
}

func normalBelow(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
