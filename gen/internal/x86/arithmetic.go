package x86

import (
	"math"

	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

const signBit = 1 << 31

// withBits is an instruction whose second source is a constant.
func withBits(m mnemonic, bits uint64) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, inMem(b.Splat64(bits)), in(o.X), out(o.Dst)) }
}

// round takes the direction as it stands, since ir.Rounding numbers them as these instructions do.
func round(m mnemonic) machine.Rule {
	const quietly = 8
	return func(b *machine.Builder, o machine.Operation) {
		emit(b, m.with(int(o.Y.(machine.Imm))|quietly), inMem(o.X), out(o.Dst))
	}
}

// plainBound returns a constant that is neither NaN nor -0.
func plainBound(y machine.Operand) (bound float32, ok bool) {
	bits, ok := y.(machine.Reg).Uniform()
	bound = math.Float32frombits(bits)
	return bound, ok && !math.IsNaN(float64(bound)) && bits != signBit
}

// minimum is Go's min. The instruction returns its second operand for a NaN or for two zeros, so its two orders agree but
// for NaN, which their union keeps, and for zeros, where that is -0.
func minimum(b *machine.Builder, o machine.Operation) {
	if _, ok := plainBound(o.Y); ok {
		emit(b, x86.VMINPS, inMem(o.X), in(o.Y), out(o.Dst))
		return
	}
	one, other := combined(b, x86.VMINPS, o.X, o.Y), combined(b, x86.VMINPS, o.Y, o.X)
	emit(b, x86.VORPS, inMem(one), in(other), out(o.Dst))
}

// maximum is Go's max, found as minimum is. Taking away the bits in which the two orders differ turns -0 into +0.
func maximum(b *machine.Builder, o machine.Operation) {
	switch bound, ok := plainBound(o.Y); {
	case ok && bound == 0:
		emit(b, x86.VADDPS, inMem(o.Y), in(combined(b, x86.VMAXPS, o.Y, o.X)), out(o.Dst))
	case ok:
		emit(b, x86.VMAXPS, inMem(o.X), in(o.Y), out(o.Dst))
	default:
		one, other := combined(b, x86.VMAXPS, o.X, o.Y), combined(b, x86.VMAXPS, o.Y, o.X)
		emit(b, x86.VSUBPS, inMem(combined(b, x86.VXORPS, one, other)), in(combined(b, x86.VORPS, one, other)), out(o.Dst))
	}
}

// mulHigh multiplies the even lanes and the odd lanes apart, into 64 bits.
func mulHigh(b *machine.Builder, o machine.Operation) {
	odd := func(x machine.Operand) machine.Operand {
		if _, uniform := x.(machine.Reg).Uniform(); uniform {
			return x
		}
		return derived(b, mnemonic(x86.VPSRLQ).with(32), x, b.ISA.VectorSize())
	}
	mixed := b.NewVector()
	evens, odds := combined(b, x86.VPMULUDQ, o.X, o.Y), combined(b, x86.VPMULUDQ, odd(o.X), odd(o.Y))
	b.Do(op.OddLanes, mixed, evens, odds)
	emit(b, mnemonic(x86.VPSHUFD).with(0xd8), inMem(mixed), out(o.Dst))
}

// predicate returns the control of VCMPPS or VPCMPD. The plain ones are false for NaN, and their negations true.
func predicate(c op.Condition) int {
	plain, negated := c.Split()
	p := [...]int{op.Equal: 0, op.Less: 1, op.LessEqual: 2, op.Below: 1}[plain]
	if negated {
		return p | 4
	}
	return p
}

// compareInto emits a comparison, under the operation's mask if it has one.
func compareInto(b *machine.Builder, m mnemonic, o machine.Operation) {
	if o.Mask.Exists() {
		emit(b, m, inMem(o.Y), in(o.X), in(o.Mask), out(o.Dst))
	} else {
		emit(b, m, inMem(o.Y), in(o.X), out(o.Dst))
	}
}

// compareFloats mirrors the comparison if that puts what lies in memory where it can stay there.
func compareFloats(b *machine.Builder, o machine.Operation) {
	p := predicate(o.Cond)
	x, inRegister := o.X.(machine.Reg)
	if plain, _ := o.Cond.Split(); plain != op.Equal && (!inRegister || x.IsConstant()) {
		p, o.X, o.Y = 15-p, o.Y, o.X
	} else if !inRegister {
		o.X, o.Y = o.Y, o.X
	}
	compareInto(b, mnemonic(x86.VCMPPS).with(p), o)
}
