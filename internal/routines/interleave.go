package routines

// Interleave sets dst to a[0], b[0], c[0], d[0], a[1] and so on, for the length of a. It panics if another is too short.
func Interleave(dst, a, b, c, d []uint32) {
	n := len(a)
	dst, b, c, d = dst[:4*n:len(dst)], b[:n:len(b)], c[:n:len(c)], d[:n:len(d)]
	for i := interleaveVectors(dst, a, b, c, d); i < n; i++ {
		*(*[4]uint32)(dst[4*i:]) = [4]uint32{a[i], b[i], c[i], d[i]}
	}
}
