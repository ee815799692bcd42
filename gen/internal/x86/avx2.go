package x86

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/pass"
)

// avx2 has 8 lanes. A mask is a vector whose lanes are all ones or all zeros.
type avx2 struct{}

func (avx2) Name() string              { return "AVX2" }
func (avx2) Lanes() int                { return 8 }
func (avx2) target() pass.Target       { return pass.Target{Registers: 16} }
func (avx2) vector(n int) reg.Register { return reg.Vector.Lookup(reg.Index(n), reg.S256) }
func (avx2) half(n int) reg.Register   { return xmm(n) }
func (avx2) maskClass() class          { return vectors }

func xmm(n int) reg.Register { return reg.Vector.Lookup(reg.Index(n), reg.S128) }

func (avx2) spelling() spelling {
	return spelling{
		roundFloat: ternary(x86.VROUNDPS), roundWide: ternary(x86.VROUNDPD),
		extractHalf: ternary(x86.VEXTRACTF128), insertHalf: quaternary(x86.VINSERTF128), insertQuad: quaternary(x86.VINSERTF128),
		narrowWide: x86.VCVTPD2PSY, truncateWide: x86.VCVTTPD2DQY,
	}
}

func (avx2) compare(l *lowering, o ir.Op, invert bool, x, y, dst *vreg) {
	// Integers have only = and >.
	m := mnemonic(x86.VPCMPEQD)
	switch o {
	case ir.Lt:
		m, x, y = x86.VPCMPGTD, y, x
	case ir.Le:
		m, invert = x86.VPCMPGTD, !invert
	case ir.Below:
		y, invert = l.apply(x86.VPMAXUD, x, y), !invert
	}
	if invert {
		m, x, y = x86.VXORPS, l.apply(m, x, y), l.splat(1<<32-1)
	}
	l.emit(m, inMem(y), in(x), out(dst))
}

func (avx2) compareWide(l *lowering, predicate uint8, x, y [2]*vreg, dst *vreg) {
	wide := [2]*vreg{l.temp(), l.temp()}
	for i, r := range wide {
		l.emit(x86.VCMPPD, imm(predicate), inMem(y[i]), in(x[i]), out(r))
	}
	l.emit(x86.VSHUFPS, imm(halves[0]), inMem(wide[1]), in(wide[0]), out(dst))
}

func (avx2) logic(l *lowering, o ir.Op, invert bool, x, y, dst *vreg) {
	if invert {
		l.emit(x86.VANDNPS, inMem(y), in(x), out(dst))
	} else {
		l.emit(direct[ir.I32][o], inMem(y), in(x), out(dst)).commutes = true
	}
}

func (isa avx2) choose(l *lowering, v *ir.Value, dst *vreg) {
	switch mask, x, y := l.reg(v.Args[0]), v.Args[1], v.Args[2]; {
	case y.Is(0) && x.Is(1<<32-1):
		l.add(move, nil, in(mask), out(dst))
	case y.Is(0):
		isa.logic(l, ir.And, false, mask, l.reg(x), dst)
	case x.Is(0):
		isa.logic(l, ir.And, true, mask, l.reg(y), dst)
	default:
		l.emit(quaternary(x86.VBLENDVPS), in(mask), inMem(l.reg(x)), in(l.reg(y)), out(dst))
	}
}

func (avx2) test(l *lowering, mask *vreg) { l.emit(binary(x86.VTESTPS), in(mask), in(mask)) }

func (avx2) same(l *lowering, x, y *vreg) {
	difference := l.apply(x86.VXORPS, x, y)
	l.emit(binary(x86.VPTEST), in(difference), in(difference))
}

func (avx2) bits(l *lowering, mask *vreg) { l.emit(binary(x86.VMOVMSKPS), in(mask), op(reg.EAX)) }

func (avx2) fromBits(l *lowering, mem operand.Mem, dst *vreg) {
	all, own := l.temp(), l.vector(func(i int) uint32 { return 1 << i })
	l.emit(x86.VPBROADCASTD, op(mem), out(all))
	l.emit(x86.VPCMPEQD, inMem(own), in(l.apply(x86.VANDPS, all, own)), out(dst))
}

func (isa avx2) keep(l *lowering, mask, x, dst *vreg) { isa.logic(l, ir.And, false, mask, x, dst) }

func (avx2) storeNarrow(l *lowering, x *vreg, size int, mem operand.Mem) {
	// Each 128 bits pack their own lanes first.
	control := [...][2]uint32{1: {0x0c080400, 0}, 2: {0x05040100, 0x0d0c0908}}[size]
	packed, upper := l.apply(x86.VPSHUFB, x, l.vector(func(i int) uint32 { return control[i%2] })), l.temp()
	l.emit(ternary(x86.VEXTRACTI128), imm(1), in(packed), out(upper).as(low128))
	join, store, all := mnemonic(x86.VPUNPCKLDQ), binary(x86.VMOVQ), l.temp()
	if size == 2 {
		join, store = x86.VPUNPCKLQDQ, x86.VMOVUPS
	}
	l.emit(join, in(upper).as(low128), in(packed).as(low128), out(all).as(low128))
	l.emit(store, in(all).as(low128), op(mem))
}

func (avx2) deal(l *lowering, _ bool, x, dst *vreg) {
	l.emit(x86.VPERMPD, imm(0xd8), inMem(x), out(dst))
}

// permutation returns the entry of a table of lanes for the bits in AX.
func (avx2) permutation(l *lowering, entry func(mask uint8, lane int) uint8) *vreg {
	lanes, table := l.temp(), l.address(l.file.laneTable(entry), leaq, reg.RDX)
	l.emit(x86.VPMOVSXBD, op(at(table, 0).Idx(reg.RAX, 8)), out(lanes))
	return lanes
}

func (isa avx2) pack(l *lowering, _ *vreg, inputs []*vreg) {
	lanes := isa.permutation(l, nthLane)
	for n, x := range inputs {
		l.emit(x86.VMOVUPS, in(l.apply(x86.VPERMPS, lanes, x)), op(l.buffer(n, packedReg)))
	}
}

func (isa avx2) expander(l *lowering, bits operand.Mem, mask *vreg) func(operand.Mem, bool, *vreg) {
	l.scalar(movl, bits, reg.EAX)
	lanes := isa.permutation(l, laneRank)
	l.emit(x86.VPCMPGTD, inMem(l.splat(1<<32-1)), in(lanes), out(mask))
	return func(from operand.Mem, isMask bool, dst *vreg) {
		if !isMask {
			l.emit(x86.VPERMPS, op(from), in(lanes), out(dst))
			return
		}
		spread := l.temp()
		l.emit(x86.VPERMPS, op(from), in(lanes), out(spread))
		isa.logic(l, ir.And, false, spread, mask, dst)
	}
}
