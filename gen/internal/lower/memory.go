package lower

import (
	"fmt"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

func (l *lowering) memory(v *ir.Value) {
	switch v.Op {
	case ir.Word:
		l.Do(op.Broadcast, l.define(v), l.word(l.layout.Word(v)))
	case ir.Counter, ir.Hit:
		// Mostly they only index, and need no vector.
		if l.users[v] > 0 {
			l.takeIndex(v)
			l.broadcast(l.define(v), l.index)
		}
	case ir.Lanes:
		size := l.NewVector()
		l.broadcast(size, l.tileSize())
		l.less(l.LaneNumbers(), size, l.define(v))
	case ir.RowIndex:
		first := l.NewVector()
		l.broadcast(first, l.row)
		rows := l.Constant(func(i int) uint32 { return uint32(int(v.Args[0].Imm)*l.ISA.Lanes + i) })
		l.Do(op.AddI32, l.define(v), first, rows)
	case ir.LoadRow, ir.LoadAhead:
		l.loadRow(v, l.define(v))
	case ir.StoreRow:
		l.storeRow(v)
	case ir.Fetch:
		if !l.repeated[v] {
			l.takeIndex(v.Args[0])
			l.loadUniform(l.define(v), l.element(v))
		}
	default:
		if len(v.Args) == 1 {
			l.lookup(v, l.define(v))
		} else {
			l.gather(v, l.define(v))
		}
	}
}

// word returns where the shared value of that number lies.
func (l *lowering) word(n int) machine.Mem {
	if l.column {
		return l.Param(fmt.Sprint("w", n))
	}
	l.Do(op.Set, l.first, l.frameField("Words"))
	return machine.At(l.first, machine.LaneSize*n)
}

// view returns a field of the shoalimpl.View of a load or store. A column function has Base and Len as parameters.
func (l *lowering) view(v *ir.Value, field string) machine.Mem {
	if l.column {
		return l.Param(l.layout.Base(v) + map[string]string{"Len": "n"}[field])
	}
	return l.file.field(l.views, "View", l.layout.View(v), field)
}

// base returns a register with a view's address.
func (l *lowering) base(v *ir.Value) machine.Reg {
	if v.Op == ir.LoadAhead {
		return l.Invariant(op.Set, l.aheads[ahead{v.Mem.Path, v.Args[1]}], l.first)
	}
	return l.Invariant(op.Set, l.view(v, "Base"), l.first)
}

// number returns the number that a load names, in the element at an address. Of a 64-bit one, that is a half.
func number(v *ir.Value, element machine.Reg) machine.Mem {
	m := typed(v, machine.At(element, 0))
	if v.Mem.High {
		return m.Offset(machine.LaneSize)
	}
	return m
}

// typed says what a load or store finds at a place.
func typed(v *ir.Value, m machine.Mem) machine.Mem {
	m.Size, m.Signed = min(v.Mem.Size(), machine.LaneSize), v.Mem.Signed()
	return m
}

// takeIndex puts a Counter or a Hit in the register index.
func (l *lowering) takeIndex(v *ir.Value) {
	if l.inHand == v {
		return
	}
	l.inHand = v
	position := v
	if v.Op == ir.Hit {
		position = v.Args[0]
	}
	counter := l.inRegister(l.counters[position.Region], l.index)
	if v.Op == ir.Hit {
		l.Do(op.Set, l.index, machine.At(counter, hitSize*int(position.Imm)).Int32())
	} else {
		l.Do(op.Address, l.index, machine.At(counter, int(position.Imm)))
	}
}

// element returns a table's number in the element at the register index.
func (l *lowering) element(v *ir.Value) machine.Mem {
	if v.Mem.Bare {
		return number(v, l.base(v)).Indexed(l.index, v.Mem.Size())
	}
	l.Do(op.Set, l.second, l.view(v, "Stride"))
	l.Do(op.Mul, l.second, l.index)
	return number(v, l.base(v)).Indexed(l.second, 1)
}

func (l *lowering) loadUniform(dst machine.Reg, from machine.Mem) {
	if from.Narrow() {
		l.Do(op.Set, l.first, from)
		l.broadcast(dst, l.first)
	} else {
		l.Do(op.Broadcast, dst, from)
	}
}

// tile returns the first number of the tile that a load or store of rows names.
func (l *lowering) tile(v *ir.Value) machine.Mem {
	size := v.Mem.Size()
	return typed(v, machine.At(l.base(v), int(v.Args[0].Imm)*l.ISA.Lanes*size).Indexed(l.row, size))
}

func (l *lowering) loadRow(v *ir.Value, dst machine.Reg) {
	from := l.tile(v)
	if v.Mem.Size() <= machine.LaneSize {
		l.Do(op.Load, dst, from)
		return
	}
	l.Do(op.SplitPairs, dst, l.Vector(half(v.Mem.High), l.Vector(op.Load, from), from.Offset(l.ISA.VectorSize())))
}

func (l *lowering) storeRow(v *ir.Value) {
	if whole := joined(v.Args[1], v.Args[len(v.Args)-1]); whole != nil {
		l.Do(op.StoreF64, l.tile(v), l.pair(whole))
		return
	}
	x := l.reg(v.Args[1])
	if v.Mem.Size() <= machine.LaneSize {
		l.Do(op.Store, l.tile(v), x)
		return
	}
	lo, hi := l.NewVector(), l.NewVector()
	l.Do(op.MergePairs, lo, x)
	l.Do(op.MergePairs, hi, l.reg(v.Args[2]))
	to := l.tile(v)
	l.Do(op.Store, to, l.Vector(op.ZipLow, lo, hi))
	l.Do(op.Store, to.Offset(l.ISA.VectorSize()), l.Vector(op.ZipHigh, lo, hi))
}
