package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

var (
	conditions  = map[ir.Op]op.Condition{ir.Eq: op.Equal, ir.Lt: op.Less, ir.Le: op.LessEqual, ir.Below: op.Below}
	comparisons = [...]op.Op{ir.I32: op.CompareI32, ir.F32: op.CompareF32, ir.F64: op.CompareF64}
	logic       = map[ir.Op]op.Op{ir.And: op.MaskAnd, ir.Or: op.MaskOr, ir.Xor: op.MaskXor}
)

func isComparison(v *ir.Value) bool {
	_, ok := conditions[v.Op]
	return ok
}

// comparison returns the operation that sets dst to a comparison's result.
func (l *lowering) comparison(v *ir.Value, dst machine.Reg) machine.Operation {
	t := v.Args[0].Type
	return machine.Operation{
		Op: comparisons[t], Dst: dst, Cond: conditions[v.Op], X: operand(t, l.pair(v.Args[0])), Y: operand(t, l.pair(v.Args[1])),
	}
}

// mask lowers a Bool. Where one instruction does the work of two values, the inner one's is dropped as unread.
func (l *lowering) mask(v *ir.Value, dst machine.Reg) {
	if v.Op == ir.And && l.ISA.Predicated {
		for _, i := range []int{1, 0} {
			if c := v.Args[i]; isComparison(c) && c.Args[0].Type == ir.F32 && l.users[c] == 1 && !c.Uniform {
				o := l.comparison(c, dst)
				o.Mask = l.reg(v.Args[1-i])
				l.Apply(o)
				return
			}
		}
	}
	switch x, y := v.Args[0], v.Args[len(v.Args)-1]; {
	case isComparison(v):
		l.Apply(l.comparison(v, dst))
	case v.Op == ir.Not && isComparison(x) && l.users[x] == 1:
		o := l.comparison(x, dst)
		o.Cond = o.Cond.Not()
		l.Apply(o)
	case v.Op == ir.Not:
		l.Do(op.MaskXor, dst, l.reg(x), l.UniformMask(true))
	case v.Op == ir.And && (x.Op == ir.Not || y.Op == ir.Not):
		if y.Op != ir.Not {
			x, y = y, x
		}
		without := l.reg(y.Args[0])
		l.Do(op.MaskAndNot, dst, l.reg(x), without)
	default:
		l.Do(logic[v.Op], dst, l.reg(x), l.reg(y))
	}
}

// choose lowers a Select.
func (l *lowering) choose(v *ir.Value, dst machine.Reg) {
	if p, ok := l.picks[v]; ok {
		l.pick(p, distinct(l.values[v]))
		return
	}
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	if v.Type == ir.F32 && cond.Op == ir.Lt {
		for i, o := range []op.Op{op.LesserF32, op.GreaterF32} {
			if cond.Args[i] == x && cond.Args[1-i] == y {
				otherwise := l.reg(y)
				l.Do(o, dst, l.reg(x), otherwise)
				return
			}
		}
	}
	masks, o := machine.Pair{l.reg(cond)}, op.Select
	if v.Type == ir.F64 {
		masks, o = l.widened(cond), op.SelectF64
	}
	for i, dst := range distinct(l.values[v]) {
		l.blend(o, dst, masks[i], v, func(v *ir.Value) machine.Reg { return l.pair(v)[i] })
	}
}

// blend lowers a Select on one register, which reg picks from each value.
func (l *lowering) blend(o op.Op, dst, mask machine.Reg, v *ir.Value, reg func(*ir.Value) machine.Reg) {
	switch x, y, asVector := v.Args[1], v.Args[2], !l.ISA.Predicated; {
	case asVector && y.Is(0) && x.Is(1<<32-1) && v.Type != ir.F64:
		l.Move(dst, mask)
	case asVector && y.Is(0):
		l.Do(op.AndBits, dst, mask, reg(x))
	case asVector && x.Is(0):
		l.Do(op.AndNotBits, dst, reg(y), mask)
	case !asVector && l.updates(x, y):
		l.Move(dst, reg(y))
		args := [2]machine.Reg{dst, dst}
		for i, a := range x.Args {
			if a != y {
				args[i] = reg(a)
			}
		}
		l.Apply(machine.Operation{Op: maskable[x.Type][x.Op], Dst: dst, X: args[0], Y: args[1], Mask: mask})
	default:
		l.Apply(machine.Operation{Op: o, Dst: dst, X: reg(x), Y: reg(y), Mask: mask})
	}
}

// updates tells whether x is an operation on y that can run in place, under the mask that chooses between them.
func (l *lowering) updates(x, y *ir.Value) bool {
	_, ok := maskable[x.Type][x.Op]
	return ok && l.users[x] <= 1 && !x.Uniform && (x.Args[0] == y || x.Args[1] == y) && !l.repeated[x.Args[0]] && !l.repeated[x.Args[1]]
}
