package rng

import "github.com/shoal/shoal/asm"

const (
	// stretch is the number of words made at a time, on the stack.
	stretch = 512
	// few is the length below which single draws beat setting up a stretch.
	few = 32
)

// FillUint32 sets each element of dst in turn to [Stream.Uint32].
func (s *Stream) FillUint32(dst []uint32) {
	for len(dst) > 0 && s.left > 0 {
		dst[0], dst = s.Uint32(), dst[1:]
	}
	for len(dst) >= few {
		var w [4][stretch / 4]uint32
		n := min(len(dst), stretch) / 4
		_ = fillBlocks(w[0][:n], w[1][:n], w[2][:n], w[3][:n], s.key, s.id, s.blocks) // These cannot be refused.
		asm.Interleave(dst, w[0][:n], w[1][:n], w[2][:n], w[3][:n])
		dst, s.blocks = dst[4*n:], s.blocks+uint64(n)
	}
	for i := range dst {
		dst[i] = s.Uint32()
	}
}

// FillFloat32 sets each element of dst in turn to [Stream.Float32].
func (s *Stream) FillFloat32(dst []float32) { s.fill(dst, uniformDistribution) }

// FillNormal sets each element of dst in turn to [Stream.Normal].
func (s *Stream) FillNormal(dst []float32) { s.fill(dst, normalDistribution) }

// FillExponential sets each element of dst in turn to [Stream.Exponential].
func (s *Stream) FillExponential(dst []float32) { s.fill(dst, exponentialDistribution) }

// distribution stands in for a function value, which would move the words to the heap.
type distribution int

const (
	uniformDistribution distribution = iota
	normalDistribution
	exponentialDistribution
)

func (s *Stream) fill(dst []float32, from distribution) {
	var buffer [stretch]uint32
	for ; len(dst) > 0; dst = dst[min(len(dst), stretch):] {
		part := dst[:min(len(dst), stretch)]
		words := buffer[:len(part)]
		s.FillUint32(words)
		// Columns of one length, one of them private, cannot be refused.
		switch from {
		case uniformDistribution:
			_ = fillUniforms(part, words)
		case normalDistribution:
			_ = fillNormals(part, words)
		case exponentialDistribution:
			_ = fillExponentials(part, words)
		}
	}
}
