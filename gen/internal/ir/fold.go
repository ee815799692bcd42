package ir

import (
	"math"
	"math/bits"
	"slices"
)

const allOnes = math.MaxUint32

// simplify returns a simpler value with the same bits as v, or nil. It may reorder v's arguments.
func (b *Builder) simplify(v *Value) *Value {
	if v.Op < Add || v.Op > Half {
		return nil
	}
	if !slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Op != Const }) {
		return b.Const(v.Type, evaluate(v))
	}
	switch v.Op {
	case Lt, Le:
		if known := b.decideByIntervals(v); known != nil {
			return known
		}
	case Add, Mul, MulHi, Min, Max, And, Or, Xor, Eq:
		// One order for both spellings, with a constant last.
		if x, y := v.Args[0], v.Args[1]; x.Op == Const || y.Op != Const && x.id > y.id {
			v.Args = []*Value{y, x}
		}
	}
	switch x := v.Args[0]; {
	case v.Op == Select:
		return b.simplifySelect(x, v.Args[1], v.Args[2])
	case v.Op >= Convert:
		return b.simplifyConversion(v, x)
	case x.Type == Bool:
		return b.simplifyMask(v.Op, x, v.Args[len(v.Args)-1])
	case x.Type == I32 && len(v.Args) == 2:
		return b.simplifyInt(v.Op, x, v.Args[1])
	case v.Op == Add && v.Args[1].Is(0) && !b.mayBeMinusZero(x):
		return x
	case x.Type == F32:
		return b.simplifyFloat(v.Op, x, v.Args[len(v.Args)-1])
	}
	return nil
}

func (b *Builder) simplifySelect(mask, x, y *Value) *Value {
	switch {
	case mask.Is(1), x == y:
		return x
	case mask.Is(0):
		return y
	case mask.Op == Not:
		return b.Do(Select, mask.Args[0], y, x)
	case x.Op == Select && x.Args[0] == mask:
		return b.Do(Select, mask, x.Args[1], y)
	case y.Op == Select && y.Args[0] == mask:
		return b.Do(Select, mask, x, y.Args[2])
	case x.Type != Bool:
		return nil
	case x.Is(1), x == mask:
		return b.Do(Or, mask, y)
	case y.Is(1):
		return b.Do(Or, b.Do(Not, mask), x)
	default:
		return b.Do(Or, b.Do(And, mask, x), b.Do(And, b.Do(Not, mask), y))
	}
}

func (b *Builder) simplifyMask(op Op, x, y *Value) *Value {
	opposite := x.Op == Not && x.Args[0] == y || y.Op == Not && y.Args[0] == x
	switch {
	case op == Not && x.Op == Not:
		return x.Args[0]
	case op == Not:
		return nil
	case op == And && (y.Is(1) || x == y), op == Or && (y.Is(0) || x == y), op == Xor && y.Is(0):
		return x
	case op == And && (y.Is(0) || opposite), op == Or && (y.Is(1) || opposite):
		return b.Bool(op == Or)
	case op == Xor && y.Is(1):
		return b.Do(Not, x)
	case op == Or && x.Op == Not && y.Op == Not:
		return b.Do(Not, b.Do(And, x.Args[0], y.Args[0]))
	case (op == And || op == Or && !y.scope.closed) && y.Op == op && slices.Contains(y.Args, x):
		return y // A mask from a skipped guard is false, whatever x is.
	}
	return nil
}

func (b *Builder) simplifyInt(op Op, x, y *Value) *Value {
	if known := b.decideByRanges(op, x, y); known != nil {
		return known
	}
	switch op {
	case Add, Sub, Or, Xor:
		if y.Is(0) || op == Or && x == y {
			return x
		}
	case Shl, Shr, Sar:
		return b.simplifyShift(op, x, y)
	case Mul, MulHi:
		if y.Is(0) {
			return y
		}
		if n := int32(bits.TrailingZeros64(y.Imm)); y.Is(1<<n) && op == Mul {
			return b.Do(Shl, x, b.Int(n))
		}
	case And:
		if y.Is(0) {
			return y
		}
		if x == y || y.Op == Const && uint32(y.Imm)&PossibleBits(x) == PossibleBits(x) {
			return x
		}
	case Eq, Le:
		if x == y {
			return b.Bool(true)
		}
	case Lt, Below:
		if x == y || y.Is(0) && (op == Below || NonNegative(x)) {
			return b.Bool(false)
		}
		if op == Below && y.Op == Const && uint64(PossibleBits(x)) < y.Imm {
			return b.Bool(true)
		}
		if op == Below && NonNegative(x) && NonNegative(y) {
			return b.Do(Lt, x, y)
		}
	}
	return nil
}

func (b *Builder) simplifyShift(op Op, x, n *Value) *Value {
	switch {
	case n.Is(0), x.Is(0):
		return x
	case n.Op != Const:
		return nil
	case op == Sar && n.Imm >= 31 && RangeOf(x).Hi < 0:
		return b.Int(-1)
	case op == Sar && NonNegative(x):
		return b.Do(Shr, x, n)
	case op == Sar && n.Imm > 31:
		return b.Do(Sar, x, b.Int(31))
	case op == Shl && n.Imm > 31, op == Shr && PossibleBits(x)>>n.Imm == 0:
		return b.Int(0)
	}
	return nil
}

// simplifyFloat has only identities that hold for every input, NaN and -0 included.
func (b *Builder) simplifyFloat(op Op, x, y *Value) *Value {
	const one, mantissa = 0x3f800000, 1<<23 - 1
	switch {
	case op == Neg && x.Op == Neg:
		return x.Args[0]
	case op == Mul && y.Is(one), op == Sub && y.Is(0):
		return x
	case op == Add && y.Op == Neg:
		return b.Do(Sub, x, y.Args[0])
	case op == Div && y.Op == Const && y.Imm&mantissa == 0:
		// The reciprocal of a power of two is exact, short of the ends of the range.
		if exponent := y.Imm >> 23 & 0xff; exponent > 0 && exponent < 254 {
			return b.Do(Mul, x, b.Float(1/math.Float32frombits(uint32(y.Imm))))
		}
	}
	return nil
}

func (b *Builder) simplifyConversion(v, x *Value) *Value {
	widened := func(x *Value) bool { return x.Op == Convert && x.Args[0].Type == F32 }
	switch {
	case v.Op == Half && x.Op == Join:
		return x.Args[v.Imm]
	case v.Op == Join:
		if y := v.Args[1]; x.Op == Half && y.Op == Half && x.Args[0] == y.Args[0] && x.Imm == 0 && y.Imm == 1 &&
			!x.Args[0].scope.closed {
			return x.Args[0]
		}
	case v.Type == x.Type:
		return x
	case v.Op == Bitcast && x.Op == Bitcast:
		return x.Args[0]
	case v.Op == Convert && x.Type == F64 && widened(x):
		return b.To(Convert, v.Type, x.Args[0])
	case v.Op == Convert && x.Type == F64 && slices.Contains([]Op{Sqrt, Round, Abs, Neg}, x.Op) && widened(x.Args[0]):
		// Rounding twice is harmless for a square root; the others are exact.
		if v.Type == F32 || x.Op != Sqrt {
			narrow := b.Emit(Value{Op: x.Op, Type: F32, Imm: x.Imm, Args: x.Args[0].Args})
			return b.To(Convert, v.Type, narrow)
		}
	}
	return nil
}
