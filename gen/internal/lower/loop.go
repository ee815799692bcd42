package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

func (l *lowering) loop(v *ir.Value) {
	context, running := l.Context, l.running
	var carried []machine.Reg
	for _, phi := range v.Phis {
		start := l.pair(phi.Args[0])
		l.define(phi)
		for half, r := range distinct(l.values[phi]) {
			r.Carry()
			l.Split(r, start[half])
			carried = append(carried, r)
		}
	}
	var end machine.Mem
	if v.Imm == ir.Rows {
		end = l.rowsEnd(v)
	}
	emit := func() {
		l.Context.Guarded = false
		switch v.Imm {
		case ir.While:
			l.whileLoop(v)
		case ir.Tiles:
			l.tileLoop(v)
		default:
			l.countedLoop(v, end)
		}
	}
	if ir.Contains(v.Body, ir.Loop) {
		emit()
	} else {
		l.preparePicks(v)
		l.InnerLoop(carried, l.freeIn(v), emit)
	}
	l.Context, l.running = context, running
}

// round emits one pass through a loop, or through its unrolled body, up to the test at its end.
func (l *lowering) round(v *ir.Value, wide *ir.Unrolled, frequency float64) (head machine.Label) {
	head, l.running = l.NewLabel("loop"), &LoopStats{Loop: v}
	l.Context.Frequency, l.Context.Tally = frequency, &l.running.Tally
	// What an unrolled loop leaves over is not worth aligning or describing.
	if wide == v.Wide {
		if l.loops = append(l.loops, l.running); l.InInnerLoop() {
			l.Do(op.Align, nil)
		}
	}
	l.mark(head)
	if wide == nil {
		wide = &ir.Unrolled{Count: 1, Body: v.Body}
	}
	l.running.Count = wide.Count
	l.body(wide.Body)
	l.advancePhis(v, wide.Next)
	return head
}

func (l *lowering) whileLoop(v *ir.Value) {
	head := l.round(v, nil, 4*l.Context.Frequency)
	l.spend(v)
	l.Branch(l.Any(l.reg(v.Repeat)), head)
}

// tileSize returns a register with the running tile's size.
func (l *lowering) tileSize() machine.Reg {
	l.Do(op.Set, l.first, l.frameField("Sizes"))
	l.Do(op.Add, l.first, l.frameField("Tile"))
	l.Do(op.Set, l.first, machine.At(l.first, 0).Sized(1))
	return l.first
}

// tileLoop runs at least once: the executor has no empty blocks.
func (l *lowering) tileLoop(v *ir.Value) {
	head := l.round(v, nil, 16*l.Context.Frequency)
	l.spend(v)
	l.Do(op.Add, l.row, l.tileSize())
	l.Do(op.Increment, l.frameField("Tile"))
	l.JumpIf(l.row, op.Less, l.frameField("End"), head)
}

// counting is where a counted loop keeps its position. Each is a register or memory.
type counting struct {
	counter machine.Operand
	limit   machine.Operand // Where the rounds of the present length end.
	end     machine.Operand
	step    int // How far one iteration moves the counter.
	done    machine.Label
}

func (l *lowering) countedLoop(v *ir.Value, rowsEnd machine.Mem) {
	c := counting{counter: l.counter, limit: l.limit}
	if !l.InInnerLoop() {
		c.counter, c.limit = l.Slot(machine.IntegerSize), l.Slot(machine.IntegerSize)
	}
	c.step, c.end = l.bounds(v), c.limit
	if v.Imm == ir.Rows {
		c.counter, c.end = l.row, rowsEnd
	} else {
		if v.Wide != nil {
			c.end = l.Slot(machine.IntegerSize)
		}
		l.Do(op.Set, c.end, l.second)
	}
	l.counters[v] = c.counter
	l.Do(op.Set, c.counter, l.first)
	if l.InInnerLoop() && v.Imm != ir.Rows {
		// It cannot pause, so it pays in advance.
		l.Do(op.Sub, l.second, l.first)
		l.Do(op.Mul, l.second, machine.Imm(1+ir.DeepCost(v.Body)/c.step))
		l.Do(op.Sub, l.budgetLeft(), l.second)
	}
	frequency := 16 * l.Context.Frequency
	c.done = l.NewLabel("done")
	if v.Wide != nil {
		l.rounds(v, c, v.Wide, frequency)
		frequency /= 8
	}
	if v.Wide == nil || v.Imm != ir.Pairs {
		l.rounds(v, c, nil, frequency)
	}
	l.mark(c.done)
	if v.Imm == ir.Packing {
		l.endPacking()
	}
}

// rounds repeats a counted loop's body, or its unrolled body, for as long as a whole round is left.
func (l *lowering) rounds(v *ir.Value, c counting, wide *ir.Unrolled, frequency float64) {
	rest, count := l.NewLabel("rest"), 1
	if wide != nil {
		count = wide.Count
	}
	l.Do(op.Set, l.second, c.end)
	l.Tested(op.Sub, l.second, c.counter)
	if count > 1 || v.Imm == ir.Rows || v.Imm == ir.Pairs {
		l.Tested(op.And, l.second, machine.Imm(-count*c.step)) // A round's length is a power of two.
	}
	l.Branch(op.Equal, rest)
	l.Do(op.Add, l.second, c.counter)
	l.Do(op.Set, c.limit, l.second)

	head := l.round(v, wide, frequency)
	if !l.InInnerLoop() && v.Imm != ir.Rows {
		l.spend(v)
	}
	l.advanceBuffers(v, count)
	if v.Repeat != nil {
		l.Branch(l.Any(l.reg(v.Repeat)).Not(), c.done)
	}
	l.Do(op.Add, c.counter, machine.Imm(count*c.step))
	l.JumpIf(l.inRegister(c.counter, l.first), op.NotEqual, c.limit, head)
	l.mark(rest)
}

// inRegister returns an integer's own register, or else loads it into spare.
func (l *lowering) inRegister(integer machine.Operand, spare machine.Reg) machine.Reg {
	if r, ok := integer.(machine.Reg); ok {
		return r
	}
	l.Do(op.Set, spare, integer)
	return spare
}

// bounds puts a counted loop's start in the register first and, but for rows, its end in second. It returns the step.
func (l *lowering) bounds(v *ir.Value) (step int) {
	switch v.Imm {
	case ir.Rows:
		l.Do(op.Set, l.first, l.Param("row"))
		return l.ISA.Lanes
	case ir.Pairs, ir.Kept:
		return l.packedBounds(v)
	case ir.Staging, ir.Packing:
		l.rewind(v)
		fallthrough
	case ir.Hits:
		l.Do(op.Set, l.second, l.loadTileField(v.Args[0], "Count"))
		l.Do(op.Address, l.first, l.tileField(v.Args[0], "Hits"))
		l.Do(op.Address, l.second, machine.At(l.first, 0).Indexed(l.second, hitSize))
		return hitSize
	}
	l.toInteger(l.first, v.Args[0])
	l.toInteger(l.second, v.Args[1])
	l.Do(op.SignExtend, l.second, l.second)
	l.SetIf(l.Compare(l.first, op.Greater, l.second), l.second, l.first)
	return 1
}
