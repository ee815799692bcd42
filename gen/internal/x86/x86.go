// Package x86 is the back end for AVX2 and AVX-512. It picks instructions for a kernel's IR, gives out registers and spills
// by itself, and leaves it to avo to check and print the result. What the instruction sets do differently is behind [ISA].
package x86

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/buildtags"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	avopass "github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/pass"
)

// ISA is an instruction set: its width, its form of masks, and the operations that depend on them.
type ISA interface {
	// Name is that of the asm.ISA constant.
	Name() string
	Lanes() int
	target() pass.Target
	// vector and half return register n at full and at half width.
	vector(n int) reg.Register
	half(n int) reg.Register
	maskClass() class

	// compare sets dst where x op y holds of integers, or where it does not.
	compare(l *lowering, op ir.Op, invert bool, x, y, dst *vreg)
	// compareWide compares the two registers of each float64.
	compareWide(l *lowering, predicate uint8, x, y [2]*vreg, dst *vreg)
	// logic combines masks. With invert, the operation is And and x is negated first.
	logic(l *lowering, op ir.Op, invert bool, x, y, dst *vreg)
	// choose lowers a Select.
	choose(l *lowering, v *ir.Value, dst *vreg)
	// test sets the zero flag if no lane of mask is set.
	test(l *lowering, mask *vreg)
	// same sets the zero flag if x and y have the same bits.
	same(l *lowering, x, y *vreg)
	// bits puts a bit for each lane of mask in AX.
	bits(l *lowering, mask *vreg)
	// fromBits is the inverse of bits, from memory.
	fromBits(l *lowering, mem operand.Mem, dst *vreg)
	// keep copies x in the lanes of mask, and clears the others.
	keep(l *lowering, mask, x, dst *vreg)
	// storeNarrow stores the low size bytes of each lane.
	storeNarrow(l *lowering, x *vreg, size int, mem operand.Mem)
	// deal moves the even pairs of lanes to the low half and the odd pairs to the high half, or back.
	deal(l *lowering, back bool, x, dst *vreg)
	// pack appends the lanes of mask, whose bits are in AX, to a buffer for each input.
	pack(l *lowering, mask *vreg, inputs []*vreg)
	// expander sets mask from its bits, and returns a function that spreads consecutive numbers or masks over its lanes.
	expander(l *lowering, bits operand.Mem, mask *vreg) func(from operand.Mem, isMask bool, dst *vreg)
	spelling() spelling
}

// spelling holds the instructions that differ only in name.
type spelling struct {
	roundFloat, roundWide, extractHalf, insertHalf, insertQuad, narrowWide, truncateWide mnemonic
}

// ISAs lists the instruction sets, from the slowest.
var ISAs = []ISA{avx2{}, avx512{}}

// File is a package's assembly.
type File struct {
	runtime   *types.Package
	functions []*avo.Function
	pool      [][16]uint32
}

// NewFile starts a file. It takes the layouts that assembly shares with Go from package asm.
func NewFile(asm *types.Package) *File { return &File{runtime: asm} }

// Stats describes a function, for those who tune their kernels.
type Stats struct {
	Instructions int
	Scratch      int // Bytes.
	Loops        []LoopStats
}

// LoopStats describes one round of a loop, without the loops in it.
type LoopStats struct {
	Loop *ir.Value
	// Count is the iterations in a round.
	Count int
	// Operations counts vector instructions outside guards, and Guarded those inside. Spills counts the loads and stores of
	// spilled values among the former.
	Operations, Guarded, Spills, Gathers int
}

// Add compiles a kernel. A rule becomes func(f *shoalimpl.Frame) shoalimpl.Status. A column function takes [ir.Layout.Params], does
// whole tiles, and returns the row at which it stopped.
func (f *File) Add(name string, isa ISA, kernel *ir.Func, layout *ir.Layout) (stats Stats, err error) {
	l := newLowering(f, isa, layout)
	signature := "func(f *byte) int"
	if l.column = kernel.Main().Imm == ir.Rows; l.column {
		signature = "func(" + strings.ReplaceAll(layout.Params(), "unsafe.Pointer", "*byte") + ") int"
	}
	if l.signature, err = gotypes.ParseSignature(signature); err != nil {
		return stats, err
	}
	kernel = pass.ForVectors(kernel, isa.target())
	l.countUsers(kernel.Body)
	if isa.target().Predicated {
		l.embed(kernel.Body)
	}
	l.body(kernel.Body)
	l.finish()
	l.allocate()
	e := emitter{lowering: l, fn: avo.NewFunction(name)}
	e.fn.SetSignature(l.signature)
	e.function()
	if e.err == nil {
		e.err = check(e.fn, isa)
	}
	if e.err != nil {
		return stats, fmt.Errorf("internal error in %s: %w", name, e.err)
	}
	f.functions = append(f.functions, e.fn)
	stats = Stats{Instructions: len(e.fn.Instructions()), Scratch: l.scratch}
	for _, loop := range l.loops {
		stats.Loops = append(stats.Loops, *loop)
	}
	return stats, nil
}

// check tidies labels, and makes sure that nothing of AVX-512 has slipped into AVX2 code.
func check(fn *avo.Function, isa ISA) error {
	for _, p := range []func(*avo.Function) error{
		avopass.PruneJumpToFollowingLabel, avopass.PruneDanglingLabels, avopass.LabelTarget, avopass.RequiredISAExtensions,
	} {
		if err := p(fn); err != nil {
			return err
		}
	}
	for _, in := range fn.Instructions() {
		for _, r := range in.Registers() {
			if physical := reg.ToPhysical(r); r.Kind() == reg.KindVector && int(physical.PhysicalIndex()) >= isa.target().Registers {
				return fmt.Errorf("%s uses %s", in.Opcode, r.Asm())
			}
		}
	}
	if isa == (avx2{}) && strings.Contains(strings.Join(fn.ISA, " "), "AVX512") {
		return fmt.Errorf("it needs %v", fn.ISA)
	}
	return nil
}

const poolName = "shoalConstants"

// constant returns the address of consecutive vectors in the file's pool.
func (f *File) constant(vectors ...[16]uint32) operand.Mem {
	i := 0
	for i < len(f.pool) && !slices.Equal(f.pool[i:min(i+len(vectors), len(f.pool))], vectors) {
		i++
	}
	if i == len(f.pool) {
		f.pool = append(f.pool, vectors...)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(poolName), 64*i)
}

// Print returns the file's text.
func (f *File) Print() ([]byte, error) {
	file := avo.NewFile()
	file.Includes = []string{"textflag.h"}
	file.Constraints = buildtags.Not("purego").ToConstraints()
	for _, fn := range f.functions {
		file.AddSection(fn)
	}
	pool := avo.NewStaticGlobal(poolName)
	pool.Attributes = attr.RODATA | attr.NOPTR
	for _, lanes := range f.pool {
		for pair := range slices.Chunk(lanes[:], 2) {
			pool.Append(operand.U64(uint64(pair[0]) | uint64(pair[1])<<32))
		}
	}
	if len(f.pool) > 0 {
		file.AddSection(pool)
	}
	return printer.NewGoAsm(printer.Config{Name: "shoalgen"}).Print(file)
}

var amd64 = types.SizesFor("gc", "amd64")

// offset returns where a field lies in a struct of package asm.
func (f *File) offset(typ, field string) int {
	fields := slices.Collect(f.runtime.Scope().Lookup(typ).Type().Underlying().(*types.Struct).Fields())
	return int(amd64.Offsetsof(fields)[slices.IndexFunc(fields, func(v *types.Var) bool { return v.Name() == field })])
}

func (f *File) size(typ string) int { return int(amd64.Sizeof(f.runtime.Scope().Lookup(typ).Type())) }

// Value returns an integer constant of package asm.
func (f *File) Value(name string) int {

	n, _ := constant.Int64Val(f.runtime.Scope().Lookup(name).(*types.Const).Val())
	return int(n)
}
