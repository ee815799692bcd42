//shoal:shared

package rng

import "math"

// Bernoulli returns true with probability p, from two words. It panics unless p is in [0, 1].
func (s *Stream) Bernoulli(p float64) bool {
	if !(p >= 0 && p <= 1) {
		panic("rng: the probability of a Bernoulli draw must be from 0 to 1")
	}
	return s.Float64() < p
}

// Choice draws an index, with a probability in proportion to its weight, from two words. It never draws one of weight 0,
// and its time grows with the number of weights. It panics if a weight is negative, or unless their sum is positive and finite.
func (s *Stream) Choice(weights []float64) int { return choose(s.Float64(), weights) }

// Choice32 is [Stream.Choice] for float32 weights, which it adds up in float64.
func (s *Stream) Choice32(weights []float32) int { return choose(s.Float64(), weights) }

// choose returns the first index at which the running sum of the weights passes the share u of their total.
func choose[W float32 | float64](u float64, weights []W) int {
	var total float64
	for _, w := range weights {
		if w < 0 || math.IsNaN(float64(w)) {
			panic("rng: a weight of a choice is negative or NaN")
		}
		total += float64(w)
	}
	if !(total > 0 && total <= math.MaxFloat64) {
		panic("rng: the weights of a choice must have a positive, finite sum")
	}
	// A share of a tiny total would be subnormal: coarse, and perhaps rounded up to the total itself.
	scale := 1.0
	if total < 0x1p-900 {
		scale = 0x1p900
	}
	var sum float64
	var chosen int32
	target := u * (total * scale)
	for _, w := range weights {
		if sum += float64(w); sum*scale > target {
			break
		}
		chosen++
	}
	return int(chosen)
}
