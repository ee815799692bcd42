package x86

import (
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// avx2 has 8 lanes. A mask is a vector.
var avx2 = &machine.ISA{
	Name: "AVX2", Lanes: 8,
	Registers: [machine.Classes]machine.RegisterSet{
		machine.Vectors:  {Count: 16, Spares: vectorSpares},
		machine.Integers: {Count: len(integers)},
	},
	Rules: merged(integerRules, vectorRules, pairsByQuad, machine.MasksAsVectors(), machine.Rules{
		op.Store:        store(storeShuffled),
		op.LoadLanes:    loadLanes(quaternary(x86.VINSERTF128)),
		op.BroadcastI32: broadcastThroughLane,
		op.MergeLow16: func(b *machine.Builder, o machine.Operation) {
			emit(b, quaternary(x86.VPBLENDW).with(0b01010101), inMem(o.X), in(o.Dst), out(o.Dst))
		},
		op.RoundF32: round(ternary(x86.VROUNDPS)),
		op.RoundF64: round(ternary(x86.VROUNDPD)),

		op.EvenQuads:   ordered(quaternary(x86.VPERM2F128).with(0x20)),
		op.OddQuads:    ordered(quaternary(x86.VPERM2F128).with(0x31)),
		op.SplitPairs:  single(mnemonic(x86.VPERMPD).with(0xd8)),
		op.MergePairs:  single(mnemonic(x86.VPERMPD).with(0xd8)),
		op.RunningSums: runningSums(earlierInQuad),

		op.CompareI32: compareByGreater,
		op.Select: func(b *machine.Builder, o machine.Operation) {
			emit(b, quaternary(x86.VBLENDVPS), in(o.Mask), inMem(o.X), in(o.Y), out(o.Dst))
		},
		op.MaskBits: moved(binary(x86.VMOVMSKPS)),
		op.AnyLane:  func(b *machine.Builder, o machine.Operation) { emit(b, binary(x86.VTESTPS), in(o.X), in(o.X)) },
		op.Differ: func(b *machine.Builder, o machine.Operation) {
			difference := combined(b, x86.VXORPS, o.X, o.Y)
			emit(b, binary(x86.VPTEST), in(difference), in(difference))
		},
	}),
}

// storeShuffled lets each quad pack its own lanes, and then joins the two.
func storeShuffled(b *machine.Builder, to machine.Mem, x machine.Reg) {
	control, join, move := [2]uint32{0x0c080400, 0}, mnemonic(x86.VPUNPCKLDQ), binary(x86.VMOVQ)
	if to.Size == 2 {
		control, join, move = [2]uint32{0x05040100, 0x0d0c0908}, x86.VPUNPCKLQDQ, x86.VMOVUPS
	}
	packed := combined(b, x86.VPSHUFB, x, b.Constant(func(i int) uint32 { return control[i%2] }))
	upper, all := derived(b, ternary(x86.VEXTRACTI128).with(1), packed, machine.QuadSize), b.NewVector().Quad()
	emit(b, join, in(upper), in(packed.Quad()), out(all))
	emit(b, move, in(all), out(to))
}

func broadcastThroughLane(b *machine.Builder, o machine.Operation) {
	if r, ok := o.X.(machine.Reg); ok && r.Class() == machine.Integers {
		o.X = b.NewVector().Quad()
		b.Do(op.FromInteger, o.X, r)
	}
	broadcastInteger(b, o)
}

// earlierInQuad shifts within each quad, and at last carries the first quad's sum into the second.
func earlierInQuad(b *machine.Builder, v machine.Reg, zero machine.Operand, distance int) machine.Reg {
	if distance < 4 {
		return derived(b, ternary(x86.VPSLLDQ).with(machine.LaneSize*distance), v, v.Size)
	}
	return combined(b, quaternary(x86.VPERM2I128).with(0x02), derived(b, mnemonic(x86.VPSHUFD).with(0xff), v, v.Size), zero)
}

// compareByGreater makes do with = and >, which are all that integers have.
func compareByGreater(b *machine.Builder, o machine.Operation) {
	m, x, y := mnemonic(x86.VPCMPEQD), o.X, o.Y
	plain, negated := o.Cond.Split()
	switch plain {
	case op.Less:
		m, x, y = x86.VPCMPGTD, y, x
	case op.LessEqual:
		m, negated = x86.VPCMPGTD, !negated
	case op.Below:
		y, negated = combined(b, x86.VPMAXUD, x, y), !negated
	}
	if from, inMemory := x.(machine.Mem); inMemory {
		x = b.Vector(op.Load, from)
	}
	if negated {
		m, x, y = x86.VXORPS, combined(b, m, x, y), b.Splat(1<<32-1)
	}
	emit(b, m, inMem(y), in(x), out(o.Dst))
}
