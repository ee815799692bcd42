package machine

import (
	"fmt"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// NewLabel returns a label that differs from all others that it has returned.
func (b *Builder) NewLabel(purpose string) Label {
	b.labels++
	return Label(fmt.Sprint(purpose, b.labels))
}

// Mark places a label.
func (b *Builder) Mark(l Label) { b.add(Instruction{Label: l}) }

// transfer applies an operation whose last instruction passes control elsewhere.
func (b *Builder) transfer(k kind, to Label, o Operation) {
	if b.Apply(o); b.err == nil {
		last := b.code[len(b.code)-1]
		last.kind, last.target = k, to
	}
}

// Jump goes to a label.
func (b *Builder) Jump(to Label) { b.transfer(jump, to, Operation{Op: op.Jump, X: to}) }

// Branch goes to a label if the latest test found c.
func (b *Builder) Branch(c op.Condition, to Label) {
	b.transfer(branch, to, Operation{Op: op.Branch, X: to, Cond: c})
}

// Return returns to Go. The results must have been stored.
func (b *Builder) Return() { b.transfer(exit, "", Operation{Op: op.Return}) }

// Compare tests two integers, and returns c for a branch or a [Builder.SetIf] that follows.
func (b *Builder) Compare(x Operand, c op.Condition, y Operand) op.Condition {
	b.Apply(Operation{Op: op.Compare, X: x, Y: y})
	return c
}

// JumpIf goes to a label if two integers meet a condition.
func (b *Builder) JumpIf(x Operand, c op.Condition, y Operand, to Label) {
	b.Branch(b.Compare(x, c, y), to)
}

// Tested is [Builder.Do] for arithmetic on integers whose result a branch or a [Builder.SetIf] then compares with zero.
func (b *Builder) Tested(o op.Op, dst Operand, sources ...Operand) {
	tested := operation(o, dst, sources)
	tested.Tested = true
	b.Apply(tested)
}

// SetIf sets an integer register if the latest test found c.
func (b *Builder) SetIf(c op.Condition, dst Reg, x Operand) {
	b.Apply(Operation{Op: op.SetIf, Dst: dst, X: x, Cond: c})
}

// Any tests a mask, and returns the condition that one of its lanes is set.
func (b *Builder) Any(mask Reg) op.Condition {
	b.Do(op.AnyLane, nil, mask)
	return op.NotEqual
}

// Differ tests two vectors, and returns the condition that they differ in a bit.
func (b *Builder) Differ(x, y Reg) op.Condition {
	b.Do(op.Differ, nil, x, y)
	return op.NotEqual
}

// Effect says what deferred code does to the registers around it.
type Effect kind

// The effects.
const (
	// Keeps leaves every vector and mask as it was.
	Keeps = Effect(plain)
	// Clobbers may change them all, so whatever is needed afterwards lives in memory.
	Clobbers = Effect(clobber)
	// Exits never reaches the next instruction.
	Exits = Effect(exit)
)

// Defer leaves a gap for code that can be written only once registers have been allocated. [Builder.Allocate] calls emit
// with the registers that hold a value there. A branch into such code, or out of the function, has no bearing on lives.
func (b *Builder) Defer(e Effect, emit func(live []Reg)) {
	b.add(Instruction{kind: kind(e), expand: emit})
}
