package engine

import (
	"math/bits"
	"math/rand/v2"
)

// dice calls its generator directly, where a rand.Rand would go through an interface.
type dice struct{ rand.PCG }

func newDice(seed uint64) *dice { return &dice{*rand.NewPCG(seed, 0x9E3779B97F4A7C15)} }

// below draws from [0, n). Its bias, under n/2⁶⁴, is not worth a rejection.
func (d *dice) below(n int) int {
	hi, _ := bits.Mul64(d.Uint64(), uint64(n))
	return int(hi)
}

func (d *dice) unit() float64 { return float64(d.Uint64()>>11) * 0x1p-53 }

func shuffle[T any](d *dice, s []T) {
	for i := 1; i < len(s); i++ {
		j := d.below(i + 1)
		s[i], s[j] = s[j], s[i]
	}
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
