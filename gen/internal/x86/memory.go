package x86

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

func (l *lowering) frame(field string) operand.Mem {
	return at(frameReg, l.file.offset("Frame", field))
}

func (l *lowering) param(name string) operand.Mem {
	// The layout named both the parameter and the signature, so it resolves.
	basic, _ := l.signature.Params().Lookup(name).Resolve()
	return basic.Addr
}

// view returns a field of the shoalimpl.View of a load or store. A column function has Base and Len as parameters.
func (l *lowering) view(v *ir.Value, field string) operand.Mem {
	if l.column {
		return l.param(l.layout.Base(v) + map[string]string{"Len": "n"}[field])
	}
	return at(viewsReg, l.layout.View(v)*l.file.size("View")+l.file.offset("View", field))
}

// base returns a register with a view's address.
func (l *lowering) base(v *ir.Value) reg.Register { return l.address(l.view(v, "Base"), movq, reg.RAX) }

// address loads from memory into a register that the inner loop keeps, or else into spare.
func (l *lowering) address(from operand.Mem, load mnemonic, spare reg.Register) reg.Register {
	if loop := l.inner; loop != nil {
		if loop.bases[from.Asm()] == nil && len(loop.free) > 0 && !l.context.guarded {
			loop.bases[from.Asm()], loop.free = loop.free[0], loop.free[1:]
			l.onEntry(func() { l.scalar(load, from, loop.bases[from.Asm()]) })
		}
		if r := loop.bases[from.Asm()]; r != nil {
			return r
		}
	}
	l.scalar(load, from, spare)
	return spare
}

// row returns the address of the tile that a load or store names.
func (l *lowering) row(v *ir.Value) operand.Mem {
	size := v.Mem.Size()
	return at(l.base(v), int(v.Args[0].Imm)*l.isa.Lanes()*size).Idx(rowReg, uint8(size))
}

func halfOffset(v *ir.Value) int {
	if v.Mem.High {
		return 4
	}
	return 0
}

func (l *lowering) memory(v *ir.Value) {
	switch v.Op {
	case ir.Word:
		var word operand.Mem
		if n := l.layout.Word(v); l.column {
			word = l.param(fmt.Sprint("w", n))
		} else {
			l.scalar(movq, l.frame("Words"), reg.RAX)
			word = at(reg.RAX, 4*n)
		}
		l.emit(x86.VBROADCASTSS, op(word), out(l.define(v)))
	case ir.Counter, ir.Hit:
		// Mostly they only index, and need no vector.
		if l.users[v] > 0 {
			l.index(v)
			l.broadcast(indexReg.As32(), l.define(v))
		}
	case ir.Lanes:
		size := l.temp()
		l.tileSize()
		l.broadcast(reg.EAX, size)
		l.isa.compare(l, ir.Lt, false, l.iota(), size, l.define(v))
	case ir.RowIndex:
		first := l.temp()
		l.broadcast(rowReg.As32(), first)
		rows := l.vector(func(i int) uint32 { return uint32(int(v.Args[0].Imm)*l.isa.Lanes() + i) })
		l.emit(x86.VPADDD, inMem(rows), in(first), out(l.define(v)))
	case ir.LoadRow:
		l.loadRow(v, l.define(v))
	case ir.StoreRow:
		l.storeRow(v)
	case ir.Fetch:
		if !l.embedded[v] {
			l.index(v.Args[0])
			l.loadUniform(v, l.element(v), l.define(v))
		}
	default:
		if len(v.Args) == 1 {
			l.lookup(v, l.define(v))
		} else {
			l.gather(v, l.define(v))
		}
	}
}

// index puts a Counter or a Hit in indexReg.
func (l *lowering) index(v *ir.Value) {
	if l.inHand == v {
		return
	}
	l.inHand = v
	position := v
	if v.Op == ir.Hit {
		position = v.Args[0]
	}
	counter, inRegister := l.counters[position.Region].(reg.Register)
	if !inRegister {
		l.scalar(movq, l.counters[position.Region], indexReg)
		counter = indexReg
	}
	if v.Op == ir.Hit {
		l.scalar(movl, at(counter, 4*int(position.Imm)), indexReg.As32())
	} else {
		l.scalar(leaq, at(counter, int(position.Imm)), indexReg)
	}
}

// element returns the address of a table's number in the element at indexReg.
func (l *lowering) element(v *ir.Value) operand.Mem {
	if v.Mem.Bare {
		return at(l.base(v), halfOffset(v)).Idx(indexReg, uint8(v.Mem.Size()))
	}
	l.scalar(movq, l.view(v, "Stride"), reg.RDX)
	l.scalar(x86.IMULQ, indexReg, reg.RDX)
	return at(l.base(v), halfOffset(v)).Idx(reg.RDX, 1)
}

func (l *lowering) loadUniform(v *ir.Value, from operand.Mem, dst *vreg) {
	if v.Mem.Size() >= 4 {
		l.emit(x86.VBROADCASTSS, op(from), out(dst))
		return
	}
	extend := map[[2]bool]mnemonic{
		{false, false}: binary(x86.MOVBLZX), {false, true}: binary(x86.MOVBLSX),
		{true, false}: binary(x86.MOVWLZX), {true, true}: binary(x86.MOVWLSX),
	}
	l.scalar(extend[[2]bool{v.Mem.Size() == 2, v.Mem.Signed()}], from, reg.EAX)
	l.broadcast(reg.EAX, dst)
}

// lookup lowers a Lookup with a uniform index. No lane need be active, so that may be garbage; it then reads the pool.
func (l *lowering) lookup(v *ir.Value, dst *vreg) {
	l.lane0(v.Args[0], indexReg.As32())
	l.inHand = nil
	l.scalar(leaq, l.element(v), reg.RAX)
	l.scalar(leaq, *l.splat(0).home, reg.RDX)
	l.scalar(cmpq, indexReg, l.view(v, "Len"))
	l.scalar(binary(x86.CMOVQCC), reg.RDX, reg.RAX)
	l.loadUniform(v, at(reg.RAX, 0), dst)
}

func (l *lowering) loadRow(v *ir.Value, dst *vreg) {
	from := l.row(v)
	if v.Mem.Size() < 8 {
		l.loadRun(v, from, dst)
		return
	}
	first, mixed := l.temp(), l.temp()
	l.emit(x86.VMOVUPS, op(from), out(first))
	l.emit(x86.VSHUFPS, imm(halves[halfOffset(v)/4]), op(from.Offset(4*l.isa.Lanes())), in(first), out(mixed))
	l.isa.deal(l, false, mixed, dst)
}

func (l *lowering) storeRow(v *ir.Value) {
	switch size, x := v.Mem.Size(), l.reg(v.Args[1]); size {
	case 8:
		lo, hi := l.temp(), l.temp()
		l.isa.deal(l, true, x, lo)
		l.isa.deal(l, true, l.reg(v.Args[2]), hi)
		to := l.row(v)
		l.emit(x86.VMOVUPS, in(l.apply(x86.VUNPCKLPS, lo, hi)), op(to))
		l.emit(x86.VMOVUPS, in(l.apply(x86.VUNPCKHPS, lo, hi)), op(to.Offset(4*l.isa.Lanes())))
	case 4:
		l.emit(x86.VMOVUPS, in(x), op(l.row(v)))
	default:
		l.isa.storeNarrow(l, x, size, l.row(v))
	}
}
