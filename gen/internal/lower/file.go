// Package lower turns a kernel's IR into the operations of package machine, for any back end. It owns a kernel's
// conventions: the jobs of the integer registers, the frame, the loops over tiles, and the pauses of a rule.
package lower

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/pass"
)

// File is a package's assembly for one architecture.
type File struct {
	arch *machine.Architecture
	impl *types.Package
	code machine.File
}

// NewFile starts a file. It takes the layouts that assembly shares with Go from package shoalimpl.
func NewFile(arch *machine.Architecture, impl *types.Package) *File {
	return &File{arch: arch, impl: impl}
}

// Stats describes a compiled kernel.
type Stats struct {
	Scratch int // Bytes.
	Loops   []LoopStats
}

// LoopStats describes one round of a loop, without the loops in it.
type LoopStats struct {
	Loop *ir.Value
	// Count is the iterations in a round.
	Count int
	machine.Tally
	// Gathers counts the look-ups whose index differs between lanes.
	Gathers int
}

// Add compiles a kernel. A rule becomes func(f *shoalimpl.Frame) shoalimpl.Status. A column function takes
// [ir.Layout.Params], does whole tiles, and returns the row at which it stopped.
func (f *File) Add(name string, isa *machine.ISA, kernel *ir.Func, layout *ir.Layout) (Stats, error) {
	if n := isa.Registers[machine.Integers].Count; n < jobs {
		return Stats{}, fmt.Errorf("internal error: %s has %d integer registers, and a kernel needs %d", isa.Name, n, jobs)
	}
	column, params := kernel.Main().Imm == ir.Rows, "f *byte"
	if column {
		params = strings.ReplaceAll(layout.Params(), "unsafe.Pointer", "*byte")
	}
	l := newLowering(f, f.code.NewKernel(name, "func("+params+") int", isa, scratchJob, secondJob), layout, column)
	l.function(pass.ForVectors(kernel, pass.Target{Predicated: isa.Predicated, Registers: isa.Registers[machine.Vectors].Count}))
	if err := l.End(); err != nil {
		return Stats{}, fmt.Errorf("internal error in %w", err)
	}
	stats := Stats{Scratch: l.ScratchSize()}
	for _, loop := range l.loops {
		stats.Loops = append(stats.Loops, *loop)
	}
	return stats, nil
}

// Print returns the file's text.
func (f *File) Print() ([]byte, error) {
	text, err := f.arch.Print(&f.code, "shoalgen")
	if err != nil {
		return nil, fmt.Errorf("internal error in %w", err)
	}
	return text, nil
}

// field returns a field of the element at index in an array of one of package shoalimpl's structs.
func (f *File) field(array machine.Reg, typ string, index int, name string) machine.Mem {
	t := f.impl.Scope().Lookup(typ).Type()
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(v *types.Var) bool { return v.Name() == name })
	m := machine.At(array, index*int(machine.Sizes.Sizeof(t))+int(machine.Sizes.Offsetsof(fields)[i]))
	if number, ok := fields[i].Type().Underlying().(*types.Basic); ok {
		m.Size = int(machine.Sizes.Sizeof(number))
	}
	return m
}

// Value returns an integer constant of package shoalimpl.
func (f *File) Value(name string) int {
	n, _ := constant.Int64Val(f.impl.Scope().Lookup(name).(*types.Const).Val())
	return int(n)
}
