package routines

import (
	"encoding/binary"
	"unsafe"
)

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
