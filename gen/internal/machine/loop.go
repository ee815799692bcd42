package machine

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// innerLoop is a loop with none inside. What it reads from outside it copies on entry, so that a value can be in a
// register here and in memory elsewhere.
type innerLoop struct {
	firstOwn   int   // The id of the first vreg made in it.
	carried    []Reg // Those made earlier that are its own too.
	copies     map[*vreg]*vreg
	invariants map[Mem]Reg
	free       []Reg
	entry      []*Instruction
	context    Context // Of the entry.
}

// Carry says that a register passes from one round of a loop to the next, and so should be the last to be spilled.
func (r Reg) Carry() { r.v.carried = true }

// InnerLoop emits a loop that has none inside. It changes the vectors and masks in carried, and may keep what
// [Builder.Invariant] loads in the integer registers in free.
func (b *Builder) InnerLoop(carried, free []Reg, emit func()) {
	b.inner = &innerLoop{
		firstOwn: len(b.vregs), carried: carried, free: free, context: b.Context,
		copies: map[*vreg]*vreg{}, invariants: map[Mem]Reg{},
	}
	body := b.collect(emit)
	b.code, b.inner = append(append(b.code, b.inner.entry...), body...), nil
}

// InInnerLoop tells whether [Builder.InnerLoop] is running.
func (b *Builder) InInnerLoop() bool { return b.inner != nil }

// onEntry emits instructions ahead of the inner loop.
func (b *Builder) onEntry(emit func()) {
	context := b.Context
	b.Context = b.inner.context
	b.inner.entry, b.Context = append(b.inner.entry, b.collect(emit)...), context
}

// Local returns the inner loop's own copy of r, if r comes from outside it. Guarded code is worth no new copy.
func (b *Builder) Local(r Reg) Reg {
	loop := b.inner
	if loop == nil || !r.Exists() {
		return r
	}
	if own := loop.copies[r.v]; own != nil {
		return Reg{own, r.Size}
	}
	if b.Context.Guarded || !r.IsConstant() && (r.v.id >= loop.firstOwn || slices.Contains(loop.carried, r)) {
		return r
	}
	own := b.New(r.Class())
	own.v.constant, own.v.home, loop.copies[r.v] = r.v.constant, r.v.home, own.v
	b.onEntry(func() { b.Split(own, r) })
	return own
}

// Invariant applies op.Set or op.Address to memory that no loop changes. It returns a register that the inner loop keeps
// the result in, or else spare.
func (b *Builder) Invariant(load op.Op, from Mem, spare Reg) Reg {
	if loop := b.inner; loop != nil {
		if !loop.invariants[from].Exists() && len(loop.free) > 0 && !b.Context.Guarded {
			loop.invariants[from], loop.free = loop.free[0], loop.free[1:]
			b.onEntry(func() { b.Do(load, loop.invariants[from], from) })
		}
		if r := loop.invariants[from]; r.Exists() {
			return r
		}
	}
	b.Do(load, spare, from)
	return spare
}
