package rng

import (
	"math"
	"math/bits"
)

// IntN draws an integer in [0, n), without bias. Where n fits an int32 it is [Stream.Int32N], so the draws do not depend
// on the width of int. It panics unless n is positive. Compiled rules use Int32N.
func (s *Stream) IntN(n int) int {
	if n <= math.MaxInt32 {
		return int(s.Int32N(int32(max(n, 0))))
	}
	bound := uint64(n)
	for reject := -bound % bound; ; {
		if hi, lo := bits.Mul64(s.Uint64(), bound); lo >= reject {
			return int(hi)
		}
	}
}
