package prelude

import (
	"math"
)

// Len32 is bits.Len32, from the exponent of a float. The bit after the first is cleared, so that rounding cannot carry into
// it, and a first bit in the sign's place makes the exponent look large.
func Len32(x uint32) int {
	exponent := int32(math.Float32bits(float32(int32(x&^(x>>1)))) >> 23)
	return int(min(max(exponent-126, 0), 32) & 63)
}

// Len8 is bits.Len8.
func Len8(x uint8) int { return Len32(uint32(x)) }

// Len16 is bits.Len16.
func Len16(x uint16) int { return Len32(uint32(x)) }

// Len64 is bits.Len64.
func Len64(x uint64) int {
	half, below := uint32(x), int32(0)
	if x>>32 != 0 {
		half, below = uint32(x>>32), 32
	}
	return int(int32(Len32(half)) + below)
}

// LeadingZeros8 is bits.LeadingZeros8.
func LeadingZeros8(x uint8) int { return int(8 - int32(Len8(x))) }

// LeadingZeros16 is bits.LeadingZeros16.
func LeadingZeros16(x uint16) int { return int(16 - int32(Len16(x))) }

// LeadingZeros32 is bits.LeadingZeros32.
func LeadingZeros32(x uint32) int { return int(32 - int32(Len32(x))) }

// LeadingZeros64 is bits.LeadingZeros64.
func LeadingZeros64(x uint64) int { return int(64 - int32(Len64(x))) }

// TrailingZeros8 is bits.TrailingZeros8.
func TrailingZeros8(x uint8) int { return Len8((x - 1) &^ x) }

// TrailingZeros16 is bits.TrailingZeros16.
func TrailingZeros16(x uint16) int { return Len16((x - 1) &^ x) }

// TrailingZeros32 is bits.TrailingZeros32.
func TrailingZeros32(x uint32) int { return Len32((x - 1) &^ x) }

// TrailingZeros64 is bits.TrailingZeros64.
func TrailingZeros64(x uint64) int { return Len64((x - 1) &^ x) }

// onesByByte counts the ones of each byte, in that byte.
func onesByByte(x uint32) uint32 {
	x -= x >> 1 & 0x55555555
	x = x&0x33333333 + x>>2&0x33333333
	return (x + x>>4) & 0x0f0f0f0f
}

func sumOfBytes(x uint32) int { return int(x * 0x01010101 >> 24) }

// OnesCount8 is bits.OnesCount8.
func OnesCount8(x uint8) int { return int(onesByByte(uint32(x))) }

// OnesCount16 is bits.OnesCount16.
func OnesCount16(x uint16) int { return OnesCount32(uint32(x)) }

// OnesCount32 is bits.OnesCount32.
func OnesCount32(x uint32) int { return sumOfBytes(onesByByte(x)) }

// OnesCount64 is bits.OnesCount64.
func OnesCount64(x uint64) int { return sumOfBytes(onesByByte(uint32(x)) + onesByByte(uint32(x>>32))) }

// RotateLeft8 is bits.RotateLeft8.
func RotateLeft8(x uint8, k int) uint8 { return x<<(uint32(k)&7) | x>>(8-uint32(k)&7) }

// RotateLeft16 is bits.RotateLeft16.
func RotateLeft16(x uint16, k int) uint16 { return x<<(uint32(k)&15) | x>>(16-uint32(k)&15) }

// RotateLeft32 is bits.RotateLeft32.
func RotateLeft32(x uint32, k int) uint32 { return x<<(uint32(k)&31) | x>>(32-uint32(k)&31) }

// RotateLeft64 is bits.RotateLeft64.
func RotateLeft64(x uint64, k int) uint64 { return x<<(uint32(k)&63) | x>>(64-uint32(k)&63) }

// swapped exchanges the bits in mask with those that lie n places above them.
func swapped(x, mask, n uint32) uint32 { return x&mask<<n | x>>n&mask }

func reversedInBytes(x uint32) uint32 {
	return swapped(swapped(swapped(x, 0x55555555, 1), 0x33333333, 2), 0x0f0f0f0f, 4)
}

// ReverseBytes16 is bits.ReverseBytes16.
func ReverseBytes16(x uint16) uint16 { return RotateLeft16(x, 8) }

// ReverseBytes32 is bits.ReverseBytes32.
func ReverseBytes32(x uint32) uint32 { return RotateLeft32(swapped(x, 0x00ff00ff, 8), 16) }

// ReverseBytes64 is bits.ReverseBytes64.
func ReverseBytes64(x uint64) uint64 {
	return joined(ReverseBytes32(uint32(x)), ReverseBytes32(uint32(x>>32)))
}

// Reverse8 is bits.Reverse8.
func Reverse8(x uint8) uint8 { return uint8(reversedInBytes(uint32(x))) }

// Reverse16 is bits.Reverse16.
func Reverse16(x uint16) uint16 { return ReverseBytes16(uint16(reversedInBytes(uint32(x)))) }

// Reverse32 is bits.Reverse32.
func Reverse32(x uint32) uint32 { return ReverseBytes32(reversedInBytes(x)) }

// Reverse64 is bits.Reverse64.
func Reverse64(x uint64) uint64 { return joined(Reverse32(uint32(x)), Reverse32(uint32(x>>32))) }

func joined(hi, lo uint32) uint64 { return uint64(hi)<<32 | uint64(lo) }

// Add32 is bits.Add32.
func Add32(x, y, carry uint32) (sum, carryOut uint32) {
	whole := uint64(x) + uint64(y) + uint64(carry)
	return uint32(whole), uint32(whole >> 32)
}

// Sub32 is bits.Sub32.
func Sub32(x, y, borrow uint32) (diff, borrowOut uint32) {
	whole := uint64(x) - uint64(y) - uint64(borrow)
	return uint32(whole), uint32(whole >> 63)
}

// Add64 is bits.Add64.
func Add64(x, y, carry uint64) (sum, carryOut uint64) {
	lo, middle := Add32(uint32(x), uint32(y), uint32(carry))
	hi, out := Add32(uint32(x>>32), uint32(y>>32), middle)
	return joined(hi, lo), uint64(out)
}

// Sub64 is bits.Sub64.
func Sub64(x, y, borrow uint64) (diff, borrowOut uint64) {
	lo, middle := Sub32(uint32(x), uint32(y), uint32(borrow))
	hi, out := Sub32(uint32(x>>32), uint32(y>>32), middle)
	return joined(hi, lo), uint64(out)
}

// Mul64 is bits.Mul64.
func Mul64(x, y uint64) (hi, lo uint64) {
	const low = 1<<32 - 1
	first := (x>>32)*(y&low) + (x&low)*(y&low)>>32
	second := (x&low)*(y>>32) + first&low
	return (x>>32)*(y>>32) + first>>32 + second>>32, x * y
}

// Div32 is bits.Div32.
func Div32(hi, lo, y uint32) (quo, rem uint32) {
	checkQuotient(uint64(hi), uint64(y))
	quo = uint32(DivUint64(joined(hi, lo), uint64(y)))
	return quo, lo - quo*y
}

// Div64 is bits.Div64. It shifts the dividend left through the remainder, and the quotient in after it.
func Div64(hi, lo, y uint64) (quo, rem uint64) {
	checkQuotient(hi, y)
	for left := int32(64); left > 0; left-- {
		over := hi>>63 != 0
		if hi, lo = hi<<1|lo>>63, lo<<1; over || hi >= y {
			hi, lo = hi-y, lo|1
		}
	}
	return lo, hi
}

func checkQuotient(hi, y uint64) {
	if y == 0 {
		panic("integer divide by zero")
	}
	if hi >= y {
		panic("integer overflow")
	}
}

// Rem32 is bits.Rem32.
func Rem32(hi, lo, y uint32) uint32 { return uint32(joined(hi, lo) % uint64(y)) }

// Rem64 is bits.Rem64.
func Rem64(hi, lo, y uint64) uint64 {
	_, rem := Div64(hi%y, lo, y)
	return rem
}
