package x86

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/pass"
)

// avx512 has 16 lanes. Masks have registers of their own, and predicate other instructions.
type avx512 struct{}

func (avx512) Name() string              { return "AVX512" }
func (avx512) Lanes() int                { return 16 }
func (avx512) target() pass.Target       { return pass.Target{Registers: 32, Predicated: true} }
func (avx512) vector(n int) reg.Register { return reg.Vector.Lookup(reg.Index(n), reg.S512) }
func (avx512) half(n int) reg.Register   { return avx2{}.vector(n) }
func (avx512) maskClass() class          { return masks }

func (avx512) spelling() spelling {
	return spelling{
		roundFloat: x86.VRNDSCALEPS, roundWide: x86.VRNDSCALEPD,
		extractHalf: x86.VEXTRACTF64X4, insertHalf: x86.VINSERTF64X4, insertQuad: x86.VINSERTF32X4,
		narrowWide: x86.VCVTPD2PS, truncateWide: x86.VCVTTPD2DQ,
	}
}

func (avx512) compare(l *lowering, o ir.Op, invert bool, x, y, dst *vreg) {
	m := mnemonic(x86.VPCMPD)
	if o == ir.Below {
		m, o = x86.VPCMPUD, ir.Lt
	}
	l.emit(m, imm(predicate(o, invert)), inMem(y), in(x), out(dst))
}

func (avx512) compareWide(l *lowering, predicate uint8, x, y [2]*vreg, dst *vreg) {
	wide, narrow := [2]*vreg{l.temp(), l.temp()}, l.temp()
	for i, r := range wide {
		mask := l.newReg(masks)
		l.emit(x86.VCMPPD, imm(predicate), inMem(y[i]), in(x[i]), out(mask))
		l.emit(binary(x86.VPMOVM2Q), in(mask), out(r))
	}
	l.emit(x86.VSHUFPS, imm(halves[0]), inMem(wide[1]), in(wide[0]), out(narrow))
	l.emit(binary(x86.VPMOVD2M), in(narrow), out(dst))
}

var maskLogic = map[ir.Op]mnemonic{ir.And: ternary(x86.KANDW), ir.Or: ternary(x86.KORW), ir.Xor: ternary(x86.KXORW)}

func (avx512) logic(l *lowering, o ir.Op, invert bool, x, y, dst *vreg) {
	m := maskLogic[o]
	if invert {
		m = ternary(x86.KANDNW)
	}
	l.emit(m, in(y), in(x), out(dst))
}

func (avx512) choose(l *lowering, v *ir.Value, dst *vreg) {
	mask, x, y := l.reg(v.Args[0]), v.Args[1], v.Args[2]
	m := direct[v.Type][x.Op]
	if m == nil || l.users[x] > 1 || x.Uniform || x.Args[0] != y && x.Args[1] != y || l.embedded[x.Args[0]] || l.embedded[x.Args[1]] {
		l.emit(x86.VBLENDMPS, inMem(l.reg(x)), in(l.reg(y)), in(mask), out(dst))
		return
	}
	// An update of y, in place under the mask.
	l.add(move, nil, in(l.reg(y)), out(dst))
	args := [2]*vreg{dst, dst}
	for i, a := range x.Args {
		if a != y {
			args[i] = l.reg(a)
		}
	}
	l.emit(m, inMem(args[1]), in(args[0]), in(mask), inOut(dst)).commutes = commutes(x.Op)
}

func (avx512) test(l *lowering, mask *vreg) { l.emit(binary(x86.KORTESTW), in(mask), in(mask)) }

func (isa avx512) same(l *lowering, x, y *vreg) {
	differ := l.newReg(masks)
	isa.compare(l, ir.Eq, true, x, y, differ)
	isa.test(l, differ)
}

func (avx512) bits(l *lowering, mask *vreg) { l.emit(kmovw, in(mask), op(reg.EAX)) }

func (avx512) fromBits(l *lowering, mem operand.Mem, dst *vreg) { l.emit(kmovw, op(mem), out(dst)) }

func (avx512) keep(l *lowering, mask, x, dst *vreg) {
	l.emit(ternary(x86.VMOVUPS_Z), inMem(x), in(mask), out(dst))
}

func (avx512) storeNarrow(l *lowering, x *vreg, size int, mem operand.Mem) {
	pack, w, packed := mnemonic(x86.VPMOVDB), low128, l.temp()
	if size == 2 {
		pack, w = x86.VPMOVDW, halfWidth
	}
	l.emit(pack, in(x), out(packed).as(w))
	l.emit(x86.VMOVUPS, in(packed).as(w), op(mem))
}

func (avx512) deal(l *lowering, back bool, x, dst *vreg) {
	from := [8]uint32{0, 2, 4, 6, 1, 3, 5, 7}
	if back {
		from = [8]uint32{0, 4, 1, 5, 2, 6, 3, 7}
	}
	l.emit(x86.VPERMPD, inMem(x), in(l.vector(func(i int) uint32 { return from[i/2] * uint32(1-i%2) })), out(dst))
}

// pack compresses in a register: straight to memory is microcoded on Zen 4.
func (avx512) pack(l *lowering, mask *vreg, inputs []*vreg) {
	for n, x := range inputs {
		// Merging into a copy spares a false dependency on whatever the destination held.
		packed := l.temp()
		l.add(move, nil, in(x), out(packed))
		l.emit(x86.VCOMPRESSPS, in(packed), in(mask), inOut(packed))
		l.emit(x86.VMOVUPS, in(packed), op(l.buffer(n, packedReg)))
	}
}

func (isa avx512) expander(l *lowering, bits operand.Mem, mask *vreg) func(operand.Mem, bool, *vreg) {
	isa.fromBits(l, bits, mask)
	return func(from operand.Mem, isMask bool, dst *vreg) {
		spread := dst
		if isMask {
			spread = l.temp()
		}
		l.emit(x86.VMOVUPS, op(from), out(spread))
		l.emit(x86.VEXPANDPS, in(spread), in(mask), inOut(spread))
		if isMask {
			l.emit(x86.VPTESTMD, in(spread), in(spread), in(mask), out(dst))
		}
	}
}
