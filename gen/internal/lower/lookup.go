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

// gather lowers a Lookup whose index differs between lanes.
//
// It loads lane by lane. Gather instructions, where they exist, are several times slower than that on many CPUs, and read
// four bytes even of a narrower number. An inactive lane reads the table's first element in place of its own, or the pool
// if the table is empty. Where the lanes' numbers lie side by side, as they mostly do on a grid, one load serves.
func (l *lowering) gather(v *ir.Value, dst machine.Reg) {
	offsets := l.NewVector()
	l.Apply(machine.Operation{Op: op.Keep, Dst: offsets, Mask: l.reg(v.Args[1]), X: l.reg(v.Args[0])})
	scale, step := v.Mem.Size(), 1
	if !v.Mem.Bare {
		scale, step = step, scale
		offsets = l.Vector(op.MulI32, offsets, l.Vector(op.BroadcastI32, l.view(v, "Stride")))
	}
	if l.offsets == nil {
		l.offsets = new(l.Slot(l.ISA.VectorSize()).Int32())
	}
	if l.Do(op.Store, *l.offsets, offsets); l.running != nil {
		l.running.Gathers++
	}
	l.Do(op.Set, l.first, l.view(v, "Base"))
	l.Do(op.Address, l.second, l.Splat(0).Home())
	l.SetIf(l.Compare(l.view(v, "Len"), op.Equal, machine.Imm(0)), l.first, l.second)
	lane := number(v, l.first).Indexed(l.second, scale)
	if v.Mem.Size() > machine.LaneSize {
		l.Do(op.LoadLanes, dst, lane, *l.offsets)
		return
	}

	first := l.NewVector()
	l.Do(op.BroadcastI32, first, offsets.Quad())
	run := l.Vector(op.AddI32, first, l.Constant(func(i int) uint32 { return uint32(i * step) }))
	scattered := l.Differ(offsets, run)
	apart, done := l.NewLabel("apart"), l.NewLabel("gathered")
	l.Branch(scattered, apart)
	l.Do(op.Set, l.second, *l.offsets)
	l.Do(op.Load, dst, lane)
	l.Jump(done)
	l.mark(apart)
	l.Do(op.LoadLanes, dst, lane, *l.offsets)
	l.mark(done)
}
