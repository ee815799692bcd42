package x86

import (
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/shoal/shoal/gen/internal/ir"
)

// The general registers have fixed jobs. AX and DX are free within one IR value's code.
var (
	frameReg   = reg.RDI // A rule's shoalimpl.Frame.
	viewsReg   = reg.R8  // A rule's Frame.Views.
	scratchReg = reg.RSI
	rowReg     = reg.R9
	counterReg = reg.R10 // Of the innermost loop; outer ones count in memory.
	limitReg   = reg.R11
	indexReg   = reg.RBX // The element in hand.
	// baseRegs hold the addresses that an innermost loop reads and writes. R15 is safe from the dynamic linker,
	// since the only global in use is the file's own pool.
	baseRegs = []reg.GPPhysical{reg.R12, reg.R13, stagedReg, keptReg, packedReg}
)

// class is a kind of register.
type class uint8

const (
	vectors class = iota
	masks
)

// spares are the two registers of each class that carry spilled values through one instruction.
// K0 cannot predicate, but no instruction with a predicate reads a second mask.
var spares = [...][2]int{vectors: {14, 15}, masks: {7, 0}}

// vreg is a virtual register. It lives in one register, or in one place in memory, all its life.
type vreg struct {
	class class
	home  *operand.Mem // Where it is if it has no register.
	// constant says that home is in the pool. It gets a register only if a move fills it.
	constant bool
	phi      bool

	register int // -1 for none.
	same     *vreg
	hints    []*vreg
	spans    []span
	weight   float64
}

// arg is an operand: a vreg, or anything else as it stands.
type arg struct {
	fixed      operand.Op
	r          *vreg
	reads      bool
	writes     bool
	fromMemory bool // Whether the instruction can take it from memory.
	width      width
}

// width picks part of a vector register.
type width uint8

const (
	full width = iota
	halfWidth
	low128
)

func in(r *vreg) arg                               { return arg{r: r, reads: true} }
func inMem(r *vreg) arg                            { return arg{r: r, reads: true, fromMemory: true} }
func out(r *vreg) arg                              { return arg{r: r, writes: true} }
func inOut(r *vreg) arg                            { return arg{r: r, reads: true, writes: true} }
func op(o operand.Op) arg                          { return arg{fixed: o} }
func imm(n uint8) arg                              { return op(operand.U8(n)) }
func (a arg) as(w width) arg                       { a.width = w; return a }
func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

// mnemonic makes an instruction, if avo knows such a form of it.
type mnemonic func(...operand.Op) (*avo.Instruction, error)

func unary(f func(a operand.Op) (*avo.Instruction, error)) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) { return f(o[0]) }
}

func binary(f func(a, b operand.Op) (*avo.Instruction, error)) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) { return f(o[0], o[1]) }
}

func ternary(f func(a, b, c operand.Op) (*avo.Instruction, error)) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) { return f(o[0], o[1], o[2]) }
}

func quaternary(f func(a, b, c, d operand.Op) (*avo.Instruction, error)) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) { return f(o[0], o[1], o[2], o[3]) }
}

var (
	movq, movl, movlqsx = binary(x86.MOVQ), binary(x86.MOVL), binary(x86.MOVLQSX)
	addq, subq, cmpq    = binary(x86.ADDQ), binary(x86.SUBQ), binary(x86.CMPQ)
	leaq, vmovd, kmovw  = binary(x86.LEAQ), binary(x86.VMOVD), binary(x86.KMOVW)
	jmp, jz, jnz        = unary(x86.JMP), unary(x86.JEQ), unary(x86.JNE)
	js                  = unary(x86.JS)
)

// kind says what an inst is, where that matters to the flow of control or to the allocator.
type kind uint8

const (
	plain kind = iota
	move       // Args are the source and the destination, which may share a register.
	split      // A move whose ends are given registers apart, so that one may be spilled without the other.
	label
	align
	jump
	branch
	exit  // Ends the kernel.
	ask   // Returns to Go, which may change any register.
	pause // Branches out of line to return to Go, keeping registers.
)

// inst is an instruction on virtual registers, with operands in Go's order.
type inst struct {
	kind     kind
	make     mnemonic
	args     []arg
	commutes bool // Whether its first two operands may change places.
	gathers  bool // Whether it starts a gather.
	label    string
	n        int // The site of an ask.

	line      *ir.Line
	frequency float64
	loop      *LoopStats
	guarded   bool
}
