package lower

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// lowering writes one kernel for one instruction set.
type lowering struct {
	*machine.Builder
	integers
	file   *File
	layout *ir.Layout
	column bool // Whether it is a column function, and not a rule.

	values   map[*ir.Value]machine.Pair // Only an F64 has the second register.
	users    map[*ir.Value]int          // How often each value is used as a vector.
	repeated map[*ir.Value]bool         // The fetches that their one user broadcasts itself.

	loops     []*LoopStats
	running   *LoopStats
	counters  map[*ir.Value]machine.Operand // Of each counted loop.
	wideMasks map[*ir.Value]machine.Pair
	inHand    *ir.Value // The value in the register index.

	budget   *machine.Mem // Of a column function.
	offsets  *machine.Mem // Where a gather keeps its indexes.
	tables   map[ir.Mem]*table
	aheads   map[ahead]machine.Mem // Where each has its first row.
	picks    map[*ir.Value]pick
	packing  *packing
	unpacker machine.Unpacker // For the running loop's KeptLanes.

	fails   bool
	resumes int      // The points at which a rule can carry on.
	pauses  []func() // Emit the code that saves registers, which goes last.
}

func newLowering(f *File, b *machine.Builder, layout *ir.Layout, column bool) *lowering {
	return &lowering{
		Builder: b, integers: newIntegers(b), file: f, layout: layout, column: column,
		values: map[*ir.Value]machine.Pair{}, users: map[*ir.Value]int{}, repeated: map[*ir.Value]bool{},
		counters: map[*ir.Value]machine.Operand{}, tables: map[ir.Mem]*table{}, aheads: map[ahead]machine.Mem{}, picks: map[*ir.Value]pick{},
		wideMasks: map[*ir.Value]machine.Pair{},
	}
}

func (l *lowering) function(kernel *ir.Func) {
	l.countUsers(kernel.Body)
	if l.ISA.Broadcasts {
		l.findRepeated(kernel.Body)
	}
	l.prepareTables(kernel)
	l.body(kernel.Body)
	l.Defer(machine.Exits, func([]machine.Reg) { l.epilogue() })
	l.Allocate()
	for _, emit := range l.pauses {
		emit()
	}
	l.Prologue(l.prologue)
}

// countUsers counts the uses of each value as a vector.
func (l *lowering) countUsers(body []*ir.Value) {
	count := func(args []*ir.Value) {
		for _, a := range args {
			l.users[a]++
		}
	}
	ir.Walk(body, func(v *ir.Value) {
		switch v.Op {
		case ir.Fetch, ir.Hit, ir.Lanes, ir.RowIndex, ir.LoadRow, ir.LoadPacked, ir.KeptLanes:
		case ir.Fault:
			count(v.Args[:1])
		case ir.LoadAhead, ir.StoreRow, ir.Pack, ir.StorePacked:
			count(v.Args[1:])
		default:
			count(v.Args)
		}
		if v.Wide != nil {
			l.countUsers(v.Wide.Body)
			count(v.Wide.Next)
		}
	})
}

func (l *lowering) body(body []*ir.Value) {
	for _, v := range body {
		if v.Line != nil {
			l.Context.Line = v.Line
		}
		l.value(v)
	}
}

func (l *lowering) value(v *ir.Value) {
	switch v.Op {
	case ir.Loop:
		l.loop(v)
	case ir.Guard:
		l.guard(v)
	case ir.Result:
		l.define(v)
		for i, r := range distinct(l.values[v]) {
			l.Split(r, l.values[v.Args[0]][i])
		}
	case ir.Bitcast:
		l.values[v] = l.pair(v.Args[0])
	case ir.Fault:
		l.Branch(l.Any(l.reg(v.Args[0])), failed)
		l.fails = true
	case ir.Query, ir.Ask, ir.Answer:
		l.search(v)
	case ir.Word, ir.Counter, ir.Lanes, ir.RowIndex, ir.LoadRow, ir.LoadAhead, ir.StoreRow, ir.Hit, ir.Fetch, ir.Lookup:
		l.memory(v)
	case ir.Pack, ir.LoadPacked, ir.StorePacked, ir.KeptLanes, ir.Unpack:
		l.pack(v)
	default:
		l.compute(v, l.define(v))
	}
}

// mark places a label. Control may arrive there with anything in the register index.
func (l *lowering) mark(label machine.Label) {
	l.Mark(label)
	l.forget()
}

// forget drops what is at hand only in straight-line code.
func (l *lowering) forget() {
	l.inHand = nil
	clear(l.wideMasks)
}

// pair returns the registers of a value.
func (l *lowering) pair(v *ir.Value) machine.Pair {
	switch {
	case v.Op != ir.Const:
		return machine.Pair{l.Local(l.values[v][0]), l.Local(l.values[v][1])}
	case v.Type == ir.F64:
		return machine.Pair{l.Splat64(v.Imm), l.Splat64(v.Imm)}
	case v.Type == ir.Bool:
		return machine.Pair{l.UniformMask(v.Imm != 0)}
	}
	return machine.Pair{l.Splat(uint32(v.Imm))}
}

func (l *lowering) reg(v *ir.Value) machine.Reg { return l.pair(v)[0] }

func (l *lowering) newReg(t ir.Type) machine.Reg {
	if t == ir.Bool {
		return l.NewMask()
	}
	return l.NewVector()
}

// define gives a value new registers, and returns the first.
func (l *lowering) define(v *ir.Value) machine.Reg {
	regs := machine.Pair{l.newReg(v.Type)}
	if v.Type == ir.F64 && v.Uniform && v.Op != ir.Phi {
		regs[1] = regs[0]
	} else if v.Type == ir.F64 {
		regs[1] = l.NewVector()
	}
	l.values[v] = regs
	return regs[0]
}

// broadcast fills dst from the low 32 bits of an integer register.
func (l *lowering) broadcast(dst, from machine.Reg) {
	lane := l.NewVector().Quad()
	l.Do(op.FromInteger, lane, from)
	l.Do(op.BroadcastI32, dst, lane)
}

// toInteger puts a uniform integer in a register, extended with zeros.
func (l *lowering) toInteger(dst machine.Reg, v *ir.Value) {
	if v.Op == ir.Const {
		l.Do(op.Set, dst.Int32(), machine.Imm(v.Imm))
	} else {
		l.Do(op.ToInteger, dst, l.reg(v).Quad(), machine.Imm(0))
	}
}

// less sets a mask where x < y holds of integers.
func (l *lowering) less(x, y, mask machine.Reg) {
	l.Apply(machine.Operation{Op: op.CompareI32, Dst: mask, X: x, Y: y, Cond: op.Less})
}
