package lower

import (
	"fmt"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// failed is where a kernel goes when a lane would panic.
const failed machine.Label = "failed"

func resume(n int) machine.Label { return machine.Label(fmt.Sprint("resume", n)) }

// frameField returns a field of a rule's shoalimpl.Frame.
func (l *lowering) frameField(name string) machine.Mem {
	return l.file.field(l.frame, "Frame", 0, name)
}

// prologue is written last, when the size of the scratch memory and the points of resuming are known.
func (l *lowering) prologue() {
	if l.column {
		if size := l.ScratchSize(); size > 0 {
			l.Do(op.Address, l.scratch, l.Frame(size+machine.CacheLine).Offset(machine.CacheLine-1))
			l.Do(op.And, l.scratch, machine.Imm(-machine.CacheLine))
		}
		if l.budget != nil {
			l.Do(op.Set, *l.budget, machine.Imm(l.file.Value("Budget")))
		}
		return
	}
	l.Do(op.Set, l.frame, l.Param("f"))
	l.Do(op.Set, l.views, l.frameField("Views"))
	l.Do(op.Set, l.scratch, l.frameField("Scratch"))
	l.Do(op.Set, l.row, l.frameField("Row"))
	l.Do(op.Set, l.first, l.frameField("Resume"))
	for n := 1; n <= l.resumes; n++ {
		l.JumpIf(l.first, op.Equal, machine.Imm(n), resume(n))
	}
}

func (l *lowering) epilogue() {
	if l.column {
		l.Mark(failed)
		l.leave(l.row)
		return
	}
	l.leave(machine.Imm(l.file.Value("Done")))
	if l.fails {
		l.Mark(failed)
		l.leaveTile(l.file.Value("Failed"))
	}
}

func (l *lowering) leave(result machine.Operand) {
	l.Do(op.Set, l.Result(0), result)
	l.Return()
}

// leaveTile returns from a rule that has not finished its block, and says how far it came.
func (l *lowering) leaveTile(status int) {
	l.Do(op.Set, l.frameField("Row"), l.row)
	l.leave(machine.Imm(status))
}

// yield returns to Go, and carries on here at the next call.
func (l *lowering) yield(status int) {
	l.resumes++
	l.Do(op.Set, l.frameField("Resume"), machine.Imm(l.resumes))
	l.leaveTile(status)
	l.Mark(resume(l.resumes))
}

// ask yields for a site's next batch. That is so frequent that what outlives it is better kept in memory than saved.
func (l *lowering) ask(site int) {
	l.Defer(machine.Clobbers, func([]machine.Reg) { l.yield(site) })
	l.forget()
}

// spend takes a loop's round from the budget, and pauses if that is gone. A column function gives up on the tile instead.
func (l *lowering) spend(loop *ir.Value) {
	l.Tested(op.Sub, l.budgetLeft(), machine.Imm(1+ir.DeepCost(loop.Body)))
	if l.column {
		l.Branch(op.Negative, failed)
	} else {
		l.Defer(machine.Keeps, l.pause)
	}
}

func (l *lowering) budgetLeft() machine.Mem {
	if !l.column {
		return l.frameField("Budget")
	}
	if l.budget == nil {
		l.budget = new(l.Slot(machine.IntegerSize))
	}
	return *l.budget
}

// pause yields if the budget has just become negative. That is rare, so registers are saved out of line.
func (l *lowering) pause(live []machine.Reg) {
	away, back := l.NewLabel("pause"), l.NewLabel("paused")
	l.Branch(op.Negative, away)
	l.Mark(back)
	l.pauses = append(l.pauses, func() {
		l.Mark(away)
		var slots []machine.Mem
		for i, r := range live {
			slots = append(slots, l.Slot(l.ISA.VectorSize()))
			l.Save(slots[i], r)
		}
		l.yield(l.file.Value("Paused"))
		for i, r := range live {
			l.Restore(r, slots[i])
		}
		l.Jump(back)
	})
}
