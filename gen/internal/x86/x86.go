// Package x86 is the back end for AVX2 and AVX-512: a table of instructions for each, and rules for the operations that
// take more than one. avo checks the form of each instruction, and prints the file.
//
// Operands are in Go's order, with the destination last.
package x86

import (
	"fmt"
	"maps"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/shoal/shoal/gen/internal/machine"
)

// AMD64 is the back end.
var AMD64 = &machine.Architecture{GOARCH: "amd64", ISAs: []*machine.ISA{avx2, avx512}, Print: printFile}

// integers are the general registers but SP and BP, those with the shorter encodings first. Go restores R14 after a call
// to assembly, and R15 is safe from the dynamic linker, since the only globals in use are the file's own.
var integers = []reg.GPPhysical{
	reg.RAX, reg.RCX, reg.RDX, reg.RBX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14, reg.R15,
}

// vectorSpares are two, since no instruction reads more than two vectors and a third from memory. They are below 16, where
// the instructions that AVX-512 has not taken over can reach them.
var vectorSpares = []int{14, 15}

// merged returns the rules of several tables, which must not overlap.
func merged(tables ...machine.Rules) machine.Rules {
	all := machine.Rules{}
	for _, table := range tables {
		want := len(all) + len(table)
		if maps.Copy(all, table); len(all) != want {
			panic(fmt.Sprint("x86: ", want-len(all), " operations have two rules"))
		}
	}
	return all
}

// mnemonic makes an instruction, if avo knows such a form of it.
type mnemonic func(...operand.Op) (*avo.Instruction, error)

// IsOpcode makes a mnemonic a [machine.Opcode].
func (mnemonic) IsOpcode() {}

// Where all forms of an instruction have the same number of operands, avo's function for it takes just that many.

func nullary(f func() (*avo.Instruction, error)) mnemonic {
	return func(...operand.Op) (*avo.Instruction, error) { return f() }
}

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

// with returns the instruction with a byte of control as its first operand.
func (m mnemonic) with(control int) mnemonic {
	return func(o ...operand.Op) (*avo.Instruction, error) {
		return m(append([]operand.Op{operand.U8(control)}, o...)...)
	}
}

// emit adds an instruction.
func emit(b *machine.Builder, m mnemonic, args ...machine.Arg) *machine.Instruction {
	return b.Emit(m, args...)
}

// The roles of operands, under the short names that tables need.
var in, inMem, out, inOut = machine.In, machine.InMem, machine.Out, machine.InOut
