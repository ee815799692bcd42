package rng

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFourTakesTheNextWords(t *testing.T) {
	key := NewKey(1, 2, 3)
	all := words(key.Stream(7), 16)
	var batch Batch
	batch.Load(key, []uint64{7})
	for skip := range 9 {
		var want [4]uint32
		for i := skip; i < skip+4; i++ {
			want[i%4] = all[i]
		}
		alone, batched := key.Stream(7), Stream{}
		batch.Start(&batched, 0)
		for _, s := range []*Stream{&alone, &batched} {
			s.FillUint32(make([]uint32, skip))
			require.Equal(t, block{want[0], want[1], want[2], want[3]}, s.four())
			require.Equal(t, uint64(skip+4), s.Drawn())
			require.Equal(t, all[skip+4:], words(*s, 12-skip))
		}
	}
}

func TestFewWordsWhateverTheParameters(t *testing.T) {
	const n = 2000
	for size := 1e-9; size <= 1e9; size *= 10 {
		for name, draw := range map[string]func(*Stream){
			"Poisson":  func(s *Stream) { s.Poisson(size) },
			"Binomial": func(s *Stream) { s.Binomial(int(2*size), 0.5) },
			"Gamma":    func(s *Stream) { s.Gamma(size, 1) },
		} {
			var s Stream
			for range n {
				draw(&s)
			}
			assert.Less(t, s.Drawn(), uint64(6*n), "%s of %v", name, size)
		}
	}
}

func TestBadParameters(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	var s Stream
	for _, c := range []struct {
		cause string
		bad   []float64
		draw  func(x float64)
	}{
		{"probability of a Bernoulli", []float64{-0.1, 1.1, nan}, func(x float64) { s.Bernoulli(x) }},
		{"probability of a binomial", []float64{-0.1, 1.1, nan}, func(x float64) { s.Binomial(0, x) }},
		{"trials", []float64{-1, 2e15}, func(x float64) { s.Binomial(int(x), 0.5) }},
		{"mean of a Poisson", []float64{-1e-300, 2e15, inf, nan}, func(x float64) { s.Poisson(x) }},
		{"shape and scale", []float64{-1, inf, nan}, func(x float64) { s.Gamma(x, 1) }},
		{"shape and scale", []float64{-1, inf, nan}, func(x float64) { s.Gamma(1, x) }},
		{"shapes of a beta", []float64{0, -1, inf, nan}, func(x float64) { s.Beta(x, 1) }},
		{"shapes of a beta", []float64{0, -1, inf, nan}, func(x float64) { s.Beta(1, x) }},
		{"log-normal", []float64{-inf, inf, nan}, func(x float64) { s.LogNormal(x, 1) }},
		{"log-normal", []float64{-1, inf, nan}, func(x float64) { s.LogNormal(0, x) }},
		{"negative or NaN", []float64{-1, nan}, func(x float64) { s.Choice32([]float32{5, float32(x)}) }},
		{"positive, finite sum", []float64{0, 1e308, inf}, func(x float64) { s.Choice([]float64{x, x}) }},
		{"positive, finite sum", []float64{0}, func(float64) { s.Choice(nil) }},
	} {
		for _, x := range c.bad {
			func() {
				defer func() { assert.Contains(t, recover(), c.cause, x) }()
				c.draw(x)
			}()
		}
	}
}
