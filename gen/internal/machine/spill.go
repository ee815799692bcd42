package machine

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// rewrite turns allocated code into what is printed: moves and spills become instructions, and deferred code is written.
func (b *Builder) rewrite() {
	code := b.code
	b.code = make([]*Instruction, 0, len(code))
	var line *ir.Line
	for i, in := range code {
		if b.Context = in.context; in.context.Line != nil && in.context.Line != line && in.Label == "" {
			line = in.context.Line
			b.Comment(line.Place + ": " + line.Text)
		}
		switch {
		case in.expand != nil:
			in.expand(b.held(i))
		case in.kind == move, in.kind == split:
			b.move(in.Args[1].virtual(), in.Args[0].virtual())
		default:
			b.throughSpares(in)
		}
	}
	b.Context = Context{}
	for _, in := range b.code {
		b.count(in)
	}
}

// held lists the vector and mask registers that hold a value as instruction i starts.
func (b *Builder) held(i int) (live []Reg) {
	for _, v := range b.vregs {
		if v.number >= 0 && v.class != Integers && v.liveAt(i) {
			live = append(live, b.real(v.class, v.number))
		}
	}
	return live
}

func (b *Builder) real(c Class, n int) Reg { return b.whole(&b.fixed[c][n]) }

// spare returns the kth register of a class that spilled values pass through.
func (b *Builder) spare(c Class, k int) Reg {
	spares := b.ISA.Registers[c].Spares
	if !b.spills || k >= len(spares) {
		b.fail(fmt.Errorf("no %s register is spare for a value in memory", c))
		return b.real(c, 0)
	}
	return b.real(c, spares[k])
}

// Save stores a vector or a mask in a slot of a vector's size.
func (b *Builder) Save(slot Mem, r Reg) { b.copy(r.Class(), slot, r) }

// Restore is the inverse of [Builder.Save].
func (b *Builder) Restore(r Reg, slot Mem) { b.copy(r.Class(), r, slot) }

// copy takes at most one operand in memory.
func (b *Builder) copy(c Class, dst, src Operand) {
	_, loads := src.(Mem)
	switch _, stores := dst.(Mem); {
	case c == Masks:
		b.Do(op.CopyMask, dst, src)
	case loads:
		b.Do(op.Load, dst, src)
	case stores:
		b.Do(op.Store, dst, src)
	default:
		b.Do(op.Copy, dst, src)
	}
}

func (b *Builder) placeOf(v *vreg) Operand {
	if v.number < 0 {
		return v.home
	}
	return b.real(v.class, v.number)
}

func (b *Builder) move(to, from *vreg) {
	switch dst, src := b.placeOf(to), b.placeOf(from); {
	case dst == src, to.constant != nil && to.number < 0:
	case from.constant != nil && to.number >= 0 && to.class == Vectors && from.home == b.File.Pool(Constant{}):
		b.Do(op.Zero, dst)
	case from.number < 0 && to.number < 0:
		spare := b.spare(to.class, 0)
		b.copy(to.class, spare, src)
		b.copy(to.class, dst, spare)
	default:
		b.copy(to.class, dst, src)
	}
}

// throughSpares emits an instruction, passing through spare registers the operands that are in memory and must not be.
func (b *Builder) throughSpares(in *Instruction) {
	spilled := func(a Arg) bool { return a.virtual() != nil && a.virtual().number < 0 }
	if args := in.Args; in.Commutes && spilled(args[1]) && args[0].virtual() != nil && !spilled(args[0]) {
		args[0].Operand, args[1].Operand = args[1].Operand, args[0].Operand
	}
	var loaded [Classes][]*vreg
	var result Reg
	var resultHome Mem
	for i, a := range in.Args {
		if !spilled(a) {
			continue
		}
		v := a.virtual()
		if a.FromMemory {
			in.Args[i].Operand = v.home
			continue
		}
		k := slices.Index(loaded[v.class], v)
		if k < 0 && a.Reads {
			k, loaded[v.class] = len(loaded[v.class]), append(loaded[v.class], v)
			b.Restore(b.spare(v.class, k), v.home)
		}
		spare := b.spare(v.class, max(k, 0))
		if in.Args[i].Operand = spare.Low(a.Operand.(Reg).Size); a.Writes {
			result, resultHome = spare, v.home
		}
	}
	if b.code = append(b.code, in); result.Exists() {
		b.Save(resultHome, result)
	}
}

// count adds an instruction to its tally, if it has one and works on vectors or masks.
func (b *Builder) count(in *Instruction) {
	vector, scratch := false, false
	for _, a := range in.Args {
		switch o := a.Operand.(type) {
		case Reg:
			vector = vector || o.Class() != Integers
		case Mem:
			scratch = scratch || o.Area == b.scratch.Area && o.Base == b.scratch.Base
		}
	}
	switch tally := in.context.Tally; {
	case tally == nil || !vector:
	case in.context.Guarded:
		tally.Guarded++
	default:
		if tally.Operations++; scratch {
			tally.Spills++
		}
	}
}
