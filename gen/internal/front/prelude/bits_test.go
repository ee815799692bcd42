package prelude

import (
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
)

func agree[X uint8 | uint16 | uint32 | uint64, Y any](t *testing.T, name string, want, got func(X) Y) {
	for _, x := range words() {
		same(t, name, X(x), want(X(x)), got(X(x)))
	}
}

func TestCountsAndReversals(t *testing.T) {
	agree(t, "Len8", bits.Len8, Len8)
	agree(t, "Len16", bits.Len16, Len16)
	agree(t, "Len32", bits.Len32, Len32)
	agree(t, "Len64", bits.Len64, Len64)
	agree(t, "LeadingZeros8", bits.LeadingZeros8, LeadingZeros8)
	agree(t, "LeadingZeros16", bits.LeadingZeros16, LeadingZeros16)
	agree(t, "LeadingZeros32", bits.LeadingZeros32, LeadingZeros32)
	agree(t, "LeadingZeros64", bits.LeadingZeros64, LeadingZeros64)
	agree(t, "TrailingZeros8", bits.TrailingZeros8, TrailingZeros8)
	agree(t, "TrailingZeros16", bits.TrailingZeros16, TrailingZeros16)
	agree(t, "TrailingZeros32", bits.TrailingZeros32, TrailingZeros32)
	agree(t, "TrailingZeros64", bits.TrailingZeros64, TrailingZeros64)
	agree(t, "OnesCount8", bits.OnesCount8, OnesCount8)
	agree(t, "OnesCount16", bits.OnesCount16, OnesCount16)
	agree(t, "OnesCount32", bits.OnesCount32, OnesCount32)
	agree(t, "OnesCount64", bits.OnesCount64, OnesCount64)
	agree(t, "Reverse8", bits.Reverse8, Reverse8)
	agree(t, "Reverse16", bits.Reverse16, Reverse16)
	agree(t, "Reverse32", bits.Reverse32, Reverse32)
	agree(t, "Reverse64", bits.Reverse64, Reverse64)
	agree(t, "ReverseBytes16", bits.ReverseBytes16, ReverseBytes16)
	agree(t, "ReverseBytes32", bits.ReverseBytes32, ReverseBytes32)
	agree(t, "ReverseBytes64", bits.ReverseBytes64, ReverseBytes64)
}

func TestRotationsAndLongArithmetic(t *testing.T) {
	needAMD64(t)
	pair := func(a, b uint64) [2]uint64 { return [2]uint64{a, b} }
	all := words()
	for i, x := range all {
		for j := i % 23; j < len(all); j += 23 {
			y, z, carry := all[j], all[(i+j)%len(all)], uint64(j&1)
			x32, y32, z32, args := uint32(x), uint32(y), uint32(z), [3]uint64{x, y, z}
			same(t, "RotateLeft8", args, bits.RotateLeft8(uint8(x), int(y)), RotateLeft8(uint8(x), int(y)))
			same(t, "RotateLeft16", args, bits.RotateLeft16(uint16(x), int(y)), RotateLeft16(uint16(x), int(y)))
			same(t, "RotateLeft64", args, bits.RotateLeft64(x, int(y)), RotateLeft64(x, int(y)))
			same(t, "Add32", args, joined(bits.Add32(x32, y32, uint32(carry))), joined(Add32(x32, y32, uint32(carry))))
			same(t, "Sub32", args, joined(bits.Sub32(x32, y32, uint32(carry))), joined(Sub32(x32, y32, uint32(carry))))
			same(t, "Add64", args, pair(bits.Add64(x, y, carry)), pair(Add64(x, y, carry)))
			same(t, "Sub64", args, pair(bits.Sub64(x, y, carry)), pair(Sub64(x, y, carry)))
			if y32 != 0 {
				same(t, "Div32", args, joined(bits.Div32(x32%y32, z32, y32)), joined(Div32(x32%y32, z32, y32)))
				same(t, "Div64", args, pair(bits.Div64(x%y, z, y)), pair(Div64(x%y, z, y)))
				same(t, "Rem32", args, bits.Rem32(x32, z32, y32), Rem32(x32, z32, y32))
				same(t, "Rem64", args, bits.Rem64(x, z, y), Rem64(x, z, y))
			}
		}
	}
	assert.PanicsWithValue(t, "integer overflow", func() { Div32(3, 0, 3) })
	assert.PanicsWithValue(t, "integer divide by zero", func() { Div64(0, 1, 0) })
}
