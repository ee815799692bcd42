package main

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// target is an avo context for one instruction set. Vectors have 32-bit lanes. A mask is an opmask register on AVX-512,
// and a vector of all-ones lanes on AVX2. Methods that return a register return a new one.
type target struct {
	*build.Context
	wide  bool // AVX-512
	lanes int
	data  map[string]operand.Mem // The file's read-only tables, by name.
}

// The predicates of VCMPPS. All but unordered are false on NaN.
const (
	equal     operand.U8 = 0x00
	less      operand.U8 = 0x11
	lessEqual operand.U8 = 0x12
	unordered operand.U8 = 0x03
)

func newTarget(ctx *build.Context, wide bool, data map[string]operand.Mem) *target {
	if wide {
		return &target{ctx, true, 16, data}
	}
	return &target{ctx, false, 8, data}
}

// routine starts the function nameAVX2 or nameAVX512. Its signature may use only predeclared types.
func (t *target) routine(name, signature string) {
	t.Function(name + map[bool]string{false: "AVX2", true: "AVX512"}[t.wide])
	t.Attributes(attr.NOSPLIT)
	t.Pragma("noescape")
	t.SignatureExpr(signature)
}

// ret returns to Go, whose SSE code is slow while the upper halves are in use.
func (t *target) ret() {
	t.VZEROUPPER()
	t.RET()
}

// arg loads a 64-bit integer or pointer parameter.
func (t *target) arg(name string) reg.GPVirtual {
	r := t.GP64()
	t.Load(t.Param(name), r)
	return r
}

// base loads the address of a slice parameter's first element.
func (t *target) base(name string) reg.GPVirtual {
	r := t.GP64()
	t.Load(t.Param(name).Base(), r)
	return r
}

// length loads a slice parameter's length.
func (t *target) length(name string) reg.GPVirtual {
	r := t.GP64()
	t.Load(t.Param(name).Len(), r)
	return r
}

// argAddr returns where a scalar parameter lies.
func (t *target) argAddr(name string) operand.Mem {
	b, err := t.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

// element addresses base[index], of 32-bit elements.
func element(base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 4}
}

// jump returns the operand that refers to a label.
func jump(label string) operand.LabelRef { return operand.LabelRef(label) }

func (t *target) vec() reg.VecVirtual {
	if t.wide {
		return t.ZMM()
	}
	return t.YMM()
}

// op applies a three-operand instruction as Intel writes it: op(t.VSUBPS, a, b) is a - b. Only b may be in memory.
func (t *target) op(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := t.vec()
	instruction(b, a, v)
	return v
}

func (t *target) load(from operand.Op) reg.VecVirtual {
	v := t.vec()
	t.VMOVUPS(from, v)
	return v
}

func (t *target) zero() reg.VecVirtual {
	v := t.vec()
	t.VXORPS(v, v, v)
	return v
}

// broadcast fills a vector with 32 bits from memory, or from a general register.
func (t *target) broadcast(from operand.Op) reg.VecVirtual {
	v := t.vec()
	switch r, general := from.(reg.GP); {
	case !general:
		t.VBROADCASTSS(from, v)
	case t.wide:
		t.VPBROADCASTD(r.As32(), v)
	default:
		t.VMOVD(r.As32(), v.AsX())
		t.VPBROADCASTD(v.AsX(), v)
	}
	return v
}

// table returns read-only data, which a file holds once.
func (t *target) table(name string, words ...uint32) operand.Mem {
	if _, ok := t.data[name]; !ok {
		t.data[name] = t.StaticGlobal(name)
		t.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i+1 < len(words); i += 2 {
			t.AppendDatum(operand.U64(uint64(words[i+1])<<32 | uint64(words[i])))
		}
		if len(words)%2 == 1 {
			t.AppendDatum(operand.U32(words[len(words)-1]))
		}
	}
	return t.data[name]
}

// splat fills a vector with a bit pattern.
func (t *target) splat(pattern uint32) reg.VecVirtual {
	return t.broadcast(t.table(fmt.Sprintf("x%08x", pattern), pattern))
}

func (t *target) splatFloat(f float32) reg.VecVirtual { return t.splat(math.Float32bits(f)) }

// laneNumbers addresses the vector 0, 1, 2, ...
func (t *target) laneNumbers() operand.Mem {
	return t.table("laneNumbers", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
}

func (t *target) mask() reg.Register {
	if t.wide {
		return t.K()
	}
	return t.YMM()
}

// compare returns the mask of the float32 lanes where a and b satisfy the predicate.
func (t *target) compare(a operand.Op, predicate operand.U8, b operand.Op) reg.Register {
	m := t.mask()
	t.VCMPPS(predicate, b, a, m)
	return m
}

// greater returns the mask of the int32 lanes where a > b.
func (t *target) greater(a, b operand.Op) reg.Register {
	m := t.mask()
	t.VPCMPGTD(b, a, m)
	return m
}

// both returns the mask of the lanes in a and in b.
func (t *target) both(a, b reg.Register) reg.Register {
	if !t.wide {
		return t.op(t.VANDPS, a, b)
	}
	m := t.K()
	t.KANDW(a, b, m)
	return m
}

// blend returns yes in the mask's lanes, and no in the others. Only yes may be in memory.
func (t *target) blend(mask reg.Register, yes, no operand.Op) reg.VecVirtual {
	v := t.vec()
	if t.wide {
		t.VBLENDMPS(yes, no, mask, v)
	} else {
		t.VBLENDVPS(mask, yes, no, v)
	}
	return v
}

// maskBits returns a bit for each lane of the mask.
func (t *target) maskBits(mask reg.Register) reg.GPVirtual {
	r := t.GP64()
	if t.wide {
		t.KMOVW(mask, r.As32())
	} else {
		t.VMOVMSKPS(mask, r.As32())
	}
	return r
}

// packer moves a mask's lanes to the front of vectors.
type packer struct {
	t     *target
	by    reg.Register  // The mask on AVX-512, a permutation on AVX2.
	count reg.GPVirtual // The number of lanes kept.
}

func (t *target) packer(mask reg.Register) packer { return t.packerOfBits(mask, t.maskBits(mask)) }

// packerOfBits takes a mask both ways. AVX2 uses only the bits.
func (t *target) packerOfBits(mask reg.Register, set reg.GPVirtual) packer {
	p := packer{t, mask, set}
	if !t.wide {
		table := t.GP64()
		p.by = t.YMM()
		t.LEAQ(t.table("packings", packings()...), table)
		t.VPMOVZXBD(operand.Mem{Base: table, Index: p.count, Scale: 8}, p.by)
	}
	t.POPCNTL(p.count.As32(), p.count.As32())
	return p
}

// store writes a whole vector that starts with the kept lanes of v. Compressing straight to memory is microcoded on Zen 4.
func (p packer) store(v reg.VecVirtual, to operand.Mem) {
	var packed reg.VecVirtual
	if p.t.wide {
		// Merging into a copy avoids the false dependency that the zeroing form has on Zen 4 and 5.
		packed = p.t.load(v)
		p.t.VCOMPRESSPS(v, p.by, packed)
	} else {
		packed = p.t.op(p.t.VPERMPS, p.by, v)
	}
	p.t.VMOVUPS(packed, to)
}

// packings lists, for each 8-bit mask, the numbers of its set bits as 8 bytes.
func packings() []uint32 {
	var words []uint32
	for mask := range uint(256) {
		var row uint64
		for at := 0; mask != 0; at, mask = at+8, mask&(mask-1) {
			row |= uint64(bits.TrailingZeros(mask)) << at
		}
		words = append(words, uint32(row), uint32(row>>32))
	}
	return words
}
