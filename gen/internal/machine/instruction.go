package machine

import "github.com/shoal/shoal/gen/internal/ir"

// Opcode is a back end's own description of an instruction.
type Opcode interface{ IsOpcode() }

// Instruction is a line of assembly: an opcode with its operands, or else a label or a comment.
type Instruction struct {
	Opcode Opcode
	// Args are in the back end's order.
	Args []Arg
	// Commutes says that the first operand, which may come from memory, can change places with the second.
	Commutes bool

	Label   Label
	Comment string

	kind    kind
	target  Label            // Of a jump or a branch.
	expand  func(live []Reg) // What a deferred instruction emits.
	context Context
}

// kind says what an instruction is, where that matters to the flow of control or to the allocator.
type kind uint8

const (
	plain kind = iota
	move       // Args are the source and the destination, which may become one register.
	split      // A move whose ends are given registers apart, so that one may be spilled without the other.
	jump
	branch
	exit    // Leaves the function for good.
	clobber // May change every vector and mask register.
)

// Arg is an operand of an instruction, with what the instruction does to it if it is a register.
type Arg struct {
	Operand
	Reads, Writes bool
	// FromMemory says that the instruction can take the operand from memory, should it be spilled.
	FromMemory bool
}

// In is an operand that is read.
func In(o Operand) Arg { return Arg{Operand: o, Reads: true} }

// InMem is an operand that is read, from a register or from memory.
func InMem(o Operand) Arg { return Arg{Operand: o, Reads: true, FromMemory: true} }

// Out is an operand that is written, with no regard to what it held.
func Out(o Operand) Arg { return Arg{Operand: o, Writes: true} }

// InOut is an operand that is read and written.
func InOut(o Operand) Arg { return Arg{Operand: o, Reads: true, Writes: true} }

// virtual returns the operand's register, if it is one that the allocator looks after.
func (a Arg) virtual() *vreg {
	if r, ok := a.Operand.(Reg); ok && !r.v.fixed {
		return r.v.root()
	}
	return nil
}

// registers yields each virtual register that the instruction names, in an address too, and how it is used.
func (in *Instruction) registers(yield func(*vreg, Arg) bool) {
	for _, a := range in.Args {
		var named [2]Reg
		switch o := a.Operand.(type) {
		case Reg:
			named[0] = o
		case Mem:
			named, a = [2]Reg{o.Base, o.Index}, Arg{Reads: true}
		case Repeated:
			named, a = [2]Reg{o.Base, o.Index}, Arg{Reads: true}
		}
		for _, r := range named {
			if r.Exists() && !r.v.fixed && !yield(r.v.root(), a) {
				return
			}
		}
	}
}

// Context is what an instruction takes from the code around it.
type Context struct {
	// Line, if not nil, becomes a comment ahead of the first instruction that has it.
	Line *ir.Line
	// Frequency estimates how often the instruction runs in one call.
	Frequency float64
	// Guarded tells whether a round of the loop around it may skip it.
	Guarded bool
	// Tally, if not nil, counts it.
	Tally *Tally
}

// Tally counts instructions on vectors and masks, for those who tune their kernels.
type Tally struct {
	// Operations counts those outside guards, and Guarded those inside. Spills counts those among the former that touch
	// scratch memory.
	Operations, Guarded, Spills int
}
