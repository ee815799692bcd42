package rng

import (
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/routines"
)

// FillUint32 sets each element of dst in turn to [Stream.Uint32].
func (s *Stream) FillUint32(dst []uint32) {
	var scratch [4 * short]uint32
	for len(dst) > 0 {
		n := min(len(dst), len(scratch))
		s.fillWords(dst[:n], scratch[:])
		dst = dst[n:]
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

// The numbers of words made at a time. Go clears stack space, which for the long stretch would double a short fill's cost.
const short, long = 4 * shoalimpl.MaxLanes, 64 * shoalimpl.MaxLanes

func (s *Stream) fill(dst []float32, from distribution) {
	must(asm.CheckThread()) // Before the stream moves on.
	var scratch []uint32
	if len(dst) <= 2*short {
		scratch = make([]uint32, 2*short)
	} else {
		scratch = make([]uint32, 2*long)
	}
	stretch := len(scratch) / 2
	for len(dst) > 0 {
		n := min(len(dst), stretch)
		words := scratch[:n]
		s.fillWords(words, scratch[stretch:])
		switch from {
		case uniformDistribution:
			must(fillUniforms(dst[:n], words))
		case normalDistribution:
			must(fillNormals(dst[:n], words))
		case exponentialDistribution:
			must(fillExponentials(dst[:n], words))
		}
		dst = dst[n:]
	}
}

// must is for a column function that cannot refuse its arguments, but can refuse the thread or a stale build. A fill has no
// error to return, and must not leave its column unwritten in silence.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// fillWords draws each element of dst in turn. The scratch space is as long as dst, rounded up to the short stretch.
func (s *Stream) fillWords(dst, scratch []uint32) {
	for len(dst) > 0 && s.left > 0 {
		dst[0], dst = s.Uint32(), dst[1:]
	}
	if n := len(dst) / 4; n > 0 {
		// A whole vector of blocks costs less than a few single ones.
		spare := asm.Active().Lanes() - 1
		m := (n + spare) &^ spare
		w0, w1, w2, w3 := scratch[:m], scratch[m:2*m], scratch[2*m:3*m], scratch[3*m:4*m]
		must(fillBlocks(w0, w1, w2, w3, s.key, s.id, s.blocks))
		routines.Interleave(dst, w0[:n], w1, w2, w3)
		dst, s.blocks = dst[4*n:], s.blocks+uint64(n)
	}
	for i := range dst {
		dst[i] = s.Uint32()
	}
}
