package ir

import "math"

// interval bounds a number in every lane. A float's is finite, and rules out NaN.
type interval struct{ lo, hi float64 }

// intervalDepth reaches from the test for a slow path in the maths back to a random draw's bits.
const intervalDepth = 8

// decideByIntervals returns the result of an Lt or an Le if its arguments' intervals decide it, or else nil.
func (b *Builder) decideByIntervals(v *Value) *Value {
	x, ok := intervalOf(v.Args[0], intervalDepth)
	if !ok {
		return nil
	}
	switch y, ok := intervalOf(v.Args[1], intervalDepth); {
	case !ok:
	case x.hi < y.lo:
		return b.Bool(true)
	case x.lo > y.hi:
		return b.Bool(false)
	}
	return nil
}

func intervalOf(v *Value, depth int) (in interval, ok bool) {
	if v.Op == Const {
		x := v.Type.float(v.Imm)
		return interval{x, x}, x-x == 0
	}
	if depth > 0 && (v.Type == F32 || v.Type == I32) {
		if in, ok = derived(v, depth-1); ok {
			return in, true
		}
	}
	r := RangeOf(v)
	return interval{float64(r.Lo), float64(r.Hi)}, v.Type == I32 && r != anyInt32
}

// derived rests on rounding being monotone: the extremes of an operation are at the corners of its arguments' intervals.
func derived(v *Value, depth int) (interval, bool) {
	if v.Op != Add && v.Op != Sub && v.Op != Mul && v.Op != Convert && v.Op != Bitcast {
		return interval{}, false
	}
	x, ok := intervalOf(v.Args[0], depth)
	switch from := v.Args[0].Type; {
	case !ok:
		return interval{}, false
	case v.Op == Bitcast:
		return interval{float64(F32.bits(x.lo)), float64(F32.bits(x.hi))}, from == F32 && x.lo > 0
	case v.Op == Convert:
		return v.Type.roundInterval(x), from == I32
	}
	y, ok := intervalOf(v.Args[1], depth)
	var in interval
	switch v.Op {
	case Add:
		in = interval{x.lo + y.lo, x.hi + y.hi}
	case Sub:
		in = interval{x.lo - y.hi, x.hi - y.lo}
	default:
		a, b, c, d := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
		in = interval{min(a, b, c, d), max(a, b, c, d)}
	}
	limit := float64(math.MaxFloat32)
	if v.Type == I32 {
		limit = math.MaxInt32
	}
	return v.Type.roundInterval(in), ok && -limit <= in.lo && in.hi <= limit
}

// roundInterval rounds an interval's ends to the type.
func (t Type) roundInterval(in interval) interval {
	return interval{t.float(t.bits(in.lo)), t.float(t.bits(in.hi))}
}
