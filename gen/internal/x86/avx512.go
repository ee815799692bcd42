package x86

import (
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// avx512 has 16 lanes. Masks have registers of their own, and predicate other instructions.
var avx512 = &machine.ISA{
	Name: "AVX512", Lanes: 16, Predicated: true, Broadcasts: true,
	Registers: [machine.Classes]machine.RegisterSet{
		machine.Vectors: {Count: 32, Spares: vectorSpares},
		// K0 cannot predicate, but no instruction with a predicate reads a second mask.
		machine.Masks:    {Count: 8, Spares: []int{7, 0}},
		machine.Integers: {Count: len(integers)},
	},
	Rules: merged(integerRules, vectorRules, pairsInOrder, machine.Rules{
		op.Store:        store(storeTruncated),
		op.LoadLanes:    loadLanes(x86.VINSERTF32X4),
		op.BroadcastI32: broadcastInteger,
		op.MergeLow16: func(b *machine.Builder, o machine.Operation) {
			const orOfAnd = 0xf8
			emit(b, mnemonic(x86.VPTERNLOGD).with(orOfAnd), inMem(o.Y), in(o.X), inOut(o.Dst))
		},
		op.RoundF32: round(x86.VRNDSCALEPS),
		op.RoundF64: round(x86.VRNDSCALEPD),

		op.EvenQuads:   ordered(mnemonic(x86.VSHUFF32X4).with(evenLanes)),
		op.OddQuads:    ordered(mnemonic(x86.VSHUFF32X4).with(oddLanes)),
		op.SplitPairs:  permutePairs([8]uint32{0, 2, 4, 6, 1, 3, 5, 7}),
		op.MergePairs:  permutePairs([8]uint32{0, 4, 1, 5, 2, 6, 3, 7}),
		op.RunningSums: runningSums(earlierInVector),
		op.Compress:    compress,
		op.Expand:      expand,

		op.CompareI32: compareIntegers,
		op.NonZero: func(b *machine.Builder, o machine.Operation) {
			emit(b, x86.VPTESTMD, in(o.X), in(o.X), in(o.Mask), out(o.Dst))
		},
		op.Select: func(b *machine.Builder, o machine.Operation) {
			emit(b, x86.VBLENDMPS, inMem(o.X), in(o.Y), in(o.Mask), out(o.Dst))
		},
		op.Keep: func(b *machine.Builder, o machine.Operation) {
			emit(b, ternary(x86.VMOVUPS_Z), inMem(o.X), in(o.Mask), out(o.Dst))
		},
		op.MaskAnd: maskLogic(ternary(x86.KANDW)),
		op.MaskOr:  maskLogic(ternary(x86.KORW)),
		op.MaskXor: maskLogic(ternary(x86.KXORW)),
		op.MaskAndNot: func(b *machine.Builder, o machine.Operation) {
			emit(b, ternary(x86.KANDNW), in(o.X), in(o.Y), out(o.Dst))
		},
		op.CopyMask:     moved(binary(x86.KMOVW)),
		op.MaskBits:     moved(binary(x86.KMOVW)),
		op.MaskFromBits: maskFromBits,
		op.AnyLane:      func(b *machine.Builder, o machine.Operation) { emit(b, binary(x86.KORTESTW), in(o.X), in(o.X)) },
		op.Differ: func(b *machine.Builder, o machine.Operation) {
			b.Any(b.CompareLanes(op.CompareI32, o.X, op.NotEqual, o.Y))
		},
	}),
}

func storeTruncated(b *machine.Builder, to machine.Mem, x machine.Reg) {
	truncate := [...]mnemonic{1: x86.VPMOVDB, 2: x86.VPMOVDW}[to.Size]
	emit(b, x86.VMOVUPS, in(derived(b, truncate, x, b.ISA.Lanes*to.Size)), out(to))
}

// permutePairs takes the pair of lanes that each pair comes from.
func permutePairs(from [8]uint32) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) {
		emit(b, x86.VPERMPD, inMem(o.X), in(b.Constant(func(i int) uint32 { return from[i/2] * uint32(1-i%2) })), out(o.Dst))
	}
}

func earlierInVector(b *machine.Builder, v machine.Reg, zero machine.Operand, distance int) machine.Reg {
	return combined(b, mnemonic(x86.VALIGND).with(b.ISA.Lanes-distance), v, zero)
}

// compress works in a register, since compressing straight to memory is microcoded on Zen 4. It merges into a copy, since
// the zeroing form waits for whatever the destination held, on Zen 4 and 5.
func compress(b *machine.Builder, o machine.Operation) {
	b.Move(o.Dst.(machine.Reg), o.X.(machine.Reg))
	emit(b, x86.VCOMPRESSPS, in(o.Dst), in(o.Mask), inOut(o.Dst))
}

func expand(b *machine.Builder, o machine.Operation) {
	b.Do(op.Load, o.Dst, o.X)
	emit(b, x86.VEXPANDPS, in(o.Dst), in(o.Mask), inOut(o.Dst))
}

func compareIntegers(b *machine.Builder, o machine.Operation) {
	m := mnemonic(x86.VPCMPD)
	if plain, _ := o.Cond.Split(); plain == op.Below {
		m = x86.VPCMPUD
	}
	compareInto(b, m.with(predicate(o.Cond)), o)
}

func maskLogic(m mnemonic) machine.Rule {
	return func(b *machine.Builder, o machine.Operation) { emit(b, m, in(o.Y), in(o.X), out(o.Dst)) }
}

func maskFromBits(b *machine.Builder, o machine.Operation) {
	if from, _ := o.X.(machine.Mem); from.Area == machine.Parameter {
		// go vet refuses a load of only part of an argument.
		o.X = b.Temporary()
		b.Do(op.Set, o.X, from)
	}
	emit(b, binary(x86.KMOVW), in(low32(o.X)), out(o.Dst))
}
