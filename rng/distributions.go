//shoal:shared

package rng

import (
	"math"

	"github.com/shoal/shoal/kernels"
)

func uniform32(word uint32) float32 { return float32(float32(int32(word>>8)) * 0x1p-24) }

func uniform64(word uint64) float64 { return float64(float64(int64(word>>11)) * 0x1p-53) }

// tail maps 31 bits to a probability in (0, 1], as finely near 0 as the bits allow.
func tail(word uint32) float32 {
	return float32((float32(int32(word&math.MaxInt32)) + 0.5) * 0x1p-31)
}

func exponential(word uint32) float32 { return 0 - kernels.Log(tail(word)) }

func normal(word uint32) float32 {
	z := float32(math.Sqrt2 * math.Erfcinv(float64(tail(word))))
	return math.Float32frombits(math.Float32bits(z) ^ word&(1<<31))
}
