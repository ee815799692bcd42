//go:build !purego

package asm

// interleaveVectors does the whole vectors of [Interleave], and returns how far they reach.
func interleaveVectors(dst, a, b, c, d []uint32) int {
	switch Active() {
	case AVX512:
		interleaveAVX512(dst, a, b, c, d)
		return len(a) &^ 15
	case AVX2:
		interleaveAVX2(dst, a, b, c, d)
		return len(a) &^ 7
	}
	return 0
}
