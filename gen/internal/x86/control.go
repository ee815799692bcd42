package x86

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// innerLoop is a loop with none inside. What it reads from outside it copies on entry, so that a value can be in a
// register here and in memory elsewhere.
type innerLoop struct {
	outside map[*vreg]bool
	copies  map[*vreg]*vreg
	bases   map[string]reg.Register
	free    []reg.GPPhysical
	entry   []*inst
	context inst
}

// onEntry emits instructions ahead of the inner loop.
func (l *lowering) onEntry(emit func()) {
	code, context := l.code, l.context
	l.code, l.context = l.inner.entry, l.inner.context
	emit()
	l.inner.entry, l.code, l.context = l.code, code, context
}

// near returns the inner loop's own copy of r, if r comes from outside it.
func (l *lowering) near(r *vreg) *vreg {
	if r == nil || l.inner == nil || !r.constant && !l.inner.outside[r] || l.context.guarded && l.inner.copies[r] == nil {
		return r
	}
	if l.inner.copies[r] == nil {
		own := l.newReg(r.class)
		if l.inner.copies[r] = own; r.constant {
			own.constant, own.home = true, r.home
		}
		l.onEntry(func() { l.add(split, nil, in(r), out(own)) })
	}
	return l.inner.copies[r]
}

func (l *lowering) guard(v *ir.Value) {
	done, other, context := l.newLabel("join"), l.newLabel("arm"), l.context
	var skipped []*ir.Value
	for _, phi := range v.Phis {
		l.define(phi)
		skipped = append(skipped, phi.Args[0])
	}
	run := func() {
		// A guard around a loop is there for safety, and is seldom skipped.
		if !ir.Contains(v.Body, ir.Loop) || v.Imm == ir.Rare {
			l.context.guarded = true
			l.context.frequency /= [...]float64{ir.Unknown: 2, ir.Rare: 64}[v.Imm]
		}
		l.body(v.Body)
		l.advancePhis(v, nil)
	}
	skip := func() {
		if v.Imm != ir.Rare {
			l.context.guarded, l.context.frequency = true, context.frequency/4
		}
		l.advancePhis(v, skipped)
	}
	// The likelier arm falls through, and the other goes out of line.
	likely, unlikely, toUnlikely := run, skip, jz
	if v.Imm == ir.Rare {
		likely, unlikely, toUnlikely = skip, run, jnz
	}
	l.isa.test(l, l.reg(v.Args[0]))
	l.branchTo(toUnlikely, other)
	code := l.code
	l.code = nil
	l.mark(other)
	unlikely()
	l.jumpTo(done)
	l.cold, l.code, l.context, l.inHand = append(l.cold, l.code...), code, context, nil
	likely()
	l.context = context
	l.mark(done)
}

func (l *lowering) startPhis(loop *ir.Value) {
	for _, phi := range loop.Phis {
		l.add(split, nil, in(l.reg(phi.Args[0])), out(l.define(phi)))
		l.values[phi][0].phi = true
	}
}

// advancePhis sets all Phis at once, to next if that is given.
func (l *lowering) advancePhis(region *ir.Value, next []*ir.Value) {
	var temps []*vreg
	for i, phi := range region.Phis {
		v := phi.Args[1]
		if next != nil {
			v = next[i]
		}
		temps = append(temps, l.newReg(l.classOf(phi.Type)))
		l.add(move, nil, in(l.reg(v)), out(temps[i]))
	}
	for i, phi := range region.Phis {
		l.add(move, nil, in(temps[i]), out(l.values[phi][0]))
	}
}

func (l *lowering) loop(v *ir.Value) {
	context, innermost := l.context, !ir.Contains(v.Body, ir.Loop)
	outside := map[*vreg]bool{}
	for _, r := range l.vregs {
		outside[r] = true
	}
	l.startPhis(v)
	before := l.code
	if innermost {
		l.code, l.inner = nil, &innerLoop{
			outside: outside, copies: map[*vreg]*vreg{}, bases: map[string]reg.Register{}, free: l.freeIn(v), context: context,
		}
	}
	l.context.guarded = false
	switch v.Imm {
	case ir.While:
		l.whileLoop(v)
	case ir.Tiles:
		l.tileLoop(v)
	default:
		l.countedLoop(v, innermost)
	}
	if innermost {
		l.code, l.inner = append(append(before, l.inner.entry...), l.code...), nil
	}
	l.context = context
}

// freeIn lists the registers in which an inner loop may keep addresses.
func (l *lowering) freeIn(loop *ir.Value) []reg.GPPhysical {
	switch {
	case l.column:
		return append([]reg.GPPhysical{frameReg, viewsReg}, baseRegs...)
	case loop.Imm == ir.While, loop.Imm == ir.Tiles:
		return nil // A pause keeps no general register.
	case loop.Imm == ir.Packing:
		return baseRegs[:2]
	case loop.Imm == ir.Staging:
		return slices.Concat(baseRegs[:2], baseRegs[3:])
	case loop.Imm == ir.Kept:
		return baseRegs[:4]
	}
	return baseRegs
}

// round emits one pass through a loop, up to the test at its end.
func (l *lowering) round(v *ir.Value, wide *ir.Unrolled, frequency float64) (head string) {
	head = l.newLabel("loop")
	l.context.frequency, l.context.loop = frequency, &LoopStats{Loop: v, Count: 1}
	if l.inner != nil && (wide != nil || v.Wide == nil) {
		l.add(align, nil)
	}
	l.mark(head)
	if wide == nil {
		wide = &ir.Unrolled{Count: 1, Body: v.Body}
	}
	if l.context.loop.Count = wide.Count; v.Wide == nil || wide == v.Wide {
		l.loops = append(l.loops, l.context.loop)
	}
	l.body(wide.Body)
	l.advancePhis(v, wide.Next)
	return head
}

// spend takes a loop's round from the budget, and pauses if that is gone. A column function gives up on the tile instead.
func (l *lowering) spend(v *ir.Value) {
	l.scalar(subq, operand.U32(1+ir.DeepCost(v.Body)), l.budgetLeft())
	if l.column {
		l.scalar(js, operand.LabelRef("failed"))
	} else {
		l.add(pause, nil)
	}
}

func (l *lowering) budgetLeft() operand.Mem {
	if !l.column {
		return l.frame("Budget")
	}
	if l.budget == nil {
		l.budget = l.slot(8)
	}
	return *l.budget
}

func (l *lowering) whileLoop(v *ir.Value) {
	head := l.round(v, nil, 4*l.context.frequency)
	l.spend(v)
	l.isa.test(l, l.reg(v.Repeat))
	l.branchTo(jnz, head)
}

// tileSize puts the running tile's size in AX.
func (l *lowering) tileSize() {
	l.scalar(movq, l.frame("Sizes"), reg.RAX)
	l.scalar(addq, l.frame("Tile"), reg.RAX)
	l.scalar(binary(x86.MOVBLZX), at(reg.RAX, 0), reg.EAX)
}

// tileLoop runs at least once: the driver has no empty blocks.
func (l *lowering) tileLoop(v *ir.Value) {
	head := l.round(v, nil, 16*l.context.frequency)
	l.spend(v)
	l.tileSize()
	l.scalar(addq, reg.RAX, rowReg)
	l.scalar(unary(x86.INCQ), l.frame("Tile"))
	l.scalar(cmpq, rowReg, l.frame("End"))
	l.branchTo(unary(x86.JLT), head)
}

func (l *lowering) countedLoop(v *ir.Value, innermost bool) {
	var counter, limit operand.Op = counterReg, limitReg
	if !innermost {
		counter, limit = *l.slot(8), *l.slot(8)
	}
	step, end := l.bounds(v), limit
	switch {
	case v.Imm == ir.Rows:
		counter, end = rowReg, l.param("end")
	case v.Wide != nil:
		end = *l.slot(8)
		fallthrough
	default:
		l.scalar(movq, reg.RDX, end)
	}
	l.counters[v] = counter
	l.scalar(movq, reg.RAX, counter)
	if innermost && v.Imm != ir.Rows {
		// It cannot pause, so it pays in advance.
		l.scalar(subq, reg.RAX, reg.RDX)
		l.scalar(ternary(x86.IMUL3Q), operand.U32(1+ir.DeepCost(v.Body)/step), reg.RDX, reg.RDX)
		l.scalar(subq, reg.RDX, l.budgetLeft())
	}
	frequency, done := 16*l.context.frequency, l.newLabel("done")
	rounds := func(wide *ir.Unrolled, count int) {
		rest := l.newLabel("rest")
		// The limit is where the whole rounds end. Their length is a power of two.
		l.scalar(movq, end, reg.RDX)
		l.scalar(subq, counter, reg.RDX)
		if count > 1 || v.Imm == ir.Rows || v.Imm == ir.Pairs {
			l.scalar(binary(x86.ANDQ), operand.I32(-count*step), reg.RDX)
		}
		l.branchTo(jz, rest)
		l.scalar(addq, counter, reg.RDX)
		l.scalar(movq, reg.RDX, limit)
		head := l.round(v, wide, frequency)
		if !innermost && v.Imm != ir.Rows {
			l.spend(v)
		}
		l.advanceBuffers(v, count)
		if v.Repeat != nil {
			l.isa.test(l, l.reg(v.Repeat))
			l.branchTo(jz, done)
		}
		l.scalar(addq, operand.U32(count*step), counter)
		if operand.IsMem(counter) {
			l.scalar(movq, counter, reg.RAX)
			l.scalar(cmpq, reg.RAX, limit)
		} else {
			l.scalar(cmpq, counter, limit)
		}
		l.branchTo(jnz, head)
		l.mark(rest)
		frequency /= 8
	}
	if v.Wide != nil {
		rounds(v.Wide, v.Wide.Count)
	}
	if v.Wide == nil || v.Imm != ir.Pairs {
		rounds(nil, 1)
	}
	l.mark(done)
	if v.Imm == ir.Packing {
		l.endPacking()
	}
}

// bounds puts a counted loop's first position in AX and, but for rows, its end in DX. It returns the step.
func (l *lowering) bounds(v *ir.Value) (step int) {
	switch v.Imm {
	case ir.Rows:
		l.scalar(movq, l.param("row"), reg.RAX)
		return l.isa.Lanes()
	case ir.Pairs, ir.Kept:
		return l.packedBounds(v)
	case ir.Staging, ir.Packing:
		l.rewind(v)
		fallthrough
	case ir.Hits:
		l.scalar(movl, l.tile(v.Args[0], "Count"), reg.EDX)
		l.scalar(leaq, l.tileField(v.Args[0], "Hits"), reg.RAX)
		l.scalar(leaq, at(reg.RAX, 0).Idx(reg.RDX, 4), reg.RDX)
		return 4
	}
	l.lane0(v.Args[0], reg.EAX)
	l.lane0(v.Args[1], reg.EDX)
	l.scalar(movlqsx, reg.EDX, reg.RDX)
	l.scalar(cmpq, reg.RAX, reg.RDX)
	l.scalar(binary(x86.CMOVQGT), reg.RAX, reg.RDX)
	return 1
}

// tile puts the address of the tiles in AX, and returns a field of a Query's or an Ask's.
func (l *lowering) tile(site *ir.Value, field string) operand.Mem {
	l.scalar(movq, l.frame("Tiles"), reg.RAX)
	return l.tileField(site, field)
}

func (l *lowering) tileField(site *ir.Value, field string) operand.Mem {
	return at(reg.RAX, l.layout.Site(site)*l.file.size("Tile")+l.file.offset("Tile", field))
}

var tileFields = [...]string{
	ir.AnswerX: "X", ir.AnswerY: "Y", ir.AnswerZ: "Z", ir.AnswerLanes: "Lanes", ir.AnswerSeam: "Seam", ir.AnswerMore: "More",
}

func (l *lowering) search(v *ir.Value) {
	switch {
	case v.Op == ir.Query:
		l.isa.bits(l, l.reg(v.Args[4]))
		l.scalar(movl, reg.EAX, reg.EDX)
		l.scalar(movl, reg.EDX, l.tile(v, "Active"))
		l.scalar(movl, operand.U32(1), l.tileField(v, "Fresh"))
		for i, field := range []string{"X", "Y", "Z", "R"} {
			l.emit(x86.VMOVUPS, in(l.reg(v.Args[i])), op(l.tileField(v, field)))
		}
	case v.Op == ir.Ask:
		l.add(ask, nil).n, l.inHand = l.layout.Site(v), nil
		l.scalar(movl, operand.U32(0), l.tile(v, "Fresh"))
	case v.Type == ir.F32:
		l.emit(x86.VMOVUPS, op(l.tile(v.Args[0], tileFields[v.Imm])), out(l.define(v)))
	case v.Imm == ir.AnswerLanes:
		l.isa.fromBits(l, l.tile(v.Args[0], "Lanes"), l.define(v))
	default:
		flag := l.temp()
		l.emit(x86.VPBROADCASTD, op(l.tile(v.Args[0], tileFields[v.Imm])), out(flag))
		l.isa.compare(l, ir.Lt, false, l.splat(0), flag, l.define(v))
	}
}
