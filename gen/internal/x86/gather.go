package x86

import (
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// gather lowers a Lookup whose index differs between lanes.
//
// It loads lane by lane. The gather instructions are several times slower than that on AMD's CPUs and on many of Intel's,
// and read four bytes even of a narrower number. An inactive lane reads the table's first element in place of its own.
// Where the lanes' numbers lie side by side, as they mostly do on a grid, one load serves.
func (l *lowering) gather(v *ir.Value, dst *vreg) {
	size, offsets := v.Mem.Size(), l.temp()
	l.isa.keep(l, l.reg(v.Args[1]), l.reg(v.Args[0]), offsets)
	if !v.Mem.Bare {
		stride := l.temp()
		l.emit(x86.VPBROADCASTD, op(l.view(v, "Stride")), out(stride))
		offsets = l.apply(x86.VPMULLD, offsets, stride)
	}
	scale, step := uint8(1), size
	if v.Mem.Bare {
		scale, step = uint8(size), 1
	}
	if l.offsets == nil {
		l.offsets = l.slot(4 * l.isa.Lanes())
	}
	l.emit(x86.VMOVUPS, in(offsets), op(*l.offsets)).gathers = true
	l.scalar(movq, l.view(v, "Base"), reg.RAX)
	l.scalar(leaq, *l.splat(0).home, reg.RDX)
	l.scalar(cmpq, l.view(v, "Len"), operand.U8(0))
	l.scalar(binary(x86.CMOVQEQ), reg.RDX, reg.RAX)
	lane := func(i int) operand.Mem {
		l.scalar(movl, l.offsets.Offset(4*i), reg.EDX)
		return at(reg.RAX, halfOffset(v)).Idx(reg.RDX, scale)
	}
	if size == 8 {
		l.loadLanes(v, lane, dst)
		return
	}

	first := l.temp()
	l.emit(x86.VPBROADCASTD, in(offsets).as(low128), out(first))
	run := l.apply(x86.VPADDD, first, l.vector(func(i int) uint32 { return uint32(i * step) }))
	l.isa.same(l, offsets, run)
	apart, done := l.newLabel("apart"), l.newLabel("gathered")
	l.branchTo(jnz, apart)
	l.loadRun(v, lane(0), dst)
	l.jumpTo(done)
	l.mark(apart)
	l.loadLanes(v, lane, dst)
	l.mark(done)
}

// loadLanes loads each lane from its own address.
func (l *lowering) loadLanes(v *ir.Value, lane func(int) operand.Mem, dst *vreg) {
	size := min(v.Mem.Size(), 4)
	insert := quaternary([...]func(a, b, c, d operand.Op) (*avo.Instruction, error){1: x86.VPINSRB, 2: x86.VPINSRW, 4: x86.VPINSRD}[size])
	perPart, all := 16/size, (*vreg)(nil)
	for first := 0; first < l.isa.Lanes(); first += perPart {
		part := l.temp()
		if size == 4 {
			l.emit(vmovd, op(lane(first)), out(part).as(low128))
		} else {
			l.add(split, nil, in(l.splat(0)), out(part))
		}
		for i := first + size/4; i < min(first+perPart, l.isa.Lanes()); i++ {
			l.emit(insert, imm(uint8(i-first)), op(lane(i)), in(part).as(low128), out(part).as(low128))
		}
		if all == nil {
			all = part
		} else {
			l.emit(l.isa.spelling().insertQuad, imm(uint8(first/perPart)), in(part).as(low128), in(all), out(all))
		}
	}
	if size == 4 {
		l.add(move, nil, in(all), out(dst))
	} else {
		l.emit(extension(v.Mem), in(all).as([...]width{1: low128, 2: halfWidth}[size]), out(dst))
	}
}

// loadRun loads consecutive numbers of at most 32 bits.
func (l *lowering) loadRun(v *ir.Value, from operand.Mem, dst *vreg) {
	if v.Mem.Size() == 4 {
		l.emit(x86.VMOVUPS, op(from), out(dst))
	} else {
		l.emit(extension(v.Mem), op(from), out(dst))
	}
}

// extension returns the instruction that widens narrow numbers to lanes.
func extension(mem ir.Mem) mnemonic {
	if mem.Signed() {
		return []mnemonic{x86.VPMOVSXBD, x86.VPMOVSXWD}[mem.Size()-1]
	}
	return []mnemonic{x86.VPMOVZXBD, x86.VPMOVZXWD}[mem.Size()-1]
}
