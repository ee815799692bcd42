package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The shape of the tree that every sum follows, whatever the vector width. Its definition is asm's type tree.
const (
	treeLanes = 64 // Enough running sums to hide the latency of adding.
	treeGroup = 16 // What is left of a column is taken in groups of the widest vector.
)

// reductions are scheduled by hand because they work across lanes, where compiled kernels work within one.
func reductions(t *target) {
	t.routine("sum", "func(x []float32) float32")
	x := t.base("x")
	t.sumTree(func(read reader) operand.Op { return read(x) })

	t.routine("dot", "func(x, y []float32) float32")
	x, y := t.base("x"), t.base("y")
	t.sumTree(func(read reader) operand.Op { return t.op(t.VMULPS, t.load(read(x)), read(y)) })

	t.routine("shortfall", "func(x []float32, c float32) float32")
	x, c := t.base("x"), t.broadcast(t.argAddr("c"))
	t.sumTree(func(read reader) operand.Op { return t.op(t.VSUBPS, c, read(x)) })

	t.routine("squaredShortfall", "func(x []float32, c float32) float32")
	x, c = t.base("x"), t.broadcast(t.argAddr("c"))
	t.sumTree(func(read reader) operand.Op {
		d := t.op(t.VSUBPS, c, read(x))
		return t.op(t.VMULPS, d, d)
	})

	t.endBits()
}

// reader gives the vector of a column that a term is made from.
type reader func(column reg.Register) operand.Op

// readAt reads whole vectors, some elements on from an index.
func readAt(index reg.Register, elements int) reader {
	return func(column reg.Register) operand.Op { return element(column, index).Offset(4 * elements) }
}

// repeatWhileWhole runs body and advances i by step, a power of two, for as long as step elements are left before n.
// At the start, i is a multiple of step and at most n.
func (t *target) repeatWhileWhole(label string, i, n reg.Register, step int, body func()) {
	end := t.GP64()
	t.MOVQ(n, end)
	if step > 1 {
		t.ANDQ(operand.I32(int32(-step)), end)
	}
	t.CMPQ(i, end)
	t.JEQ(jump(label + "Done"))
	t.Label(label)
	body()
	t.ADDQ(operand.I32(int32(step)), i)
	t.CMPQ(i, end)
	t.JNE(jump(label))
	t.Label(label + "Done")
}

// sumTree finishes a routine that returns the sum of a term over the length of its parameter x.
func (t *target) sumTree(term func(reader) operand.Op) {
	n, i := t.length("x"), t.GP64()
	t.XORL(i.As32(), i.As32())
	zeros := func(lanes int) (sums []reg.VecVirtual) {
		for range lanes / t.lanes {
			sums = append(sums, t.zero())
		}
		return sums
	}
	accumulate := func(sums []reg.VecVirtual) {
		for v, sum := range sums {
			t.VADDPS(term(readAt(i, v*t.lanes)), sum, sum)
		}
	}
	halve := func(sums []reg.VecVirtual, lanes int) {
		for half := len(sums) / 2; half >= lanes/t.lanes; half /= 2 {
			for v := range half {
				t.VADDPS(sums[v+half], sums[v], sums[v])
			}
		}
	}
	group := zeros(treeGroup)
	t.CMPQ(n, operand.U8(treeLanes))
	t.JB(jump("short"))

	t.Comment("sums[j] += term(i+j), for j < 64")
	all := append(group, zeros(treeLanes-treeGroup)...) //nolint:gocritic // The group is the first lanes of all.
	t.repeatWhileWhole("rounds", i, n, treeLanes, func() { accumulate(all) })
	t.Comment("sums[j] += sums[j+32], then sums[j] += sums[j+16]")
	halve(all, treeGroup)

	t.Label("rest")
	t.Comment("sums[j] += term(i+j), for j < 16")
	t.repeatWhileWhole("groups", i, n, treeGroup, func() { accumulate(group) })
	t.NEGQ(i)
	t.ADDQ(n, i)
	t.JZ(jump("fold"))
	t.Comment("sums[j] += term(n-16+j), for the j that have not been added yet")
	window, ramp := t.GP64(), make([]uint32, 2*treeGroup)
	for j := range treeGroup {
		ramp[treeGroup+j] = math.MaxUint32
	}
	t.LEAQ(t.table("lastLanes", ramp...), window)
	for v, sum := range group {
		fresh := t.load(readAt(i, v*t.lanes)(window))
		t.VADDPS(t.op(t.VANDPS, fresh, term(readAt(n, v*t.lanes-treeGroup))), sum, sum)
	}

	t.Label("fold")
	halve(group, t.lanes)
	t.foldLanes(t.VADDPS, group[0])
	t.Label("done")
	t.VZEROUPPER() // Ahead of the store, which is an SSE instruction.
	t.Store(group[0].AsX(), t.ReturnIndex(0))
	t.RET()

	t.Label("short")
	t.CMPQ(n, operand.U8(treeGroup))
	t.JAE(jump("rest"))
	t.Comment("sums[0] += term(i)")
	t.repeatWhileWhole("singles", i, n, 1, func() {
		t.VADDPS(term(func(column reg.Register) operand.Op { return t.broadcast(element(column, i)) }), group[0], group[0])
	})
	t.JMP(jump("done"))
}

// foldLanes combines the upper half of v with the lower, until lane 0 holds the result.
func (t *target) foldLanes(combine func(...operand.Op), v reg.VecVirtual) {
	upper := t.vec()
	if t.wide {
		t.VEXTRACTF64X4(operand.U8(1), v, upper.AsY())
		combine(upper.AsY(), v.AsY(), v.AsY())
	}
	t.VEXTRACTF128(operand.U8(1), v.AsY(), upper.AsX())
	combine(upper.AsX(), v.AsX(), v.AsX())
	t.VMOVHLPS(v.AsX(), v.AsX(), upper.AsX())
	combine(upper.AsX(), v.AsX(), v.AsX())
	t.VMOVSHDUP(v.AsX(), upper.AsX())
	combine(upper.AsX(), v.AsX(), v.AsX())
}

// endBits compares floats as integers, since VMINPS and VMAXPS lose NaNs and the sign of zero. Its definition is asm's
// endBitsGo. It needs a whole vector.
func (t *target) endBits() {
	t.routine("endBits", "func(x []float32) (top, other uint32)")
	x, n := t.base("x"), t.length("x")
	last := t.load(readAt(n, -t.lanes)(x))
	ends := []reg.GPVirtual{t.GP32(), t.GP32()}
	// scan starts from the last vector, which covers the tail: an element may be seen twice.
	scan := func(label string, orders ...func(...operand.Op)) {
		i, best := t.GP64(), []reg.VecVirtual{t.load(last), t.load(last)}
		t.XORL(i.As32(), i.As32())
		for _, vectors := range []int{treeLanes / t.lanes, 1} {
			t.repeatWhileWhole(fmt.Sprint(label, vectors), i, n, vectors*t.lanes, func() {
				var loaded []reg.VecVirtual
				for v := range vectors {
					loaded = append(loaded, t.load(readAt(i, v*t.lanes)(x)))
				}
				for o, order := range orders {
					order(t.tournament(order, loaded), best[o], best[o])
				}
			})
		}
		for o, order := range orders {
			t.foldLanes(order, best[o])
			t.VMOVD(best[o].AsX(), ends[o])
		}
	}

	t.Comment("Guess from the last vector whether x has both signs")
	negative := t.maskBits(t.greater(t.zero(), last))
	t.DECQ(negative)
	t.CMPQ(negative, operand.U32(1<<t.lanes-2))
	t.JB(jump("bothSigns"))
	scan("oneSign", t.VPMAXUD, t.VPMINUD)
	differ := t.GP32()
	t.MOVL(ends[0], differ)
	t.XORL(ends[1], differ)
	t.JNS(jump("done"))
	t.Label("bothSigns")
	scan("bothSigns", t.VPMAXUD, t.VPMAXSD)
	t.Label("done")
	for o, end := range ends {
		t.Store(end, t.ReturnIndex(o))
	}
	t.ret()
}

// tournament combines vectors in pairs, then pairs of pairs.
func (t *target) tournament(combine func(...operand.Op), v []reg.VecVirtual) reg.VecVirtual {
	if len(v) == 1 {
		return v[0]
	}
	return t.op(combine, t.tournament(combine, v[:len(v)/2]), t.tournament(combine, v[len(v)/2:]))
}
