package ir

import (
	"math"

	"github.com/shoal/shoal/asm/shoalimpl"
)

// evaluate returns the bits of an operation on constants. It is the definition of each operation.
func evaluate(v *Value) uint64 {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == Select:
		return v.Args[2-x.Imm].Imm
	case v.Op == Not:
		return x.Imm ^ 1
	case v.Op == Bitcast:
		return x.Imm
	case v.Op == Join:
		return x.Imm | y.Imm<<32
	case v.Op == Half:
		return x.Imm >> (32 * v.Imm) & allOnes
	case v.Op == Convert:
		return x.Type.convert(x.Imm, v.Type)
	case x.Type == F32 || x.Type == F64:
		return evaluateFloat(v, x.Type.float(x.Imm), x.Type.float(y.Imm))
	default:
		return uint64(evaluateInt(v.Op, uint32(x.Imm), uint32(y.Imm)))
	}
}

func (t Type) float(bits uint64) float64 {
	switch t {
	case F32:
		return float64(math.Float32frombits(uint32(bits)))
	case F64:
		return math.Float64frombits(bits)
	default:
		return float64(int32(bits))
	}
}

func (t Type) bits(x float64) uint64 {
	switch {
	case t == F32:
		return uint64(math.Float32bits(float32(x)))
	case t == F64:
		return math.Float64bits(x)
	case x > math.MinInt32 && x < -math.MinInt32:
		return uint64(uint32(int32(x)))
	default:
		return 1 << 31
	}
}

func (t Type) convert(bits uint64, to Type) uint64 { return to.bits(t.float(bits)) }

// evaluateFloat works in float64, which is wide enough that rounding again to float32 gives float32's own result.
func evaluateFloat(v *Value, x, y float64) uint64 {
	var r float64
	switch v.Op {
	case Eq:
		return uint64(bit(x == y))
	case Lt:
		return uint64(bit(x < y))
	case Le:
		return uint64(bit(x <= y))
	case Add:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case Div:
		r = x / y
	case FMA:
		if factor := v.Type.float(v.Args[1].Imm); v.Type == F32 {
			r = float64(shoalimpl.FMA(float32(x), float32(factor), float32(y)))
		} else {
			r = math.FMA(x, factor, y)
		}
	case Sqrt:
		r = math.Sqrt(x)
	case Neg:
		r = -x
	case Abs:
		r = math.Abs(x)
	case Min:
		r = min(x, y)
	case Max:
		r = max(x, y)
	case Round:
		r = [...]func(float64) float64{ToEven: math.RoundToEven, Down: math.Floor, Up: math.Ceil, ToZero: math.Trunc}[v.Imm](x)
	}
	return v.Type.bits(r)
}

func evaluateInt(op Op, x, y uint32) uint32 {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case MulHi:
		return uint32(uint64(x) * uint64(y) >> 32)
	case Min:
		return uint32(min(int32(x), int32(y)))
	case Max:
		return uint32(max(int32(x), int32(y)))
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << y
	case Shr:
		return x >> y
	case Sar:
		return uint32(int32(x) >> y)
	case Eq:
		return bit(x == y)
	case Lt:
		return bit(int32(x) < int32(y))
	case Le:
		return bit(int32(x) <= int32(y))
	default:
		return bit(x < y)
	}
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
