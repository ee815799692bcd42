package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/buildtags"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/shoal/shoal/gen/internal/machine"
)

func printFile(f *machine.File, generator string) ([]byte, error) {
	file := avo.NewFile()
	file.Includes = []string{"textflag.h"}
	file.Constraints = buildtags.Not("purego").ToConstraints()
	for _, fn := range f.Functions {
		section, err := function(fn)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", fn.Name, err)
		}
		file.AddSection(section)
	}
	for _, table := range f.Tables() {
		data := avo.NewStaticGlobal(table.Name)
		data.Attributes = attr.RODATA | attr.NOPTR
		for pair := range slices.Chunk(table.Words, 2) {
			data.Append(operand.U64(uint64(pair[0]) | uint64(pair[1])<<32))
		}
		file.AddSection(data)
	}
	return printer.NewGoAsm(printer.Config{Name: generator}).Print(file)
}

func function(from *machine.Function) (*avo.Function, error) {
	signature, err := gotypes.ParseSignature(from.Signature)
	if err != nil {
		return nil, err
	}
	fn := avo.NewFunction(from.Name)
	fn.SetSignature(signature)
	if fn.LocalSize = from.FrameSize; from.NoSplit {
		fn.Attributes = attr.NOSPLIT
	}
	for _, line := range from.Code {
		switch {
		case line.Label != "":
			fn.AddLabel(avo.Label(line.Label))
		case line.Comment != "":
			fn.AddComment(line.Comment)
		default:
			made, err := instruction(line)
			if err != nil {
				return nil, err
			}
			fn.AddInstruction(made)
		}
	}
	for _, p := range []func(*avo.Function) error{
		pass.PruneJumpToFollowingLabel, pass.PruneDanglingLabels, pass.LabelTarget, pass.RequiredISAExtensions,
	} {
		if err := p(fn); err != nil {
			return nil, err
		}
	}
	return fn, checkAVX2(fn, from.ISA)
}

// checkAVX2 refuses what would run on a machine with AVX-512 and fault on others. avo lists no extension for an
// instruction that needs AVX-512 only to reach a register from 16 up.
func checkAVX2(fn *avo.Function, isa *machine.ISA) error {
	if isa.Predicated {
		return nil
	}
	for _, line := range fn.Instructions() {
		for _, r := range line.Registers() {
			if r.Kind() == reg.KindVector && reg.ToPhysical(r).PhysicalIndex() > 15 {
				return fmt.Errorf("%s uses %s, which AVX2 lacks", line.Opcode, r.Asm())
			}
		}
		if i := slices.IndexFunc(line.ISA, func(name string) bool { return strings.HasPrefix(name, "AVX512") }); i >= 0 {
			return fmt.Errorf("%s needs %s", line.Opcode, line.ISA[i])
		}
	}
	return nil
}

func instruction(line *machine.Instruction) (*avo.Instruction, error) {
	operands := make([]operand.Op, len(line.Args))
	for i, a := range line.Args {
		operands[i] = translate(a.Operand)
	}
	m, _ := line.Opcode.(mnemonic)
	if m == nil {
		return nil, fmt.Errorf("no instruction has the size of %s", listed(operands))
	}
	made, err := m(operands...)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, listed(operands))
	}
	return made, nil
}

func listed(operands []operand.Op) string {
	var texts []string
	for _, o := range operands {
		texts = append(texts, o.Asm())
	}
	return strings.Join(texts, ", ")
}

func translate(o machine.Operand) operand.Op {
	switch o := o.(type) {
	case machine.Reg:
		return register(o)
	case machine.Mem:
		return memory(o)
	case machine.Repeated:
		return memory(machine.Mem(o))
	case machine.Imm:
		if o < 0 {
			return operand.I32(o)
		}
		return operand.U32(o)
	}
	return operand.LabelRef(o.(machine.Label))
}

func register(r machine.Reg) reg.Register {
	switch n := r.Number(); r.Class() {
	case machine.Masks:
		return reg.Opmask.Lookup(reg.Index(n), reg.S64)
	case machine.Integers:
		return reg.GeneralPurpose.Lookup(integers[n].PhysicalIndex(), widths[r.Size])
	default:
		return reg.Vector.Lookup(reg.Index(n), widths[max(r.Size, machine.QuadSize)])
	}
}

// widths is by size in bytes.
var widths = [...]reg.Spec{1: reg.S8, 2: reg.S16, 4: reg.S32, 8: reg.S64, 16: reg.S128, 32: reg.S256, 64: reg.S512}

func memory(m machine.Mem) (mem operand.Mem) {
	switch m.Area {
	case machine.Parameter:
		mem = operand.NewParamAddr(m.Name, m.Disp)
	case machine.Stack:
		mem = operand.NewStackAddr(m.Disp)
	case machine.Data:
		mem = operand.NewDataAddr(operand.NewStaticSymbol(m.Name), m.Disp)
	default:
		mem = operand.Mem{Base: integers[m.Base.Number()], Disp: m.Disp}
	}
	if m.Index.Exists() {
		return mem.Idx(integers[m.Index.Number()], uint8(m.Scale))
	}
	return mem
}
