//go:build !purego

package routines

import "github.com/shoal/shoal/asm"

// interleaveVectors does the whole vectors of [Interleave], and returns how far they reach.
func interleaveVectors(dst, a, b, c, d []uint32) int {
	switch asm.Active() {
	case asm.AVX512:
		interleaveAVX512(dst, a, b, c, d)
		return len(a) &^ 15
	case asm.AVX2:
		interleaveAVX2(dst, a, b, c, d)
		return len(a) &^ 7
	}
	return 0
}
