package x86

import (
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// pairsByQuad are AVX2's rules for float64. The first register of a pair has lanes 0 and 1 of each quad, and the second
// has lanes 2 and 3, so that one quick shuffle leads from a mask to a pair's, or back.
var pairsByQuad = machine.Rules{
	op.LoadF64: func(b *machine.Builder, o machine.Operation) {
		dst, from := o.Dst.(machine.Pair), o.X.(machine.Mem)
		for i, r := range dst {
			first := b.NewVector()
			emit(b, x86.VMOVUPS, in(from.Offset(i*machine.QuadSize)), out(first.Quad()))
			emit(b, quaternary(x86.VINSERTF128).with(1), in(from.Offset((i+2)*machine.QuadSize)), in(first), out(r))
		}
	},
	op.StoreF64: func(b *machine.Builder, o machine.Operation) {
		to, x := o.Dst.(machine.Mem), o.X.(machine.Pair)
		b.Do(op.Store, to, b.Vector(op.EvenQuads, x[0], x[1]))
		b.Do(op.Store, to.Offset(b.ISA.VectorSize()), b.Vector(op.OddQuads, x[0], x[1]))
	},
	op.JoinF64:    zipPair,
	op.LowHalves:  func(b *machine.Builder, o machine.Operation) { unzipPair(b, op.EvenLanes, o) },
	op.HighHalves: func(b *machine.Builder, o machine.Operation) { unzipPair(b, op.OddLanes, o) },
	op.WidenMask:  func(b *machine.Builder, o machine.Operation) { o.Y = o.X; zipPair(b, o) },
	op.SelectF64:  func(b *machine.Builder, o machine.Operation) { o.Op = op.Select; b.Apply(o) },
	op.CompareF64: func(b *machine.Builder, o machine.Operation) {
		x, y, m := o.X.(machine.Pair), o.Y.(machine.Pair), mnemonic(x86.VCMPPD).with(predicate(o.Cond))
		b.Do(op.EvenLanes, o.Dst, combined(b, m, x[0], y[0]), combined(b, m, x[1], y[1]))
	},
	op.I32ToF64: reordered(widen(x86.VCVTDQ2PD)),
	op.F32ToF64: reordered(widen(x86.VCVTPS2PD)),
	op.F64ToI32: restored(narrow(x86.VCVTTPD2DQY, quaternary(x86.VINSERTF128))),
	op.F64ToF32: restored(narrow(x86.VCVTPD2PSY, quaternary(x86.VINSERTF128))),
}

func zipPair(b *machine.Builder, o machine.Operation) {
	dst := o.Dst.(machine.Pair)
	b.Do(op.ZipLow, dst[0], o.X, o.Y)
	b.Do(op.ZipHigh, dst[1], o.X, o.Y)
}

func unzipPair(b *machine.Builder, half op.Op, o machine.Operation) {
	b.Do(half, o.Dst, o.X.(machine.Pair)[0], o.X.(machine.Pair)[1])
}

// reordered gives a rule the lanes of a pair's first register in the lower half of its source.
func reordered(rule machine.Rule) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		o.X = b.Vector(op.SplitPairs, o.X)
		rule(b, o)
	}
}

// restored is the inverse of reordered, for a rule's result.
func restored(rule machine.Rule) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		dst := o.Dst
		o.Dst = b.NewVector()
		rule(b, o)
		b.Do(op.MergePairs, dst, o.Dst)
	}
}

// pairsInOrder are AVX-512's rules for float64. The first register of a pair has the lower half of the lanes, so its mask
// is the lower half of the bits.
var pairsInOrder = machine.Rules{
	op.LoadF64: func(b *machine.Builder, o machine.Operation) {
		for i, r := range o.Dst.(machine.Pair) {
			b.Do(op.Load, r, o.X.(machine.Mem).Offset(i*b.ISA.VectorSize()))
		}
	},
	op.StoreF64: func(b *machine.Builder, o machine.Operation) {
		for i, r := range o.X.(machine.Pair) {
			b.Do(op.Store, o.Dst.(machine.Mem).Offset(i*b.ISA.VectorSize()), r)
		}
	},
	op.JoinF64: func(b *machine.Builder, o machine.Operation) {
		for half, r := range o.Dst.(machine.Pair) {
			permuteTwo(b, r, o.X.(machine.Reg), o.Y, func(i int) int { return (half*b.ISA.Lanes+i)/2 + i%2*b.ISA.Lanes })
		}
	},
	op.LowHalves:  everyOther(0),
	op.HighHalves: everyOther(1),
	op.WidenMask: func(b *machine.Builder, o machine.Operation) {
		dst := o.Dst.(machine.Pair)
		b.Move(dst[0], o.X.(machine.Reg))
		emit(b, ternary(x86.KSHIFTRW).with(b.ISA.Lanes/2), in(o.X), out(dst[1]))
	},
	op.SelectF64: func(b *machine.Builder, o machine.Operation) {
		emit(b, x86.VBLENDMPD, inMem(o.X), in(o.Y), in(o.Mask), out(o.Dst))
	},
	op.CompareF64: func(b *machine.Builder, o machine.Operation) {
		x, y, halves := o.X.(machine.Pair), o.Y.(machine.Pair), machine.Pair{b.NewMask(), b.NewMask()}
		for i, mask := range halves {
			emit(b, mnemonic(x86.VCMPPD).with(predicate(o.Cond)), inMem(y[i]), in(x[i]), out(mask))
		}
		emit(b, ternary(x86.KUNPCKBW), in(halves[0]), in(halves[1]), out(o.Dst))
	},
	op.I32ToF64: widen(x86.VCVTDQ2PD),
	op.F32ToF64: widen(x86.VCVTPS2PD),
	op.F64ToI32: narrow(x86.VCVTTPD2DQ, x86.VINSERTF64X4),
	op.F64ToF32: narrow(x86.VCVTPD2PS, x86.VINSERTF64X4),
}

// permuteTwo gives each lane of dst the lane of x, and then of y, that from names.
func permuteTwo(b *machine.Builder, dst, x machine.Reg, y machine.Operand, from func(lane int) int) {
	b.Move(dst, x)
	emit(b, x86.VPERMT2PS, inMem(y), in(b.Constant(func(i int) uint32 { return uint32(from(i)) })), inOut(dst))
}

func everyOther(first int) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		x := o.X.(machine.Pair)
		permuteTwo(b, o.Dst.(machine.Reg), x[0], x[1], func(i int) int { return first + 2*i })
	}
}

// widen converts each half of a vector to a register of a pair.
func widen(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		dst, upper := o.Dst.(machine.Pair), b.NewVector().Half()
		b.Do(op.UpperHalf, upper, o.X)
		emit(b, m, in(o.X.(machine.Reg).Half()), out(dst[0]))
		emit(b, m, in(upper), out(dst[1]))
	}
}

// narrow converts from a pair, with an instruction that gives half a vector and one that inserts such a half.
func narrow(m, insert mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		x, size := o.X.(machine.Pair), b.ISA.VectorSize()
		lower, upper := derived(b, m, x[0], size/2), derived(b, m, x[1], size/2)
		emit(b, insert.with(1), in(upper), in(lower.Low(size)), out(o.Dst))
	}
}
