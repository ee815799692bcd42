package ir

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestMinusZeroIsNeverMissed builds each random expression on an unknown word, and again on samples of it.
func TestMinusZeroIsNeverMissed(t *testing.T) {
	samples := []float32{0, float32(math.Copysign(0, -1)), 1, -1, 1e-30, -1e-30}
	build := func(seed uint64, b *Builder, word *Value) *Value {
		r := rand.New(rand.NewPCG(seed, 0))
		values := []*Value{b.Float(samples[r.IntN(len(samples))]), word}
		for range 1 + r.IntN(5) {
			x, y := values[len(values)-1], values[r.IntN(len(values))]
			if r.IntN(2) == 0 {
				x, y = y, x
			}
			if op := [...]Op{Add, Sub, Mul, Select}[r.IntN(4)]; op == Select {
				values = append(values, b.Do(op, b.Do(Lt, word, b.Float(0.5)), x, y))
			} else {
				values = append(values, b.Do(op, x, y))
			}
		}
		return values[len(values)-1]
	}
	for _, typ := range []Type{F32, F64} {
		b := NewBuilder()
		require.True(t, b.mayBeMinusZero(b.To(Convert, typ, b.Float(samples[1]))), typ)
	}
	ruledOut := 0
	for seed := range uint64(2000) {
		b := NewBuilder()
		v := build(seed, b, b.Emit(Value{Op: Word, Type: F32}))
		may := b.mayBeMinusZero(v)
		require.Equal(t, may, MinusZeros(b.Finish())(v), "seed %d", seed)
		if may || v.Op == Const {
			continue
		}
		ruledOut++
		for _, word := range samples {
			require.False(t, build(seed, b, b.Float(word)).Is(1<<31), "seed %d, word %v", seed, word)
		}
	}
	require.Greater(t, ruledOut, 300)
}

func TestMinusZeroThroughLoops(t *testing.T) {
	for start, want := range map[uint64]bool{0: false, 1 << 31: true} {
		b := NewBuilder()
		term, before := b.Emit(Value{Op: Word, Type: F32}), b.Const(F32, start)
		sum := b.Phi(b.Open(Loop, While), before, false)
		require.True(t, b.mayBeMinusZero(sum), "the loop is not finished")
		sum.Args[1] = b.Do(Add, sum, term)
		b.Close()
		after := b.Result(sum)
		require.Equal(t, want, MinusZeros(b.Finish())(after), "from %#x", start)
	}
}
