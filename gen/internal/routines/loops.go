package main

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// eachVector runs body with i at 0, lanes, 2*lanes and so on, below n. It runs at least once.
func (r *routine) eachVector(loop label, n reg, body func(i reg)) {
	r.eachStep(loop, n, r.lanes, body)
}

// eachStep is eachVector for any step.
func (r *routine) eachStep(loop label, n reg, step int, body func(i reg)) {
	i := r.integer(op.Clear)
	r.Mark(loop)
	body(i)
	r.Do(op.Add, i, imm(step))
	r.JumpIf(i, op.Less, n, loop)
}

// repeatWhileWhole runs body and advances i by step, a power of two, for as long as step elements are left before n.
// At the start, i is a multiple of step and at most n.
func (r *routine) repeatWhileWhole(loop label, i, n reg, step int, body func()) {
	end := r.integer(op.Set, n)
	if step > 1 {
		r.Do(op.And, end, imm(-step))
	}
	r.JumpIf(i, op.Equal, end, loop+"Done")
	r.Mark(loop)
	body()
	r.Do(op.Add, i, imm(step))
	r.JumpIf(i, op.NotEqual, end, loop)
	r.Mark(loop + "Done")
}

// countDown takes one from a counter, and goes back to the loop unless that leaves zero.
func (r *routine) countDown(counter machine.Operand, loop label) {
	r.Tested(op.Decrement, counter)
	r.Branch(op.NotEqual, loop)
}

// either builds code for an integer that is zero, and again for one that is not. The code must not fall through.
func (r *routine) either(name label, x machine.Operand, build func(name label, set bool)) {
	r.JumpIf(x, op.NotEqual, imm(0), name+"1")
	build(name+"0", false)
	r.Mark(name + "1")
	build(name+"1", true)
}

// dimensions returns the number of axes.
func dimensions(hasZ bool) int {
	if hasZ {
		return 3
	}
	return 2
}
