package x86

import (
	"errors"
	"fmt"
	"slices"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// emitter writes allocated code as an avo function.
type emitter struct {
	*lowering
	fn      *avo.Function
	err     error
	line    *ir.Line
	current *inst
	resumes int      // The points at which a rule can carry on.
	pauses  []func() // Emit the code that is out of line.
}

func (e *emitter) put(m mnemonic, operands ...operand.Op) {
	in, err := m(operands...)
	if err != nil {
		e.err = errors.Join(e.err, fmt.Errorf("%w: %v", err, operands))
		return
	}
	e.fn.AddInstruction(in)
	if c := e.current; c != nil && c.loop != nil && (in.Opcode[0] == 'V' || in.Opcode[0] == 'K') {
		if c.gathers && in.Opcode == "VMOVUPS" && operands[1] == operand.Op(*e.offsets) {
			c.loop.Gathers++
		}
		if c.guarded {
			c.loop.Guarded++
			return
		}
		c.loop.Operations++
		if slices.ContainsFunc(operands, func(o operand.Op) bool { mem, ok := o.(operand.Mem); return ok && mem.Base == scratchReg }) {
			c.loop.Spills++
		}
	}
}

func (e *emitter) function() {
	for i, in := range e.code {
		e.current = in
		if in.line != nil && in.line != e.line && in.kind != label {
			e.line = in.line
			e.fn.AddComment(in.line.Place + ": " + in.line.Text)
		}
		e.instruction(i, in)
	}
	e.current = nil
	for _, emit := range e.pauses {
		emit()
	}
	body := e.fn.Nodes
	e.fn.Nodes = nil
	e.prologue()
	e.fn.Nodes = append(e.fn.Nodes, body...)
}

func (e *emitter) prologue() {
	if e.column {
		if e.scratch > 0 {
			e.put(leaq, e.fn.AllocLocal(e.scratch+64).Offset(63), scratchReg)
			e.put(binary(x86.ANDQ), operand.I8(-64), scratchReg)
		}
		if e.budget != nil {
			e.put(movq, operand.U32(e.file.Value("Budget")), *e.budget)
		}
		return
	}
	e.put(movq, e.param("f"), frameReg)
	e.put(movq, e.frame("Views"), viewsReg)
	e.put(movq, e.frame("Scratch"), scratchReg)
	e.put(movq, e.frame("Row"), rowReg)
	e.put(movq, e.frame("Resume"), reg.RAX)
	for n := 1; n <= e.resumes; n++ {
		e.put(cmpq, reg.RAX, operand.U32(n))
		e.put(jz, operand.LabelRef(fmt.Sprint("resume", n)))
	}
}

func (e *emitter) epilogue() {
	if e.column {
		e.fn.AddLabel("failed")
		e.leave(rowReg)
		return
	}
	e.leave(operand.I32(e.file.Value("Done")))
	if e.fails {
		e.fn.AddLabel("failed")
		e.leave(operand.I32(e.file.Value("Failed")))
	}
}

func (e *emitter) leave(result operand.Op) {
	if !e.column && result != operand.I32(e.file.Value("Done")) {
		e.put(movq, rowReg, e.frame("Row"))
	}
	ret, _ := e.signature.Results().At(0).Resolve()
	e.put(movq, result, ret.Addr)
	e.put(func(...operand.Op) (*avo.Instruction, error) { return x86.VZEROUPPER() })
	e.put(func(...operand.Op) (*avo.Instruction, error) { return x86.RET() })
}

// yield returns to Go, and carries on here at the next call.
func (e *emitter) yield(status int) {
	e.resumes++
	e.put(movq, operand.U32(e.resumes), e.frame("Resume"))
	e.leave(operand.I32(status))
	e.fn.AddLabel(avo.Label(fmt.Sprint("resume", e.resumes)))
}

func (e *emitter) instruction(i int, in *inst) {
	switch in.kind {
	case label:
		e.fn.AddLabel(avo.Label(in.label))
	case align:
		e.fn.AddInstruction(&avo.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(32)}})
	case jump, branch:
		e.put(in.make, operand.LabelRef(in.label))
	case exit:
		e.epilogue()
	case ask:
		e.yield(in.n)
	case pause:
		e.pause(i)
	case move, split:
		e.move(in.args[0].r, in.args[1].r)
	default:
		e.plain(in)
	}
}

func (e *emitter) pause(i int) {
	away, back := e.newLabel("pause"), e.newLabel("paused")
	e.put(js, operand.LabelRef(away))
	e.fn.AddLabel(avo.Label(back))
	live := slices.DeleteFunc(slices.Clone(e.vregs), func(r *vreg) bool { return r.register < 0 || !r.liveAt(i) })
	e.pauses = append(e.pauses, func() {
		e.fn.AddLabel(avo.Label(away))
		var slots []*operand.Mem
		for k, r := range live {
			slots = append(slots, e.slot(4*e.isa.Lanes()))
			e.copy(r.class, e.where(r), *slots[k])
		}
		e.yield(e.file.Value("Paused"))
		for k, r := range live {
			e.copy(r.class, *slots[k], e.where(r))
		}
		e.put(jmp, operand.LabelRef(back))
	})
}

func (e *emitter) register(c class, n int, w width) reg.Register {
	switch {
	case c == masks:
		return reg.Opmask.Lookup(reg.Index(n), reg.S64)
	case w == low128:
		return xmm(n)
	case w == halfWidth:
		return e.isa.half(n)
	}
	return e.isa.vector(n)
}

func (e *emitter) where(r *vreg) operand.Op {
	if r.register < 0 {
		return *r.home
	}
	return e.register(r.class, r.register, full)
}

func (e *emitter) copy(c class, from, to operand.Op) {
	if c == masks {
		e.put(kmovw, from, to)
	} else {
		e.put(x86.VMOVUPS, from, to)
	}
}

func (e *emitter) move(from, to *vreg) {
	source, target := e.where(from), e.where(to)
	switch {
	case source == target:
		return
	case from.constant && to.register >= 0 && to.class == vectors && *from.home == e.file.constant([16]uint32{}):
		e.put(x86.VXORPS, xmm(to.register), xmm(to.register), xmm(to.register))
		return
	case to.constant && to.register < 0:
		return
	case from.register < 0 && to.register < 0:
		spare := e.register(to.class, spares[to.class][0], full)
		e.copy(to.class, source, spare)
		source = spare
	}
	e.copy(to.class, source, target)
}

// plain emits an instruction, passing through spare registers the operands that are in memory and must not be.
func (e *emitter) plain(in *inst) {
	args := slices.Clone(in.args)
	if in.commutes && args[1].r.register < 0 && args[0].r.register >= 0 {
		args[0].r, args[1].r = args[1].r, args[0].r
	}
	var operands []operand.Op
	var loaded [2][]*vreg
	var spilled *vreg
	for _, a := range args {
		r := a.r
		if r == nil || r.register < 0 && a.fromMemory {
			if r != nil {
				a.fixed = *r.home
			}
			operands = append(operands, a.fixed)
			continue
		}
		n := r.register
		if n < 0 {
			k := slices.Index(loaded[r.class], r)
			if k < 0 && a.reads {
				k, loaded[r.class] = len(loaded[r.class]), append(loaded[r.class], r)
				e.copy(r.class, *r.home, e.register(r.class, spares[r.class][k], full))
			}
			if n = spares[r.class][max(k, 0)]; a.writes {
				spilled = &vreg{class: r.class, home: r.home, register: n}
			}
		}
		operands = append(operands, e.register(r.class, n, a.width))
	}
	e.put(in.make, operands...)
	if spilled != nil {
		e.copy(spilled.class, e.where(spilled), *spilled.home)
	}
}
