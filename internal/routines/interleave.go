package routines

import "github.com/shoal/shoal/asm"

// Interleave sets dst to a[0], b[0], c[0], d[0], a[1] and so on, for the length of a. It panics if another is too short.
func Interleave(dst, a, b, c, d []uint32) {
	n := len(a)
	dst, b, c, d = dst[:4*n:len(dst)], b[:n:len(b)], c[:n:len(c)], d[:n:len(d)]
	for i := interleaveVectors(dst, a, b, c, d); i < n; i++ {
		*(*[4]uint32)(dst[4*i:]) = [4]uint32{a[i], b[i], c[i], d[i]}
	}
}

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
