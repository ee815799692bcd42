package lower

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// maskable holds, by type, the operations of two sources that a predicated instruction set can run under a mask.
var maskable = [...]map[ir.Op]op.Op{
	ir.I32: {
		ir.Add: op.AddI32, ir.Sub: op.SubI32, ir.Mul: op.MulI32, ir.Min: op.MinI32, ir.Max: op.MaxI32,
		ir.And: op.AndBits, ir.Or: op.OrBits, ir.Xor: op.XorBits,
		ir.Shl: op.ShiftLeftI32, ir.Shr: op.ShiftRightU32, ir.Sar: op.ShiftRightI32,
	},
	ir.F32: {ir.Add: op.AddF32, ir.Sub: op.SubF32, ir.Mul: op.MulF32, ir.Div: op.DivF32},
	ir.F64: {ir.Add: op.AddF64, ir.Sub: op.SubF64, ir.Mul: op.MulF64, ir.Div: op.DivF64},
}

// unmaskable holds the rest of the arithmetic.
var unmaskable = [...]map[ir.Op]op.Op{
	ir.I32: {ir.MulHi: op.MulHighU32},
	ir.F32: {ir.Sqrt: op.SqrtF32, ir.Neg: op.NegF32, ir.Abs: op.AbsF32, ir.Round: op.RoundF32, ir.Min: op.MinF32, ir.Max: op.MaxF32},
	ir.F64: {ir.Sqrt: op.SqrtF64, ir.Neg: op.NegF64, ir.Abs: op.AbsF64, ir.Round: op.RoundF64},
}

// conversions is by the type of the source, and then that of the result.
var conversions = [...][ir.F64 + 1]op.Op{
	ir.I32: {ir.F32: op.I32ToF32, ir.F64: op.I32ToF64},
	ir.F32: {ir.I32: op.F32ToI32, ir.F64: op.F32ToF64},
	ir.F64: {ir.I32: op.F64ToI32, ir.F32: op.F64ToF32},
}

// half returns the operation that picks the low or the high halves of 64-bit numbers.
func half(high bool) op.Op {
	if high {
		return op.OddLanes
	}
	return op.EvenLanes
}

// operand returns a value's register, or its pair if it is an F64.
func operand(t ir.Type, regs machine.Pair) machine.Operand {
	if t == ir.F64 {
		return regs
	}
	return regs[0]
}

func (l *lowering) compute(v *ir.Value, dst machine.Reg) {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Type == ir.Bool:
		l.mask(v, dst)
	case v.Op == ir.Select:
		l.choose(v, dst)
	case v.Op == ir.Convert:
		l.Do(conversions[x.Type][v.Type], operand(v.Type, l.values[v]), operand(x.Type, l.pair(x)))
	case v.Op == ir.FMA:
		l.fused(v)
	case v.Op == ir.Join:
		l.join(v)
	case v.Op == ir.Half:
		l.Do([...]op.Op{op.LowHalves, op.HighHalves}[v.Imm], dst, l.pair(x))
	case (v.Op == ir.Shl || v.Op == ir.Shr || v.Op == ir.Sar) && y.Op == ir.Const && y.Imm < 32:
		l.Do(maskable[v.Type][v.Op], dst, l.reg(x), machine.Imm(y.Imm))
	case l.repeated[x] || l.repeated[y]:
		if l.repeated[x] {
			x, y = y, x
		}
		l.takeIndex(y.Args[0])
		fetched := machine.Repeated(l.element(y))
		l.Do(maskable[v.Type][v.Op], dst, l.reg(x), fetched)
	default:
		l.elementwise(v)
	}
}

func (l *lowering) elementwise(v *ir.Value) {
	o, ok := maskable[v.Type][v.Op]
	if !ok {
		o, ok = unmaskable[v.Type][v.Op]
	}
	if !ok {
		panic("lower: the IR has no " + v.Op.String() + " of " + v.Type.String())
	}
	for i, dst := range distinct(l.values[v]) {
		var sources []machine.Operand
		for _, arg := range v.Args {
			sources = append(sources, l.pair(arg)[i])
		}
		if v.Op == ir.Round {
			sources = append(sources, machine.Imm(v.Imm))
		}
		l.Do(o, dst, sources...)
	}
}

// findRepeated picks the fetches that the one instruction that needs them can broadcast itself.
func (l *lowering) findRepeated(body []*ir.Value) {
	ir.Walk(body, func(v *ir.Value) {
		if v.Wide != nil {
			l.findRepeated(v.Wide.Body)
		}
		if v.Type != ir.F32 || v.Op != ir.Add && v.Op != ir.Sub && v.Op != ir.Mul {
			return
		}
		for i, a := range slices.Backward(v.Args) {
			other, canGoLast := v.Args[1-i], i == 1 || v.Op != ir.Sub
			if a.Op == ir.Fetch && l.users[a] == 1 && canGoLast && other.Op != ir.Phi && !l.repeated[other] {
				l.repeated[a] = true
			}
		}
	})
}
