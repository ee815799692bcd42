package x86

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

const signBit = 1 << 31

// halves are the VSHUFPS controls that pick the low and the high halves of 64-bit numbers.
var halves = [2]uint8{0x88, 0xdd}

// direct holds the operations that are one instruction of two operands.
var direct = [...]map[ir.Op]mnemonic{
	ir.I32: {
		ir.Add: x86.VPADDD, ir.Sub: x86.VPSUBD, ir.Mul: x86.VPMULLD, ir.Min: x86.VPMINSD, ir.Max: x86.VPMAXSD,
		ir.And: x86.VANDPS, ir.Or: x86.VORPS, ir.Xor: x86.VXORPS, ir.Shl: x86.VPSLLVD, ir.Shr: x86.VPSRLVD, ir.Sar: x86.VPSRAVD,
	},
	ir.F32: {ir.Add: x86.VADDPS, ir.Sub: x86.VSUBPS, ir.Mul: x86.VMULPS, ir.Div: x86.VDIVPS},
	ir.F64: {ir.Add: x86.VADDPD, ir.Sub: x86.VSUBPD, ir.Mul: x86.VMULPD, ir.Div: x86.VDIVPD},
}

var shiftsByConstant = map[ir.Op]mnemonic{ir.Shl: x86.VPSLLD, ir.Shr: x86.VPSRLD, ir.Sar: x86.VPSRAD}

func commutes(o ir.Op) bool {
	return o == ir.Add || o == ir.Mul || o == ir.Min || o == ir.Max || o == ir.And || o == ir.Or || o == ir.Xor
}

// apply returns x m y.
func (l *lowering) apply(m mnemonic, x, y *vreg) *vreg {
	dst := l.temp()
	l.emit(m, inMem(y), in(x), out(dst))
	return dst
}

func (l *lowering) shifted(m mnemonic, x *vreg, n uint8) *vreg {
	dst := l.temp()
	l.emit(m, imm(n), in(x), out(dst))
	return dst
}

func (l *lowering) compute(v *ir.Value, dst *vreg) {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Type == ir.Bool:
		l.mask(v, dst)
	case v.Op == ir.Select:
		l.choose(v, dst)
	case v.Op == ir.Convert:
		l.convert(v, dst)
	case v.Op == ir.Join:
		l.emit(x86.VUNPCKLPS, inMem(l.reg(y)), in(l.reg(x)), out(dst))
		l.emit(x86.VUNPCKHPS, inMem(l.reg(y)), in(l.reg(x)), out(l.values[v][1]))
	case v.Op == ir.Half:
		l.emit(x86.VSHUFPS, imm(halves[v.Imm]), inMem(l.pair(x)[1]), in(l.pair(x)[0]), out(dst))
	case v.Op == ir.MulHi:
		l.mulHi(x, y, dst)
	case shiftsByConstant[v.Op] != nil && y.Op == ir.Const && y.Imm < 32:
		l.emit(shiftsByConstant[v.Op], imm(uint8(y.Imm)), in(l.reg(x)), out(dst))
	case l.embedded[x] || l.embedded[y]:
		l.withBroadcast(v.Op, x, y, dst)
	case v.Type == ir.F32 && (v.Op == ir.Min || v.Op == ir.Max):
		l.extreme(v.Op, x, y, dst)
	default:
		for i, dst := range l.values[v] {
			if dst != nil {
				l.elementwise(v, l.pair(x)[i], l.pair(y)[i], dst)
			}
		}
	}
}

var broadcasting = map[ir.Op]mnemonic{
	ir.Add: x86.VADDPS_BCST, ir.Mul: x86.VMULPS_BCST, ir.Sub: x86.VSUBPS_BCST,
}

// embed picks the fetches that the one instruction that needs them can broadcast itself.
func (l *lowering) embed(body []*ir.Value) {
	ir.Walk(body, func(v *ir.Value) {
		if v.Wide != nil {
			l.embed(v.Wide.Body)
		}
		if v.Type != ir.F32 || broadcasting[v.Op] == nil {
			return
		}
		for i, a := range slices.Backward(v.Args) {
			if other := v.Args[1-i]; a.Op == ir.Fetch && l.users[a] == 1 && (i == 1 || v.Op != ir.Sub) && other.Op != ir.Phi && !l.embedded[other] {
				l.embedded[a] = true
			}
		}
	})
}

func (l *lowering) withBroadcast(o ir.Op, x, y *ir.Value, dst *vreg) {
	if l.embedded[x] {
		x, y = y, x
	}
	l.index(y.Args[0])
	l.emit(broadcasting[o], op(l.element(y)), in(l.reg(x)), out(dst))
}

func (l *lowering) elementwise(v *ir.Value, x, y, dst *vreg) {
	sqrt, round, sign := mnemonic(x86.VSQRTPS), l.isa.spelling().roundFloat, uint64(signBit<<32|signBit)
	if v.Type == ir.F64 {
		sqrt, round, sign = x86.VSQRTPD, l.isa.spelling().roundWide, signBit<<32
	}
	switch v.Op {
	case ir.Sqrt:
		l.emit(sqrt, inMem(x), out(dst))
	case ir.Round:
		const quietly = 8
		l.emit(round, imm(uint8(v.Imm)|quietly), inMem(x), out(dst))
	case ir.Neg:
		l.emit(x86.VXORPS, inMem(l.splatWide(sign)), in(x), out(dst))
	case ir.Abs:
		l.emit(x86.VANDPS, inMem(l.splatWide(^sign)), in(x), out(dst))
	default:
		l.emit(direct[v.Type][v.Op], inMem(y), in(x), out(dst)).commutes = commutes(v.Op)
	}
}

// The predicates of VCMPPS. The ordered ones are false for NaN, and their inverses true.
var predicates = map[ir.Op]uint8{ir.Eq: 0, ir.Lt: 1, ir.Le: 2}

func predicate(o ir.Op, invert bool) uint8 {
	if invert {
		return predicates[o] | 4
	}
	return predicates[o]
}

// compareFloats mirrors the comparison if that puts a constant where it can come from memory.
func (l *lowering) compareFloats(o ir.Op, invert bool, x, y *vreg, maskAndDst ...arg) {
	p := predicate(o, invert)
	if x.constant && o != ir.Eq {
		p, x, y = 15-p, y, x
	}
	l.emit(x86.VCMPPS, append([]arg{imm(p), inMem(y), in(x)}, maskAndDst...)...)
}

func isComparison(v *ir.Value) bool { return v.Op >= ir.Eq && v.Op <= ir.Below }

func (l *lowering) mask(v *ir.Value, dst *vreg) {
	if v.Op == ir.And && l.isa.target().Predicated {
		for _, i := range []int{1, 0} {
			if c := v.Args[i]; isComparison(c) && c.Args[0].Type == ir.F32 && l.users[c] == 1 && !c.Uniform {
				l.compareFloats(c.Op, false, l.reg(c.Args[0]), l.reg(c.Args[1]), in(l.reg(v.Args[1-i])), out(dst))
				return
			}
		}
	}
	invert := v.Op == ir.Not && isComparison(v.Args[0]) && l.users[v.Args[0]] == 1
	if invert {
		v = v.Args[0]
	}
	switch x, y := v.Args[0], v.Args[len(v.Args)-1]; {
	case x.Type == ir.F64:
		l.isa.compareWide(l, predicate(v.Op, invert), l.pair(x), l.pair(y), dst)
	case x.Type == ir.F32:
		l.compareFloats(v.Op, invert, l.reg(x), l.reg(y), out(dst))
	case isComparison(v):
		l.isa.compare(l, v.Op, invert, l.reg(x), l.reg(y), dst)
	case v.Op == ir.Not:
		l.isa.logic(l, ir.Xor, false, l.reg(x), l.reg(&ir.Value{Op: ir.Const, Type: ir.Bool, Imm: 1}), dst)
	case v.Op == ir.And && y.Op == ir.Not:
		l.isa.logic(l, ir.And, true, l.reg(y.Args[0]), l.reg(x), dst)
	case v.Op == ir.And && x.Op == ir.Not:
		l.isa.logic(l, ir.And, true, l.reg(x.Args[0]), l.reg(y), dst)
	default:
		l.isa.logic(l, v.Op, false, l.reg(x), l.reg(y), dst)
	}
}

// choose knows that VMINPS is "if x < y { x } else { y }", and VMAXPS likewise.
func (l *lowering) choose(v *ir.Value, dst *vreg) {
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case v.Type == ir.F32 && cond.Op == ir.Lt && cond.Args[0] == x && cond.Args[1] == y:
		l.emit(x86.VMINPS, inMem(l.reg(y)), in(l.reg(x)), out(dst))
	case v.Type == ir.F32 && cond.Op == ir.Lt && cond.Args[0] == y && cond.Args[1] == x:
		l.emit(x86.VMAXPS, inMem(l.reg(y)), in(l.reg(x)), out(dst))
	default:
		l.isa.choose(l, v, dst)
	}
}

// extreme is Go's min or max. The instructions return their second operand for a NaN or for two zeros.
func (l *lowering) extreme(o ir.Op, xv, yv *ir.Value, dst *vreg) {
	m, x, y := mnemonic(x86.VMINPS), l.reg(xv), l.reg(yv)
	if o == ir.Max {
		m = x86.VMAXPS
	}
	if c := float64(math.Float32frombits(uint32(yv.Imm))); yv.Op == ir.Const && !math.IsNaN(c) && !yv.Is(signBit) {
		if o == ir.Max && c == 0 {
			l.emit(x86.VADDPS, inMem(y), in(l.apply(m, y, x)), out(dst))
		} else {
			l.emit(m, inMem(x), in(y), out(dst))
		}
		return
	}
	// The two orders agree but for NaN, which their union keeps, and for zeros, where it is -0.
	one, other := l.apply(m, x, y), l.apply(m, y, x)
	if o == ir.Min {
		l.emit(x86.VORPS, inMem(one), in(other), out(dst))
		return
	}
	l.emit(x86.VSUBPS, inMem(l.apply(x86.VXORPS, one, other)), in(l.apply(x86.VORPS, one, other)), out(dst))
}

func (l *lowering) mulHi(x, y *ir.Value, dst *vreg) {
	odd := func(v *ir.Value) *vreg {
		if v.Op == ir.Const {
			return l.reg(v)
		}
		return l.shifted(x86.VPSRLQ, l.reg(v), 32)
	}
	mixed := l.temp()
	evens, odds := l.apply(x86.VPMULUDQ, l.reg(x), l.reg(y)), l.apply(x86.VPMULUDQ, odd(x), odd(y))
	l.emit(x86.VSHUFPS, imm(halves[1]), inMem(odds), in(evens), out(mixed))
	l.emit(x86.VPSHUFD, imm(0xd8), inMem(mixed), out(dst))
}

func (l *lowering) convert(v *ir.Value, dst *vreg) {
	x, names := v.Args[0], l.isa.spelling()
	switch {
	case v.Type == ir.F64:
		widen, dealt, upper := mnemonic(x86.VCVTPS2PD), l.temp(), l.temp()
		if x.Type == ir.I32 {
			widen = x86.VCVTDQ2PD
		}
		l.isa.deal(l, false, l.reg(x), dealt)
		l.emit(names.extractHalf, imm(1), in(dealt), out(upper).as(halfWidth))
		l.emit(widen, in(dealt).as(halfWidth), out(dst))
		l.emit(widen, in(upper).as(halfWidth), out(l.values[v][1]))
	case x.Type == ir.F64:
		narrow, lower, upper, dealt := names.narrowWide, l.temp(), l.temp(), l.temp()
		if v.Type == ir.I32 {
			narrow = names.truncateWide
		}
		l.emit(narrow, in(l.pair(x)[0]), out(lower).as(halfWidth))
		l.emit(narrow, in(l.pair(x)[1]), out(upper).as(halfWidth))
		l.emit(names.insertHalf, imm(1), in(upper).as(halfWidth), in(lower), out(dealt))
		l.isa.deal(l, true, dealt, dst)
	case v.Type == ir.F32:
		l.emit(x86.VCVTDQ2PS, inMem(l.reg(x)), out(dst))
	default:
		l.emit(x86.VCVTTPS2DQ, inMem(l.reg(x)), out(dst))
	}
}
