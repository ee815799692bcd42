package rng

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The known answers are Random123's.
func TestPhiloxKnownAnswers(t *testing.T) {
	const ones = math.MaxUint32
	assert.Equal(t, block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, philox(block{}, 0, 0))
	assert.Equal(t, block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}, philox(block{ones, ones, ones, ones}, ones, ones))
	assert.Equal(t, block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1},
		philox(block{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0))
}

func words(s Stream, n int) []uint32 {
	w := make([]uint32, n)
	for i := range w {
		w[i] = s.Uint32()
	}
	return w
}

func TestStreamReadsBlocksInOrder(t *testing.T) {
	assert.Equal(t, []uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, words(Stream{}, 4))
	key := NewKey(1, 2, 3)
	for _, first := range []uint64{0, 1<<32 - 1} { // Also across a carry in the block number.
		s := key.Stream(7)
		s.blocks = first
		a, b := key.block(7, first), key.block(7, first+1)
		assert.Equal(t, []uint32{a.w0, a.w1, a.w2, a.w3, b.w0, b.w1, b.w2, b.w3}, words(s, 8))
		assert.Equal(t, uint64(a.w1)<<32|uint64(a.w0), s.Uint64())
	}
}

func TestDrawsFollowTheIDNotTheRow(t *testing.T) {
	key := NewKey(42, 5, 9)
	streams, got := []Stream{key.Stream(1), key.Stream(2), key.Stream(3)}, make([][]uint32, 3)
	for _, row := range []int{2, 0, 0, 1, 2, 2, 2, 1, 0, 2} {
		got[row] = append(got[row], streams[row].Uint32())
	}
	for row := range got {
		assert.Equal(t, words(key.Stream(uint64(row+1)), len(got[row])), got[row])
	}
}

// Any scheme that adds or xors seed, tick, step and id would give two of these streams the same words.
func TestNeighbouringStreamsAreUnrelated(t *testing.T) {
	values, seen := []uint64{0, 1, 2, 1 << 32}, map[uint64]bool{}
	for i := range 256 {
		s := NewKey(values[i&3], values[i>>2&3], values[i>>4&3]).Stream(values[i>>6])
		for range 16 {
			seen[s.Uint64()] = true
		}
	}
	assert.Len(t, seen, 256*16)

	const n = 100_000
	var covariance float64
	for seed := range uint64(n) {
		a, b := NewKey(seed, 0, 0).Stream(1), NewKey(seed+1, 0, 0).Stream(0)
		covariance += float64(a.Normal()*b.Normal()) / n
	}
	assert.InDelta(t, 0, covariance, 4/math.Sqrt(n))
}

func TestExtremeWords(t *testing.T) {
	assert.Equal(t, float32(1-0x1p-24), uniform32(math.MaxUint32))
	assert.Equal(t, 1-0x1p-53, uniform64(math.MaxUint64))
	assert.Zero(t, uniform32(0))
	assert.InDelta(t, 6.338, normal(0), 1e-3)
	assert.InDelta(t, -6.338, normal(1<<31), 1e-3)
	assert.Zero(t, normal(math.MaxUint32))
	assert.InDelta(t, 32*math.Ln2, exponential(0), 1e-5)
	assert.Zero(t, math.Float32bits(exponential(math.MaxUint32)))
}

func TestNormalInvertsTheDistribution(t *testing.T) {
	for word := uint32(0); word < 1<<31; word += 1 + word>>12 {
		want := math.Sqrt2 * math.Erfcinv(float64(tail(word)))
		if got := float64(normal(word)); math.Abs(got-want) > 1e-6*want {
			require.Failf(t, "inaccurate", "word %d gives %v, not %v", word, got, want)
		}
	}
}

// Kolmogorov and Smirnov's test, at a significance of 0.001.
func TestDistributions(t *testing.T) {
	const n, large = 50_000, 3 << 29 // Without rejection, a third of the integers below large would be rarer by a third.
	for name, quantile := range map[string]func(s *Stream) float64{
		"Float32":     func(s *Stream) float64 { return float64(s.Float32()) },
		"Float64":     (*Stream).Float64,
		"Normal":      func(s *Stream) float64 { return math.Erfc(-float64(s.Normal())/math.Sqrt2) / 2 },
		"Exponential": func(s *Stream) float64 { return -math.Expm1(-float64(s.Exponential())) },
		"Int32N":      func(s *Stream) float64 { return float64(s.Int32N(large)) / large },
		"IntN":        func(s *Stream) float64 { return float64(s.IntN(math.MaxInt/4*3)) / float64(math.MaxInt/4*3) },
		"Source":      func(s *Stream) float64 { return rand.New(s).Float64() },
	} {
		s, sample := NewKey(1, 2, 3).Stream(4), make([]float64, n)
		for i := range sample {
			sample[i] = quantile(&s)
		}
		slices.Sort(sample)
		var distance float64
		for i, q := range sample {
			distance = max(distance, math.Abs(q-(float64(i)+0.5)/n))
		}
		assert.Less(t, distance, 1.95/math.Sqrt(n), name)
	}
}

// With a bound of 3/8 of a word's range, multiplying without rejecting would give the residues mod 3 shares of 3, 3 and 2.
func TestIntegersAreUnbiased(t *testing.T) {
	const n = 30_000
	for _, bound := range []int{3, 3 << 29, (math.MaxInt/4 + 1) * 3} {
		var s Stream
		var counts [3]float64
		for range n {
			counts[s.IntN(bound)%3]++
		}
		assert.InDeltaSlice(t, []float64{n / 3, n / 3, n / 3}, counts[:], 330, "bound %d", bound)
	}
}

func TestIntNAgreesWithInt32N(t *testing.T) {
	var a, b Stream
	for _, n := range []int32{1, 2, 1000, math.MaxInt32} {
		assert.Equal(t, int(a.Int32N(n)), b.IntN(int(n)))
	}
}

func TestBoundMustBePositive(t *testing.T) {
	for _, n := range []int{0, -1, math.MinInt, math.MinInt + 5} {
		assert.PanicsWithValue(t, "rng: the bound of an integer draw must be positive", func() { new(Stream).IntN(n) }, fmt.Sprint(n))
	}
}
