package ir

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARangeHoldsEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	end := func() int64 {
		return [...]int64{0, 1, -1, 31, 32, math.MinInt32, math.MaxInt32, int64(r.IntN(70)) - 35, int64(int32(r.Uint32()) >> r.IntN(32))}[r.IntN(9)]
	}
	// operand returns an integer of a random range, and a number that it may hold.
	operand := func(b *Builder) (*Value, uint32) {
		lo, hi := end(), end()
		if r.IntN(3) == 0 {
			return b.Int(int32(lo)), uint32(lo)
		}
		lo, hi = min(lo, hi), max(lo, hi)
		v := b.Phi(b.Open(Loop, While), b.Int(0), false)
		v.Bound(Range{lo, hi})
		return v, uint32([...]int64{lo, hi, lo + r.Int64N(hi-lo+1)}[r.IntN(3)])
	}
	narrowed := 0
	for range 50_000 {
		b, op := NewBuilder(), [...]Op{Add, Sub, Mul, MulHi, Min, Max, And, Or, Xor, Shl, Shr, Sar, Eq, Lt, Le, Below}[r.IntN(16)]
		x, xBits := operand(b)
		y, yBits := operand(b)
		v, want := b.Do(op, x, y), evaluateInt(op, xBits, yBits)
		switch got := int64(int32(want)); {
		case v.Op == Const:
			require.EqualValues(t, want, v.Imm, "%v of %v and %v", op, RangeOf(x), RangeOf(y))
		case v == x, v == y:
			require.Equal(t, want, map[*Value]uint32{x: xBits, y: yBits}[v], "%v of %v and %v", op, RangeOf(x), RangeOf(y))
		case v.Type == I32 && RangeOf(v) != anyInt32:
			narrowed++
			require.True(t, Range{got, got}.Within(RangeOf(v)) && want&^PossibleBits(v) == 0, "%v of %v and %v", op, RangeOf(x), RangeOf(y))
		}
	}
	require.Greater(t, narrowed, 5000)
}
