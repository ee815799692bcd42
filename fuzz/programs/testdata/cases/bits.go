package cases

import "math/bits"

//shoal:kernel Bits
func bitsOfUint(x, y []uint, counts, turns []int) {
	for i := range x {
		counts[i] = bits.Len(x[i]) | bits.LeadingZeros(x[i])<<8 | bits.TrailingZeros(x[i])<<16 | bits.OnesCount(x[i])<<24
		y[i] = bits.Reverse(x[i]) ^ bits.RotateLeft(y[i], turns[i]) ^ bits.ReverseBytes(y[i])
	}
}

//shoal:kernel Long
func long(x, y, z []uint) {
	for i := range x {
		sum, carry := bits.Add(x[i], y[i], z[i]&1)
		diff, borrow := bits.Sub(y[i], z[i], carry)
		hi, lo := bits.Mul(sum, diff)
		quo, rem := bits.Div(hi, lo, x[i])
		x[i], y[i], z[i] = quo, rem+borrow, bits.Rem(y[i], z[i], sum)
	}
}

//shoal:kernel Bits8
func bitsOfUint8(x, y []uint8, counts, turns []int) {
	for i := range x {
		counts[i] = bits.Len8(x[i]) | bits.LeadingZeros8(x[i])<<8 | bits.TrailingZeros8(x[i])<<16 | bits.OnesCount8(x[i])<<24
		y[i] = bits.Reverse8(x[i]) ^ bits.RotateLeft8(y[i], turns[i])
	}
}

//shoal:kernel Bits16
func bitsOfUint16(x, y []uint16, counts, turns []int) {
	for i := range x {
		counts[i] = bits.Len16(x[i]) | bits.LeadingZeros16(x[i])<<8 | bits.TrailingZeros16(x[i])<<16 | bits.OnesCount16(x[i])<<24
		y[i] = bits.Reverse16(x[i]) ^ bits.RotateLeft16(y[i], turns[i]) ^ bits.ReverseBytes16(y[i])
	}
}

//shoal:kernel Bits32
func bitsOfUint32(x, y []uint32, counts, turns []int) {
	for i := range x {
		counts[i] = bits.Len32(x[i]) | bits.LeadingZeros32(x[i])<<8 | bits.TrailingZeros32(x[i])<<16 | bits.OnesCount32(x[i])<<24
		y[i] = bits.Reverse32(x[i]) ^ bits.RotateLeft32(y[i], turns[i]) ^ bits.ReverseBytes32(y[i])
	}
}

//shoal:kernel Long32
func long32(x, y, z []uint32) {
	for i := range x {
		sum, carry := bits.Add32(x[i], y[i], z[i]&1)
		diff, borrow := bits.Sub32(y[i], z[i], carry)
		hi, lo := bits.Mul32(sum, diff)
		quo, rem := bits.Div32(hi, lo, x[i])
		x[i], y[i], z[i] = quo, rem+borrow, bits.Rem32(y[i], z[i], sum)
	}
}

//shoal:kernel Bits64
func bitsOfUint64(x, y []uint64, counts, turns []int) {
	for i := range x {
		counts[i] = bits.Len64(x[i]) | bits.LeadingZeros64(x[i])<<8 | bits.TrailingZeros64(x[i])<<16 | bits.OnesCount64(x[i])<<24
		y[i] = bits.Reverse64(x[i]) ^ bits.RotateLeft64(y[i], turns[i]) ^ bits.ReverseBytes64(y[i])
	}
}

//shoal:kernel Long64
func long64(x, y, z []uint64) {
	for i := range x {
		sum, carry := bits.Add64(x[i], y[i], z[i]&1)
		diff, borrow := bits.Sub64(y[i], z[i], carry)
		hi, lo := bits.Mul64(sum, diff)
		quo, rem := bits.Div64(hi, lo, x[i])
		x[i], y[i], z[i] = quo, rem+borrow, bits.Rem64(y[i], z[i], sum)
	}
}
