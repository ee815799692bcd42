package rng

// FillUint32 sets each element of dst in turn to [Stream.Uint32].
func (s *Stream) FillUint32(dst []uint32) {
	var scratch [4 * short]uint32
	for len(dst) > 0 {
		n := min(len(dst), len(scratch))
		s.fillWords(dst[:n], scratch[:])
		dst = dst[n:]
	}
}
