// Package machine is the layer between code that is written once and the back ends. Compiled kernels reach it through
// package lower, and the hand-scheduled routines are written in it directly.
//
// A [Builder] takes the operations of package op on virtual registers. The rules of an [ISA] turn each into instructions
// at once, whose opcodes this package never looks at. [Builder.Allocate] then gives out registers and spills, and the
// [Architecture] prints the [File].
//
// A vector is a whole tile. A back end whose tile takes two or four of the CPU's registers numbers each such group as one
// register, and repeats an instruction for each member as it prints.
package machine

import "github.com/shoal/shoal/gen/internal/machine/op"

// Architecture is a back end.
type Architecture struct {
	GOARCH string
	// ISAs lists the instruction sets, from the slowest.
	ISAs []*ISA
	// Print checks a file's instructions, and returns them as Go assembly that says it was written by generator.
	Print func(f *File, generator string) ([]byte, error)
}

// ISA is an instruction set.
type ISA struct {
	// Name is that of the asm.ISA constant.
	Name string
	// Lanes is the size of a tile: 8 or 16.
	Lanes     int
	Registers [Classes]RegisterSet
	// Predicated says that masks have registers of their own, under which an operation can leave lanes alone at no cost.
	// Otherwise a mask is a vector whose lanes are all ones or all zeros.
	Predicated bool
	// Broadcasts says that the Y of AddF32, SubF32 and MulF32 may be a [Repeated].
	Broadcasts bool
	Rules      Rules
}

// RegisterSet describes the registers of one class. They are numbered from 0, in the order in which they are given out,
// and exclude those that Go or the system reserves.
type RegisterSet struct {
	Count int
	// Spares carry spilled values through one instruction: there are as many as any instruction reads, not counting an
	// operand that it can take from memory.
	Spares []int
}

// Rules is a table of instructions.
type Rules map[op.Op]Rule

// Rule emits the instructions of an operation. It may make new vectors and masks, use constants, apply other operations,
// and change [Builder.Temporary].
type Rule func(b *Builder, o Operation)

// Operation is an [op.Op] with its operands.
type Operation struct {
	Op        op.Op
	Dst, X, Y Operand
	Mask      Reg
	Cond      op.Condition
	// Tested says that an integer's new value must be compared with zero, or a difference's two sides with each other.
	Tested bool
}

// Has tells whether the instruction set provides an operation.
func (isa *ISA) Has(o op.Op) bool { return isa.Rules[o] != nil }

// VectorSize returns the bytes in a vector.
func (isa *ISA) VectorSize() int { return LaneSize * isa.Lanes }
