package x86

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// lowering turns IR into instructions on virtual registers.
type lowering struct {
	file      *File
	isa       ISA
	layout    *ir.Layout
	signature *gotypes.Signature
	column    bool

	code     []*inst
	cold     []*inst // Slow paths, which go after all else.
	vregs    []*vreg
	values   map[*ir.Value][2]*vreg // An F64 takes two: lanes 0 and 1 of each four, then lanes 2 and 3.
	pool     map[[16]uint32]*vreg
	users    map[*ir.Value]int
	embedded map[*ir.Value]bool
	scratch  int // Bytes given out.
	labels   int
	fails    bool
	loops    []*LoopStats

	context  inst // What new instructions start from.
	inner    *innerLoop
	counters map[*ir.Value]operand.Op
	inHand   *ir.Value // The index in indexReg.
	budget   *operand.Mem
	offsets  *operand.Mem // Where a gather keeps its indexes.
	packing  *packing
	expand   func(from operand.Mem, isMask bool, dst *vreg) // For the running loop's KeptLanes.
}

func newLowering(f *File, isa ISA, layout *ir.Layout) *lowering {
	return &lowering{
		file: f, isa: isa, layout: layout, context: inst{frequency: 1},
		values: map[*ir.Value][2]*vreg{}, pool: map[[16]uint32]*vreg{}, users: map[*ir.Value]int{},
		counters: map[*ir.Value]operand.Op{}, embedded: map[*ir.Value]bool{},
	}
}

func (l *lowering) add(k kind, m mnemonic, args ...arg) *inst {
	in := new(l.context)
	in.kind, in.make, in.args = k, m, args
	l.code = append(l.code, in)
	return in
}

func (l *lowering) emit(m mnemonic, args ...arg) *inst { return l.add(plain, m, args...) }

// scalar emits an instruction that touches no vreg.
func (l *lowering) scalar(m mnemonic, operands ...operand.Op) {
	var args []arg
	for _, o := range operands {
		args = append(args, op(o))
	}
	l.emit(m, args...)
}

func (l *lowering) newLabel(purpose string) string {
	l.labels++
	return fmt.Sprint(purpose, l.labels)
}

func (l *lowering) mark(name string) { l.add(label, nil).label, l.inHand = name, nil }

func (l *lowering) jumpTo(name string) { l.add(jump, jmp).label = name }

func (l *lowering) branchTo(condition mnemonic, name string) { l.add(branch, condition).label = name }

// slot gives out scratch memory.
func (l *lowering) slot(size int) *operand.Mem {
	l.scratch = (l.scratch+size-1)/size*size + size
	return new(at(scratchReg, l.scratch-size))
}

// space gives out scratch memory that starts on a cache line.
func (l *lowering) space(size int) *operand.Mem {
	start := l.slot(64)
	l.scratch += size
	return start
}

func (l *lowering) newReg(c class) *vreg {
	r := &vreg{class: c, register: -1}
	l.vregs = append(l.vregs, r)
	return r
}

func (l *lowering) temp() *vreg { return l.newReg(vectors) }

func (l *lowering) classOf(t ir.Type) class {
	if t == ir.Bool {
		return l.isa.maskClass()
	}
	return vectors
}

// vector returns a constant whose lanes are given by a function.
func (l *lowering) vector(lane func(i int) uint32) *vreg {
	var lanes [16]uint32
	for i := range lanes {
		lanes[i] = lane(i)
	}
	if l.pool[lanes] == nil {
		l.pool[lanes] = l.temp()
		l.pool[lanes].constant, l.pool[lanes].home = true, new(l.file.constant(lanes))
	}
	return l.near(l.pool[lanes])
}

func (l *lowering) splat(bits uint32) *vreg { return l.vector(func(int) uint32 { return bits }) }

func (l *lowering) splatWide(bits uint64) *vreg {
	return l.vector(func(i int) uint32 { return uint32(bits >> (32 * (i % 2))) })
}

func (l *lowering) iota() *vreg { return l.vector(func(i int) uint32 { return uint32(i) }) }

// pair returns the registers of a value; only an F64 has the second.
func (l *lowering) pair(v *ir.Value) [2]*vreg {
	switch {
	case v.Op != ir.Const:
		return [2]*vreg{l.near(l.values[v][0]), l.near(l.values[v][1])}
	case v.Type == ir.F64:
		return [2]*vreg{l.splatWide(v.Imm), l.splatWide(v.Imm)}
	case v.Type != ir.Bool:
		return [2]*vreg{l.splat(uint32(v.Imm))}
	}
	mask := l.newReg(l.isa.maskClass())
	mask.constant, mask.home = true, l.splat(-uint32(v.Imm)).home
	return [2]*vreg{mask}
}

func (l *lowering) reg(v *ir.Value) *vreg { return l.pair(v)[0] }

// define gives a value new registers.
func (l *lowering) define(v *ir.Value) *vreg {
	regs := [2]*vreg{l.newReg(l.classOf(v.Type))}
	if v.Type == ir.F64 {
		regs[1] = l.temp()
	}
	l.values[v] = regs
	return regs[0]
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
		case ir.StoreRow, ir.Pack, ir.StorePacked:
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
			l.context.line = v.Line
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
		l.add(split, nil, in(l.values[v.Args[0]][0]), out(l.define(v)))
	case ir.Bitcast:
		l.values[v] = l.pair(v.Args[0])
	case ir.Fault:
		l.isa.test(l, l.reg(v.Args[0]))
		l.scalar(jnz, operand.LabelRef("failed"))
		l.fails = true
	case ir.Query, ir.Ask, ir.Answer:
		l.search(v)
	case ir.Word, ir.Counter, ir.Lanes, ir.RowIndex, ir.LoadRow, ir.StoreRow, ir.Hit, ir.Fetch, ir.Lookup:
		l.memory(v)
	case ir.Pack, ir.LoadPacked, ir.StorePacked, ir.KeptLanes, ir.Unpack:
		l.pack(v)
	default:
		l.compute(v, l.define(v))
	}
}

// broadcast fills dst from a 32-bit register.
func (l *lowering) broadcast(from reg.Register, dst *vreg) {
	t := l.temp()
	l.emit(vmovd, op(from), out(t).as(low128))
	l.emit(x86.VPBROADCASTD, in(t).as(low128), out(dst))
}

// lane0 puts a uniform integer in a 32-bit register.
func (l *lowering) lane0(v *ir.Value, to reg.Register) {
	if v.Op == ir.Const {
		l.scalar(movl, operand.U32(v.Imm), to)
	} else {
		l.emit(vmovd, in(l.reg(v)).as(low128), op(to))
	}
}

// finish adds the slow paths, and drops the instructions whose results nothing reads. Patterns look through values, and
// leave such behind.
func (l *lowering) finish() {
	l.add(exit, nil)
	l.code = append(l.code, l.cold...)
	for before := -1; before != len(l.code); {
		before = len(l.code)
		read := map[*vreg]bool{}
		for _, in := range l.code {
			for _, a := range in.args {
				read[a.r] = read[a.r] || a.reads && !slices.ContainsFunc(in.args, func(b arg) bool { return b.writes && b.r == a.r })
			}
		}
		l.code = slices.DeleteFunc(l.code, func(in *inst) bool {
			i := slices.IndexFunc(in.args, func(a arg) bool { return a.writes })
			return i >= 0 && !read[in.args[i].r]
		})
	}
}
