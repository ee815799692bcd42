package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// ahead names the part of a table that a LoadAhead reads.
type ahead struct {
	path   string
	offset *ir.Value
}

// rowsEnd returns where a column function's loop stops: at its own limit, and before any LoadAhead would leave its table.
// It also works out where each of those has the first row.
func (l *lowering) rowsEnd(loop *ir.Value) machine.Mem {
	if len(loop.Args) == 0 && !ir.Contains(loop.Body, ir.LoadAhead) {
		return l.Param("end")
	}
	end := l.counter
	atMost := func(limit machine.Reg) { l.SetIf(l.Compare(end, op.Greater, limit), end, limit) }
	if l.Do(op.Set, end, l.Param("end")); len(loop.Args) > 0 {
		l.toInteger(l.first, loop.Args[0])
		atMost(l.first)
	}
	for _, v := range loop.Body {
		if v.Op != ir.LoadAhead {
			continue
		}
		l.toInteger(l.second, v.Args[1]) // A negative offset becomes one past any table.
		l.Do(op.Set, l.first, l.view(v, "Len"))
		l.Do(op.Sub, l.first, l.second)
		atMost(l.first)
		base := l.Slot(machine.IntegerSize)
		l.Do(op.Set, l.first, l.view(v, "Base"))
		l.Do(op.Address, l.first, machine.At(l.first, 0).Indexed(l.second, v.Mem.Size()))
		l.Do(op.Set, base, l.first)
		l.aheads[ahead{v.Mem.Path, v.Args[1]}] = base
	}
	slot := l.Slot(machine.IntegerSize)
	l.Do(op.Set, l.first, l.Param("row"))
	l.SetIf(l.Compare(end, op.Less, l.first), end, l.first)
	l.Do(op.Set, slot, end)
	return slot
}
