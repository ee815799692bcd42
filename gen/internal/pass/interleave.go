package pass

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// turn is the work that one iteration issues before the next has its turn.
const turn = 4

// lightRow is the most work in a column function that memory, not arithmetic, holds back.
const lightRow = 12

// Interleave gives each innermost counted loop a body that does several iterations at once, in place. A heavy body is one
// long chain, and the CPU cannot look far enough ahead to overlap it with the next by itself. Each lane still adds its
// terms in order.
func Interleave(f *ir.Func, t Target) *ir.Func {
	ir.Walk(f.Body, func(loop *ir.Value) {
		if n := iterations(loop, t); n > 1 {
			loop.Wide = unroll(loop, n)
		}
	})
	return f
}

func iterations(loop *ir.Value, t Target) int {
	if loop.Op != ir.Loop || loop.Imm == ir.While || loop.Imm == ir.Tiles || loop.Repeat != nil || ir.Contains(loop.Body, ir.Loop) {
		return 1
	}
	switch cost := ir.Cost(loop.Body); {
	case loop.Imm == ir.Rows && ir.Contains(loop.Body, ir.Fault):
		return 1 // The twin takes over at a failed tile, so none after it may have been stored.
	case carriedRegisters(loop) > t.Registers/2:
		return 1 // A second iteration would only spill.
	case cost > 400, loop.Imm == ir.Kept:
		return 1
	case loop.Imm == ir.Rows && cost <= lightRow:
		return 4
	case loop.Imm == ir.Rows && cost <= 120 && t.Registers > 16:
		return 4
	case cost <= 60 && (loop.Imm == ir.Hits || loop.Imm == ir.Span):
		return 1 // The CPU sees far enough, and many sums leave no registers.
	}
	return 2
}

func carriedRegisters(loop *ir.Value) (n int) {
	for _, phi := range loop.Phis {
		if n++; phi.Type == ir.F64 {
			n++
		}
	}
	return n
}

func unroll(loop *ir.Value, n int) *ir.Unrolled {
	u := &ir.Unrolled{Count: n, Next: loop.Phis}
	var copies [][]*ir.Value
	for i := range n {
		c := cloner{offset: uint64(i), clones: map[*ir.Value]*ir.Value{}}
		for k, phi := range loop.Phis {
			c.clones[phi] = u.Next[k]
		}
		copies, u.Next = append(copies, c.body(loop.Body)), nil
		for _, phi := range loop.Phis {
			u.Next = append(u.Next, c.of(phi.Args[1]))
		}
	}
	if loop.Imm == ir.Rows && ir.Cost(loop.Body) <= lightRow {
		u.Body = slices.Concat(copies...) // The CPU overlaps these by itself, and weaving them would spill.
	} else {
		u.Body = alternate(copies)
	}
	return u
}

type cloner struct {
	offset uint64
	clones map[*ir.Value]*ir.Value
}

func (c cloner) of(v *ir.Value) *ir.Value {
	if clone := c.clones[v]; clone != nil {
		return clone
	}
	return v
}

func (c cloner) args(v *ir.Value) (args []*ir.Value) {
	for _, arg := range v.Args {
		args = append(args, c.of(arg))
	}
	return args
}

func (c cloner) body(body []*ir.Value) (clones []*ir.Value) {
	for _, v := range body {
		clone := new(*v)
		c.clones[v], clone.Args = clone, c.args(v)
		if v.Op == ir.Counter {
			clone.Imm = c.offset
		}
		clone.Body = c.body(v.Body)
		clone.Phis = c.body(v.Phis)
		clones = append(clones, clone)
	}
	return clones
}

// alternate merges the copies by turns. One waits where it needs a result of the copy before it.
func alternate(copies [][]*ir.Value) (merged []*ir.Value) {
	pending := map[*ir.Value]int{}
	for i, body := range copies {
		ir.Walk(body, func(v *ir.Value) { pending[v] = i + 1 })
	}
	ready := func(next []*ir.Value, i int) bool {
		ok := true
		ir.Walk(next, func(v *ir.Value) {
			ok = ok && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return pending[a] != 0 && pending[a] != i+1 })
		})
		return ok
	}
	for slices.ContainsFunc(copies, func(body []*ir.Value) bool { return len(body) > 0 }) {
		for i := range copies {
			for cost := 0; cost < turn && len(copies[i]) > 0 && ready(copies[i][:1], i); copies[i] = copies[i][1:] {
				next := copies[i][:1]
				merged, cost = append(merged, next...), cost+ir.Cost(next)
				ir.Walk(next, func(v *ir.Value) { delete(pending, v) })
			}
		}
	}
	return merged
}
