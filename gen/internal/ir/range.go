package ir

import (
	"math"
	"math/bits"
	"reflect"
)

// Range bounds an integer, taken as signed, in every active lane.
type Range struct{ Lo, Hi int64 }

var anyInt32 = Range{math.MinInt32, math.MaxInt32}

// RangeOf returns what is known of an I32.
func RangeOf(v *Value) Range {
	switch {
	case v.Op == Const:
		return Range{int64(int32(v.Imm)), int64(int32(v.Imm))}
	case v.bounded:
		return v.bounds
	}
	return anyInt32
}

// Bound says what a Phi holds in every round.
func (v *Value) Bound(r Range) { v.bounds, v.bounded = r, r.Fits() }

// Fits tells whether an I32 holds all of the range.
func (r Range) Fits() bool { return r.Within(anyInt32) }

// Within tells whether r is a part of outer.
func (r Range) Within(outer Range) bool { return outer.Lo <= r.Lo && r.Hi <= outer.Hi }

// Hull returns the least range that holds both.
func (r Range) Hull(other Range) Range { return Range{min(r.Lo, other.Lo), max(r.Hi, other.Hi)} }

// Exact returns the range of a sum, a difference or a product of two I32s, as if it could not wrap.
func Exact(op Op, x, y Range) Range {
	switch op {
	case Add:
		return Range{x.Lo + y.Lo, x.Hi + y.Hi}
	case Sub:
		return Range{x.Lo - y.Hi, x.Hi - y.Lo}
	}
	a, b, c, d := x.Lo*y.Lo, x.Lo*y.Hi, x.Hi*y.Lo, x.Hi*y.Hi
	return Range{min(a, b, c, d), max(a, b, c, d)}
}

// deriveRange finds the range of a new I32 from those of its arguments. It need not fit.
func deriveRange(v *Value) Range {
	switch size := v.Mem.Size(); {
	case v.Op == Counter, v.Op == Hit, v.Op == RowIndex:
		return Range{0, math.MaxInt32 - 1}
	case v.Mem.Kind == reflect.Slice:
		return Range{0, math.MaxInt32}
	case v.Mem.Kind != 0 && size < 4 && v.Mem.Signed():
		return Range{-1 << (8*size - 1), 1<<(8*size-1) - 1}
	case v.Mem.Kind != 0 && size < 4:
		return Range{0, 1<<(8*size) - 1}
	case v.Op == Result:
		return RangeOf(v.Args[0])
	case v.Op == Select:
		return RangeOf(v.Args[1]).Hull(RangeOf(v.Args[2]))
	case v.Op < Add || v.Op > Sar:
		return anyInt32
	}
	return deriveArithmetic(v.Op, RangeOf(v.Args[0]), RangeOf(v.Args[1]))
}

func deriveArithmetic(op Op, x, y Range) Range {
	count, isCount := y.Lo, y.Lo == y.Hi && y.Within(Range{0, 31})
	unsigned := func(r Range) int64 {
		if r.Lo < 0 {
			return math.MaxUint32
		}
		return r.Hi
	}
	switch {
	case op == Add, op == Sub, op == Mul:
		return Exact(op, x, y)
	case op == MulHi:
		return Range{0, int64(uint64(unsigned(x)) * uint64(unsigned(y)) >> 32)}
	case op == Min:
		return Range{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case op == Max:
		return Range{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case op == And:
		return Range{0, min(unsigned(x), unsigned(y))}
	case op == Or, op == Xor:
		return Range{0, 1<<bits.Len64(uint64(max(unsigned(x), unsigned(y)))) - 1}
	case op == Shl && isCount:
		return Range{x.Lo << count, x.Hi << count}
	case op == Sar && isCount:
		return Range{x.Lo >> count, x.Hi >> count}
	case op == Sar:
		return x.Hull(Range{})
	case op == Shr && isCount:
		return Range{0, unsigned(x) >> count}
	case op == Shr:
		return Range{0, unsigned(x)}
	}
	return anyInt32
}

// decideByRanges returns what an operation on integers comes to if its arguments' ranges decide that, or else nil.
func (b *Builder) decideByRanges(op Op, x, y *Value) *Value {
	switch r, s := RangeOf(x), RangeOf(y); {
	case op == Lt && r.Hi < s.Lo, op == Le && r.Hi <= s.Lo:
		return b.Bool(true)
	case op == Lt && r.Lo >= s.Hi, op == Le && r.Lo > s.Hi, op == Eq && (r.Hi < s.Lo || s.Hi < r.Lo):
		return b.Bool(false)
	case op == Min && r.Hi <= s.Lo, op == Max && r.Lo >= s.Hi:
		return x
	case op == Min && s.Hi <= r.Lo, op == Max && s.Lo >= r.Hi:
		return y
	}
	return nil
}

// NonNegative tells whether an integer's top bit is known to be clear.
func NonNegative(v *Value) bool { return PossibleBits(v)>>31 == 0 }

// PossibleBits returns the bits that an integer may have set.
func PossibleBits(v *Value) uint32 { return possibleBits(v, 4) }

func possibleBits(v *Value, depth int) uint32 {
	known := uint32(allOnes)
	if r := RangeOf(v); r.Lo >= 0 {
		known = 1<<bits.Len64(uint64(r.Hi)) - 1
	}
	arg := func(i int) uint32 { return possibleBits(v.Args[i], depth-1) }
	switch {
	case v.Op == Const:
		return uint32(v.Imm)
	case depth == 0:
	case v.Op == And:
		return known & arg(0) & arg(1)
	case v.Op == Or, v.Op == Xor:
		return known & (arg(0) | arg(1))
	case v.Op == Select:
		return known & (arg(1) | arg(2))
	case v.Op == Shr && v.Args[1].Op == Const:
		return known & (arg(0) >> v.Args[1].Imm)
	}
	return known
}
