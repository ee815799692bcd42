package x86

import (
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The controls of VSHUFPS that pick the even and the odd lanes.
const evenLanes, oddLanes = 0x88, 0xdd

// vectorRules are those that both instruction sets share.
var vectorRules = machine.Rules{
	op.Zero:           zero,
	op.MinusOnes:      minusOnes,
	op.Copy:           moved(x86.VMOVUPS),
	op.Load:           load,
	op.LoadQuad:       loadQuad,
	op.Broadcast:      moved(x86.VBROADCASTSS),
	op.BroadcastF64:   moved(x86.VBROADCASTSD),
	op.SpreadLane:     spreadLane,
	op.FromInteger:    moved(binary(x86.VMOVD)),
	op.ToInteger:      toInteger,
	op.StoreFirstLane: moved(x86.VMOVSS),

	op.AndBits:    commutative(x86.VANDPS),
	op.OrBits:     commutative(x86.VORPS),
	op.XorBits:    commutative(x86.VXORPS),
	op.AndNotBits: reversed(x86.VANDNPS),

	op.AddI32:        commutative(x86.VPADDD),
	op.SubI32:        ordered(x86.VPSUBD),
	op.MulI32:        commutative(x86.VPMULLD),
	op.MulHighU32:    mulHigh,
	op.MinI32:        commutative(x86.VPMINSD),
	op.MaxI32:        commutative(x86.VPMAXSD),
	op.MinU32:        commutative(x86.VPMINUD),
	op.MaxU32:        commutative(x86.VPMAXUD),
	op.ShiftLeftI32:  shiftLanes(x86.VPSLLD, x86.VPSLLVD),
	op.ShiftRightU32: shiftLanes(x86.VPSRLD, x86.VPSRLVD),
	op.ShiftRightI32: shiftLanes(x86.VPSRAD, x86.VPSRAVD),
	op.AddI8:         commutative(x86.VPADDB),
	op.SumBytes:      ordered(ternary(x86.VPSADBW)),
	op.DotI16:        commutative(x86.VPMADDWD),

	op.AddF32:     broadcasting(commutative(x86.VADDPS), x86.VADDPS_BCST),
	op.SubF32:     broadcasting(ordered(x86.VSUBPS), x86.VSUBPS_BCST),
	op.MulF32:     broadcasting(commutative(x86.VMULPS), x86.VMULPS_BCST),
	op.DivF32:     ordered(x86.VDIVPS),
	op.SqrtF32:    single(x86.VSQRTPS),
	op.NegF32:     withBits(x86.VXORPS, signBit<<32|signBit),
	op.AbsF32:     withBits(x86.VANDPS, ^uint64(signBit<<32|signBit)),
	op.MinF32:     minimum,
	op.MaxF32:     maximum,
	op.LesserF32:  ordered(x86.VMINPS),
	op.GreaterF32: ordered(x86.VMAXPS),

	op.AddF64:  commutative(x86.VADDPD),
	op.SubF64:  ordered(x86.VSUBPD),
	op.MulF64:  commutative(x86.VMULPD),
	op.DivF64:  ordered(x86.VDIVPD),
	op.SqrtF64: single(x86.VSQRTPD),
	op.NegF64:  withBits(x86.VXORPS, signBit<<32),
	op.AbsF64:  withBits(x86.VANDPS, ^uint64(signBit<<32)),

	op.MulAddF32:     updating(x86.VFMADD213PS),
	op.AddProductF32: updating(x86.VFMADD231PS),
	op.MulAddF64:     updating(x86.VFMADD213PD),
	op.AddProductF64: updating(x86.VFMADD231PD),

	op.I32ToF32:     single(x86.VCVTDQ2PS),
	op.F32ToI32:     single(x86.VCVTTPS2DQ),
	op.F32ToNearest: single(x86.VCVTPS2DQ),

	op.ZipLow:       ordered(x86.VUNPCKLPS),
	op.ZipHigh:      ordered(x86.VUNPCKHPS),
	op.ZipLowPairs:  ordered(x86.VUNPCKLPD),
	op.ZipHighPairs: ordered(x86.VUNPCKHPD),
	op.EvenLanes:    ordered(mnemonic(x86.VSHUFPS).with(evenLanes)),
	op.OddLanes:     ordered(mnemonic(x86.VSHUFPS).with(oddLanes)),
	op.UpperHalf:    upperHalf,
	op.Permute:      reversed(x86.VPERMPS),

	op.CompareF32: compareFloats,
	op.QuadBits:   moved(binary(x86.VMOVMSKPS)),
}

// moved is an instruction from X to Dst, either of which may be an integer register or memory.
func moved(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, in(low32(o.X)), out(low32(o.Dst))) }
}

// single is an instruction with one source.
func single(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, inMem(o.X), out(o.Dst)) }
}

// ordered is an instruction with two sources, and perhaps a mask.
func ordered(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { twoSources(b, m, o) }
}

// commutative is one whose sources may change places.
func commutative(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { twoSources(b, m, o).Commutes = true }
}

// reversed is one that takes its sources the other way round.
func reversed(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, inMem(o.X), in(o.Y), out(o.Dst)) }
}

// updating is one that reads its destination too.
func updating(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, inMem(o.Y), in(o.X), inOut(o.Dst)) }
}

func twoSources(b *machine.Builder, m mnemonic, o machine.Operation) *machine.Instruction {
	if o.Mask.Exists() {
		return emit(b, m, inMem(o.Y), in(o.X), in(o.Mask), inOut(o.Dst))
	}
	return emit(b, m, inMem(o.Y), in(o.X), out(o.Dst))
}

// broadcasting adds to a rule the form that repeats one number from memory.
func broadcasting(plain machine.Rule, m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		if _, repeated := o.Y.(machine.Repeated); repeated {
			twoSources(b, m, o)
		} else {
			plain(b, o)
		}
	}
}

func shiftLanes(byConstant, byLane mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		if n, constant := o.Y.(machine.Imm); constant {
			emit(b, byConstant.with(int(n)), in(o.X), out(o.Dst))
		} else {
			twoSources(b, byLane, o)
		}
	}
}

// combined returns the result of an instruction with two sources, in a new register.
func combined(b *machine.Builder, m mnemonic, x, y machine.Operand) machine.Reg {
	dst := b.NewVector()
	emit(b, m, inMem(y), in(x), out(dst))
	return dst
}

// derived returns the result of an instruction with one source, in a new register of size bytes.
func derived(b *machine.Builder, m mnemonic, x machine.Operand, size int) machine.Reg {
	dst := b.NewVector().Low(size)
	emit(b, m, in(x), out(dst))
	return dst
}

// zero names the register's first quad, since writing that clears the rest.
func zero(b *machine.Builder, o machine.Operation) {
	quad := out(o.Dst.(machine.Reg).Quad())
	emit(b, x86.VXORPS, quad, quad, quad)
}

func minusOnes(b *machine.Builder, o machine.Operation) {
	emit(b, x86.VPCMPEQD, out(o.Dst), out(o.Dst), out(o.Dst))
}
