package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// An F64 takes a pair of registers. If it is uniform, and no Phi, one register stands for both.

// distinct returns a value's registers, each once.
func distinct(regs machine.Pair) []machine.Reg {
	if !regs[1].Exists() || regs[1] == regs[0] {
		return regs[:1]
	}
	return regs[:]
}

// join lowers a Join. Where its halves are those of one number in memory, it loads that whole, and their own loads are
// dropped as unread.
func (l *lowering) join(v *ir.Value) {
	lo, hi, dst := v.Args[0], v.Args[1], l.values[v]
	whole := hi.Mem
	whole.High = false
	isLoaded := lo.Op == hi.Op && hi.Mem.High && lo.Mem == whole && len(lo.Args) > 0 && lo.Args[0] == hi.Args[0]
	switch {
	case isLoaded && lo.Op == ir.Fetch:
		l.takeIndex(lo.Args[0])
		l.Do(op.BroadcastF64, dst[0], l.element(lo))
	case isLoaded && (lo.Op == ir.LoadRow || lo.Op == ir.LoadAhead && lo.Args[1] == hi.Args[1]):
		l.Do(op.LoadF64, dst, l.tile(lo))
	case v.Uniform:
		l.Do(op.ZipLow, dst[0], l.reg(lo), l.reg(hi))
	default:
		l.Do(op.JoinF64, dst, l.reg(lo), l.reg(hi))
	}
}

// joined returns the F64 whose halves a store has, or nil.
func joined(lo, hi *ir.Value) *ir.Value {
	if lo.Op == ir.Half && hi.Op == ir.Half && lo.Args[0] == hi.Args[0] && lo.Imm == 0 && hi.Imm == 1 {
		return lo.Args[0]
	}
	return nil
}

// widened returns a mask for each register of a pair. It serves until control passes a label.
func (l *lowering) widened(cond *ir.Value) machine.Pair {
	if cond.Uniform {
		return machine.Pair{l.reg(cond), l.reg(cond)}
	}
	masks, known := l.wideMasks[cond]
	if !known {
		masks = machine.Pair{l.NewMask(), l.NewMask()}
		l.Do(op.WidenMask, masks, l.reg(cond))
		l.wideMasks[cond] = masks
	}
	return masks
}
