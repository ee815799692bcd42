package rng

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBernoulli(t *testing.T) {
	for _, p := range []float64{0, 0.001, 0.3, 0.999, 1} {
		assertFollows(t, law{p: []float64{1 - p, p}}, func(s *Stream) int {
			if s.Bernoulli(p) {
				return 1
			}
			return 0
		})
	}
}

func TestChoice(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat64
	for _, weights := range [][]float64{
		{7}, {0, 0, 1, 0}, {1, 2, 0, 3, 0.01}, {1e300, 5e299}, {tiny, 0, 2 * tiny, 0}, slices.Repeat([]float64{0, 1, 2.5}, 30),
	} {
		t.Run(fmt.Sprint(weights[:min(len(weights), 5)]), func(t *testing.T) {
			l := law{p: slices.Clone(weights)}.normalized()
			assertFollows(t, l, func(s *Stream) int { return s.Choice(weights) })
			assert.Positive(t, weights[choose(0, weights)])
			assert.Positive(t, weights[choose(1-0x1p-53, weights)])
		})
	}
	overflowing := []float32{0, 3e38, 1e38, 0}
	assertFollows(t, law{p: []float64{0, 0.75, 0.25, 0}}, func(s *Stream) int { return s.Choice32(overflowing) })
}
