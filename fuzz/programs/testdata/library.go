package random

import (
	"iter"
	"math"
)

type (
	Metres float32
	Mass   float64
	Kind   uint8
	Count  int32
	Flag   bool
)

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~uintptr
}

type float interface{ ~float32 | ~float64 }

type Vec struct{ X, Y float32 }

func (v Vec) Add(w Vec) Vec     { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) Dot(w Vec) float32 { return v.X*w.X + v.Y*w.Y }
func (v *Vec) Scale(k float32)  { v.X, v.Y = v.X*k, v.Y*k }

type Note struct {
	Weight float32
	Count  int32
	Mass   float64
	From   uint64
	At     Vec
	Short  [2]int16
	Kind   uint8
	Live   bool
}

type Pair[T any] struct{ A, B T }

func (p Pair[T]) Pick(second bool) T {
	if second {
		return p.B
	}
	return p.A
}

func (p *Pair[T]) Swap() { p.A, p.B = p.B, p.A }

func pick[T any](first bool, a, b T) T { return Pair[T]{b, a}.Pick(first) }

func total[T integer | float](values ...T) (sum T) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func twice[T any](f func(T) T, x T) T { return f(f(x)) }

// tame hides which NaN a number is, since paths may differ in that.
func tame[T float](x T) T {
	if x != x {
		return 7
	}
	return x
}

// within makes any number a valid parameter of a draw.
func within(x, most float64) float64 { return min(math.Abs(tame(x)), most) }

func weightsOf(a, b float32) []float32 {
	weights := [4]float32{float32(within(float64(a), 1e30)), 0, 1, float32(within(float64(b), 1e30))}
	return weights[:]
}

func bits32(x float32) uint32 { return math.Float32bits(tame(x)) }
func bits64(x float64) uint64 { return math.Float64bits(tame(x)) }
func fold(x uint64) uint32    { return uint32(x) + 3*uint32(x>>32) }

// finite makes a position, and reach a radius.
func finite(x float32) float32 { return pick(x > -1e30 && x < 1e30, x, 1) }
func reach(x float32) float32  { return pick(x >= 0 && x <= 3, x, 1.5) }

func upTo(n int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func halves(x float32) iter.Seq2[uint8, float32] {
	return func(yield func(uint8, float32) bool) {
		for n := uint8(0); n < 5 && x > 0.3 && yield(n, x); n++ {
			x /= 2
		}
	}
}

func both[T any](a, b T) iter.Seq[T] {
	return func(yield func(T) bool) { _ = yield(a) && yield(b) }
}

func where[T any](seq iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				break
			}
		}
	}
}

func pairOf[T any](a, b T) Pair[T] { return Pair[T]{a, b} }
