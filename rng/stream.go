//shoal:shared

package rng

import "math/bits"

// Stream is a sequence of 2⁶⁴ random words, and a position in it. A copy repeats the draws of the original. Its zero
// value is stream 0 of the zero [Key]. A *Stream is a math/rand/v2 Source. It is not safe for concurrent use.
type Stream struct {
	key    Key       `slot:"key"`
	id     uint64    `slot:"stream"`
	blocks uint64    `slot:"made"`   // The number made so far.
	ahead  [4]uint32 `slot:"words"`  // The last of them, in reverse.
	left   uint32    `slot:"unread"` // Its words that are still to be drawn.
}

// Uint32 draws the next word.
func (s *Stream) Uint32() uint32 {
	// This is as much as Go will inline.
	if s.left == 0 {
		s.refill()
	}
	s.left--
	return s.ahead[s.left&3]
}

func (s *Stream) refill() {
	s.hold(s.key.block(s.id, s.blocks))
	s.blocks++
}

func (s *Stream) hold(b block) {
	s.ahead[3], s.ahead[2], s.ahead[1], s.ahead[0], s.left = b.w0, b.w1, b.w2, b.w3, 4
}

func (s *Stream) held() block { return block{s.ahead[3], s.ahead[2], s.ahead[1], s.ahead[0]} }

// four draws four words, each in the place that it has in its block. It is for rejection loops: lanes that stand at different
// places in their blocks make one block here, where four calls of Uint32 would make four.
func (s *Stream) four() block {
	b, left := s.held(), s.left
	if left == 4 {
		s.left = 0
		return b
	}
	s.refill()
	next := s.held()
	s.left = left
	if left > 0 {
		next.w3 = b.w3
	}
	if left > 1 {
		next.w2 = b.w2
	}
	if left > 2 {
		next.w1 = b.w1
	}
	return next
}

// Uint64 draws two words, the low half first.
func (s *Stream) Uint64() uint64 {
	low := s.Uint32()
	return uint64(s.Uint32())<<32 | uint64(low)
}

// Float32 draws a uniform multiple of 2⁻²⁴ in [0, 1), from one word.
func (s *Stream) Float32() float32 { return uniform32(s.Uint32()) }

// Float64 draws a uniform multiple of 2⁻⁵³ in [0, 1), from two words.
func (s *Stream) Float64() float64 { return uniform64(s.Uint64()) }

// Normal draws from the standard normal distribution, from one word. The result lies within ±6.34.
func (s *Stream) Normal() float32 { return normal(s.Uint32()) }

// Exponential draws from the exponential distribution of mean 1, from one word. The result lies in [0, 22.2].
func (s *Stream) Exponential() float32 { return exponential(s.Uint32()) }

// Int32N draws an integer in [0, n), without bias. It takes one word, and another with a probability below n/2³².
// It panics unless n is positive.
func (s *Stream) Int32N(n int32) int32 {
	if n <= 0 {
		panic("rng: the bound of an integer draw must be positive")
	}
	// Lemire's method: the high half of word·n is uniform once the 2³² mod n lowest low halves are rejected.
	bound := uint32(n)
	hi, lo := bits.Mul32(s.Uint32(), bound)
	if lo < bound {
		for reject := -bound % bound; lo < reject; {
			hi, lo = bits.Mul32(s.Uint32(), bound)
		}
	}
	return int32(hi)
}
