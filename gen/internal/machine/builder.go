package machine

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// Builder writes one function. It keeps its first error for [Builder.End].
type Builder struct {
	File *File
	ISA  *ISA
	// Context is given to new instructions.
	Context Context

	fn      Function
	params  map[string]Mem
	results []Mem
	err     error

	code, cold []*Instruction
	labels     int
	inner      *innerLoop

	vregs     []*vreg
	fixed     [Classes][]vreg
	constants map[Constant]Reg
	temporary Reg
	spills    bool

	scratch     Mem
	scratchSize int
}

func (f *File) begin(name, signature string, isa *ISA) *Builder {
	b := &Builder{
		File: f, ISA: isa, Context: Context{Frequency: 1},
		fn: Function{Name: name, Signature: signature, ISA: isa}, constants: map[Constant]Reg{},
	}
	b.params, b.results, b.err = layOut(signature)
	for class, set := range isa.Registers {
		for n := range set.Count {
			b.fixed[class] = append(b.fixed[class], vreg{class: Class(class), number: n, fixed: true})
		}
	}
	return b
}

// NewRoutine starts a function that is scheduled by hand. All its registers are virtual, and its scratch memory is on the
// stack. It never spills: holding more values than there are registers is an error.
func (f *File) NewRoutine(name, signature string, isa *ISA) *Builder {
	b := f.begin(name, signature, isa)
	b.fn.NoSplit, b.scratch = true, Mem{Area: Stack}
	return b
}

// NewKernel starts a function that spills the vectors and masks that do not fit in registers. It picks its integer
// registers itself, with [Builder.Fixed]. It must point the one numbered scratch at [Builder.ScratchSize] bytes that start
// on a cache line, and expect any operation on vectors to change the one numbered temporary.
func (f *File) NewKernel(name, signature string, isa *ISA, scratch, temporary int) *Builder {
	b := f.begin(name, signature, isa)
	b.spills, b.scratch, b.temporary = true, At(b.Fixed(scratch), 0), b.Fixed(temporary)
	return b
}

// End adds the function to its file. Its registers must have been allocated.
func (b *Builder) End() error {
	if b.err != nil {
		return fmt.Errorf("%s: %w", b.fn.Name, b.err)
	}
	if b.fn.Code = b.code; b.scratch.Area == Stack {
		b.fn.FrameSize = b.scratchSize
	}
	b.File.Functions = append(b.File.Functions, new(b.fn))
	return nil
}

func (b *Builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Apply emits an operation, by the instruction set's rule.
func (b *Builder) Apply(o Operation) {
	if rule := b.ISA.Rules[o.Op]; rule != nil {
		rule(b, o)
	} else {
		b.fail(fmt.Errorf("%s has no rule for operation %d", b.ISA.Name, o.Op))
	}
}

// Do is [Builder.Apply] for an operation with no mask and no condition. The sources are X and Y.
func (b *Builder) Do(o op.Op, dst Operand, sources ...Operand) { b.Apply(operation(o, dst, sources)) }

func operation(o op.Op, dst Operand, sources []Operand) Operation {
	var xy [2]Operand
	copy(xy[:], sources)
	return Operation{Op: o, Dst: dst, X: xy[0], Y: xy[1]}
}

// Emit adds an instruction. It is for rules.
func (b *Builder) Emit(opcode Opcode, args ...Arg) *Instruction {
	return b.add(Instruction{Opcode: opcode, Args: args})
}

func (b *Builder) add(in Instruction) *Instruction {
	in.context = b.Context
	b.code = append(b.code, &in)
	return &in
}

// Comment puts a line of text in the assembly.
func (b *Builder) Comment(text string) { b.add(Instruction{Comment: text}) }

// collect returns the instructions that emit adds, and leaves them out of the code.
func (b *Builder) collect(emit func()) (emitted []*Instruction) {
	code := b.code
	b.code = nil
	emit()
	emitted, b.code = b.code, code
	return emitted
}

// OutOfLine puts what emit adds after all else. That must start with a label, and end with a jump.
func (b *Builder) OutOfLine(emit func()) {
	emitted := b.collect(emit)
	b.cold = append(b.cold, emitted...)
}

// Prologue puts what emit adds before all else.
func (b *Builder) Prologue(emit func()) {
	emitted := b.collect(emit)
	b.code = slices.Concat(emitted, b.code)
}

// New returns a new virtual register.
func (b *Builder) New(c Class) Reg {
	v := &vreg{id: len(b.vregs), class: c, number: -1}
	b.vregs = append(b.vregs, v)
	return b.whole(v)
}

func (b *Builder) whole(v *vreg) Reg {
	if v.class == Integers {
		return Reg{v, IntegerSize}
	}
	return Reg{v, b.ISA.VectorSize()}
}

// Fixed returns a kernel's integer register of that number.
func (b *Builder) Fixed(n int) Reg { return b.whole(&b.fixed[Integers][n]) }

// Temporary returns an integer register that a rule may use until it ends. A rule has only one at a time.
func (b *Builder) Temporary() Reg {
	if b.temporary.Exists() {
		return b.temporary
	}
	return b.New(Integers)
}

// Slot gives out scratch memory, at a multiple of its size.
func (b *Builder) Slot(size int) Mem {
	start := roundUp(b.scratchSize, size)
	b.scratchSize = start + size
	return b.scratch.Offset(start)
}

// CacheLine is the alignment of a kernel's scratch memory.
const CacheLine = 64

// Buffer gives out scratch memory that starts on a cache line, and has one to spare at its end.
func (b *Builder) Buffer(size int) Mem {
	start := b.Slot(CacheLine)
	b.scratchSize += size
	return start
}

// ScratchSize returns the bytes of scratch memory given out so far.
func (b *Builder) ScratchSize() int { return b.scratchSize }

// Frame gives a kernel so many bytes of stack, and returns the first.
func (b *Builder) Frame(size int) Mem {
	b.fn.FrameSize = size
	return Mem{Area: Stack}
}
