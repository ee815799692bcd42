package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// lookup lowers a Lookup with a uniform index. No lane need be active, so that may be garbage; it then reads the pool.
func (l *lowering) lookup(v *ir.Value, dst machine.Reg) {
	l.toInteger(l.index, v.Args[0])
	l.inHand = nil
	l.Do(op.Address, l.first, l.element(v))
	l.Do(op.Address, l.second, l.Splat(0).Home())
	l.SetIf(l.Compare(l.index, op.AboveEqual, l.view(v, "Len")), l.first, l.second)
	l.loadUniform(dst, typed(v, machine.At(l.first, 0)))
}

// table is what a kernel keeps of a table that it looks up at an index that differs between lanes.
type table struct {
	last   machine.Mem // The greatest index that can be read.
	copied machine.Mem // The table's numbers, a lane each, if it is small.
}

// smallVectors returns how many vectors a table may fill and still be quicker to permute than to load lane by lane.
func (l *lowering) smallVectors() int { return l.ISA.Lanes / 4 }

// prepareTables fills in what the kernel keeps of its tables. A rule does that once for a block, however often it pauses.
func (l *lowering) prepareTables(kernel *ir.Func) {
	ir.Walk(kernel.Body, func(v *ir.Value) {
		if v.Op != ir.Lookup || len(v.Args) == 1 || l.tables[v.Mem] != nil {
			return
		}
		size, large := l.ISA.VectorSize(), l.NewLabel("large")
		t := &table{last: l.Slot(machine.IntegerSize), copied: l.Buffer(l.smallVectors() * size)}
		l.tables[v.Mem] = t
		l.Do(op.Clear, l.second)
		l.Do(op.Set, l.first, l.view(v, "Len"))
		l.Tested(op.Sub, l.first, machine.Imm(1))
		l.SetIf(op.Negative, l.first, l.second)
		l.Do(op.Set, t.last, l.first)
		l.JumpIf(t.last, op.AboveEqual, machine.Imm(l.smallVectors()*l.ISA.Lanes), large)
		for n := range l.smallVectors() {
			numbers := l.NewVector()
			l.Do(op.LoadLanes, numbers, l.aim(v, l.Constant(func(i int) uint32 { return uint32(n*l.ISA.Lanes + i) })).lane, *l.offsets)
			l.Do(op.Store, t.copied.Offset(n*size), numbers)
			l.JumpIf(t.last, op.Less, machine.Imm((n+1)*l.ISA.Lanes), large)
		}
		l.mark(large)
	})
}

// aimed is a gather that is ready to load.
type aimed struct {
	lane    machine.Mem // The number at the offset in the register second.
	offsets machine.Reg
	step    int // The difference between the offsets of numbers that lie side by side.
}

// aim puts the offsets of some indexes in scratch memory. An index past the table reads its last element, or the pool if
// the table is empty, so safety rests on nothing that the passes have concluded.
func (l *lowering) aim(v *ir.Value, indexes machine.Reg) aimed {
	offsets := l.Vector(op.MinU32, l.Vector(op.BroadcastI32, l.tables[v.Mem].last.Int32()), indexes)
	scale, step := v.Mem.Size(), 1
	if !v.Mem.Bare {
		scale, step = step, scale
		offsets = l.Vector(op.MulI32, offsets, l.Vector(op.BroadcastI32, l.view(v, "Stride")))
	}
	if l.offsets == nil {
		l.offsets = new(l.Slot(l.ISA.VectorSize()).Int32())
	}
	l.Do(op.Store, *l.offsets, offsets)
	l.Do(op.Set, l.first, l.view(v, "Base"))
	l.Do(op.Address, l.second, l.Splat(0).Home())
	l.SetIf(l.Compare(l.view(v, "Len"), op.Equal, machine.Imm(0)), l.first, l.second)
	return aimed{number(v, l.first).Indexed(l.second, scale), offsets, step}
}

// gather lowers a Lookup whose index differs between lanes.
//
// A small table is permuted. Of a large one, a single load serves where the lanes' numbers lie side by side, as they
// mostly do on a grid. Otherwise it loads lane by lane: gather instructions are several times slower than that on many
// CPUs, and read four bytes even of a narrower number. An inactive lane reads the table's first element.
func (l *lowering) gather(v *ir.Value, dst machine.Reg) {
	indexes, large, done := l.reg(v.Args[0]), l.NewLabel("large"), l.NewLabel("gathered")
	if l.running != nil {
		l.running.Gathers++
	}
	l.JumpIf(l.tables[v.Mem].last, op.AboveEqual, machine.Imm(l.smallVectors()*l.ISA.Lanes), large)
	l.permute(l.tables[v.Mem], indexes, dst, done)
	l.mark(large)
	if !v.Args[1].Is(1) {
		kept := l.NewVector()
		l.Apply(machine.Operation{Op: op.Keep, Dst: kept, Mask: l.reg(v.Args[1]), X: indexes})
		indexes = kept
	}
	a := l.aim(v, indexes)
	if v.Mem.Size() <= machine.LaneSize {
		first, apart := l.NewVector(), l.NewLabel("apart")
		l.Do(op.BroadcastI32, first, a.offsets.Quad())
		l.Branch(l.Differ(a.offsets, l.Vector(op.AddI32, first, l.Constant(func(i int) uint32 { return uint32(i * a.step) }))), apart)
		l.Do(op.Set, l.second, *l.offsets)
		l.Do(op.Load, dst, a.lane)
		l.Jump(done)
		l.mark(apart)
	}
	l.Do(op.LoadLanes, dst, a.lane, *l.offsets)
	l.mark(done)
}

// permute looks indexes up in a small table, a vector of it at a time, and goes to done.
func (l *lowering) permute(t *table, indexes, dst machine.Reg, done machine.Label) {
	context := l.Context
	l.Context.Guarded = true // Its constants are not worth a register each.
	l.Do(op.Permute, dst, t.copied, indexes)
	for n := 1; n < l.smallVectors(); n++ {
		l.JumpIf(t.last, op.Less, machine.Imm(n*l.ISA.Lanes), done)
		further := l.CompareLanes(op.CompareI32, l.Splat(uint32(n*l.ISA.Lanes-1)), op.Less, indexes)
		l.Move(dst, l.Select(further, l.Vector(op.Permute, t.copied.Offset(n*l.ISA.VectorSize()), indexes), dst))
	}
	l.Jump(done)
	l.Context = context
}
