package ir

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestDecidedComparisonsHold builds each random expression on an unknown word, and again on samples of it.
func TestDecidedComparisonsHold(t *testing.T) {
	build := func(seed uint64, b *Builder, word *Value) *Value {
		r := rand.New(rand.NewPCG(seed, 0))
		constant := func(like *Value) *Value {
			if like.Type == I32 {
				return b.Int(r.Int32() >> r.IntN(32) * (1 - 2*r.Int32N(2)))
			}
			return b.Float(float32(math.Ldexp(r.Float64()-0.3, r.IntN(1<<r.IntN(8))*(1-2*r.IntN(2)))))
		}
		values := []*Value{b.Do(Shr, word, b.Int(1+r.Int32N(31)))}
		for range r.IntN(6) {
			x, y := values[len(values)-1], values[r.IntN(len(values))]
			if y.Type != x.Type || r.IntN(2) == 0 {
				y = constant(x)
			}
			if op := [...]Op{Add, Sub, Mul, Convert, Bitcast}[r.IntN(5)]; op >= Convert {
				values = append(values, b.To(op, I32+F32-x.Type, x))
			} else {
				values = append(values, b.Do(op, x, y))
			}
		}
		last := values[len(values)-1]
		return b.Do(Lt+Op(r.IntN(2)), last, constant(last))
	}
	decided, r := 0, rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(5000) {
		b := NewBuilder()
		claim := build(seed, b, b.Emit(Value{Op: Word, Type: I32}))
		if claim.Op != Const {
			continue
		}
		decided++
		for _, word := range []int32{0, -1, r.Int32(), -r.Int32(), r.Int32() >> 12} {
			require.Same(t, claim, build(seed, b, b.Int(word)), "seed %d, word %d", seed, word)
		}
	}
	require.Greater(t, decided, 1000)
}
