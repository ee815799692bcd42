package routines

import (
	"encoding/binary"
	"unsafe"

	"github.com/shoal/shoal/asm"
)

// These routines are not preempted, so callers pass long columns in pieces.

// Count returns the number of true elements.
func Count(mask []bool) int {
	switch isa, whole := asm.Active(), len(mask)&^63; {
	case isa == asm.AVX512 && whole > 0:
		return countAVX512(mask) + countGo(mask[whole:])
	case isa == asm.AVX2 && whole > 0:
		return countAVX2(mask) + countGo(mask[whole:])
	}
	return countGo(mask)
}

// Compact copies the elements of x for which keep is true to dst, until dst is full, and returns their number. It may
// scribble on the rest of dst. The two may start at the same element. It panics if keep is shorter than x.
func Compact(dst, x []float32, keep []bool) int {
	keep = keep[:len(x):len(keep)]
	var n, done int
	switch asm.Active() {
	case asm.AVX512:
		n, done = compactAVX512(dst, x, keep), len(x)&^15
	case asm.AVX2:
		n, done = compactAVX2(dst, x, keep), len(x)&^7
	}
	return n + compactGo(dst[n:], x[done:], keep[done:])
}

// flags shows bools as the 0s and 1s that they are, for arithmetic in place of unpredictable branches.
func flags(mask []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}

func countGo(mask []bool) (n int) {
	rest := flags(mask)
	for ; len(rest) >= 8; rest = rest[8:] {
		n += int(binary.LittleEndian.Uint64(rest) * 0x0101010101010101 >> 56) // The top byte is the sum of all eight.
	}
	for _, flag := range rest {
		n += int(flag)
	}
	return n
}

// CompactFew is [Compact] for a column too short to gain from vectors. It leaves the rest of dst alone.
func CompactFew(dst, x []float32, keep []bool) int {
	for len(x) > 0 && !keep[len(x)-1] {
		x = x[:len(x)-1]
	}
	return compactGo(dst, x, keep)
}

// compactGo copies every element, and moves on only from those that it keeps.
func compactGo(dst, x []float32, keep []bool) (n int) {
	for i, flag := range flags(keep[:len(x)]) {
		if uint(n) >= uint(len(dst)) {
			break
		}
		dst[n] = x[i]
		n += int(flag)
	}
	return n
}
