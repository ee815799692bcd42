package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The shape of the tree that every sum follows, whatever the vector width. Its definition is package routines' type tree.
const (
	treeLanes = 64 // Enough running sums to hide the latency of adding.
	treeGroup = 16 // What is left of a column is taken in groups of the widest vector.
)

// reductions are scheduled by hand because they work across lanes, where compiled kernels work within one.
var reductions = []definition{
	{"sum", "(x []float32) float32", func(r *routine) {
		x := r.base("x")
		r.sumTree(func(read reader) machine.Operand { return read(x) })
	}},
	{"dot", "(x, y []float32) float32", func(r *routine) {
		x, y := r.base("x"), r.base("y")
		r.sumTree(func(read reader) machine.Operand { return r.Vector(op.MulF32, r.inRegister(read(x)), read(y)) })
	}},
	{"shortfall", "(x []float32, c float32) float32", func(r *routine) {
		x, c := r.base("x"), r.broadcast(r.Param("c"))
		r.sumTree(func(read reader) machine.Operand { return r.Vector(op.SubF32, c, read(x)) })
	}},
	{"squaredShortfall", "(x []float32, c float32) float32", func(r *routine) {
		x, c := r.base("x"), r.broadcast(r.Param("c"))
		r.sumTree(func(read reader) machine.Operand {
			d := r.Vector(op.SubF32, c, read(x))
			return r.Vector(op.MulF32, d, d)
		})
	}},
	{"endBits", "(x []float32) (top, other uint32)", endBits},
}

// reader gives the vector of a column that a term is made from.
type reader func(column reg) machine.Operand

// readAt reads whole vectors, some elements on from an index.
func readAt(index reg, elements int) reader {
	return func(column reg) machine.Operand { return vectorAt(column, index, elements) }
}

func (r *routine) inRegister(v machine.Operand) reg {
	if from, ok := v.(mem); ok {
		return r.load(from)
	}
	return v.(reg)
}

// sumTree finishes a routine that returns the sum of a term over the length of its parameter x.
func (r *routine) sumTree(term func(reader) machine.Operand) {
	n, i := r.length("x"), r.integer(op.Clear)
	var sums []reg
	widen := func(lanes int) []reg {
		for len(sums) < lanes/r.lanes {
			sums = append(sums, r.zero())
		}
		return sums
	}
	accumulate := func(sums []reg) {
		for v, sum := range sums {
			r.update(op.AddF32, sum, term(readAt(i, v*r.lanes)))
		}
	}
	halve := func(sums []reg, lanes int) {
		for half := len(sums) / 2; half >= lanes/r.lanes; half /= 2 {
			for v := range half {
				r.update(op.AddF32, sums[v], sums[v+half])
			}
		}
	}
	group := widen(treeGroup)
	r.JumpIf(n, op.Below, imm(treeLanes), "short")

	r.Comment("sums[j] += term(i+j), for j < 64")
	all := widen(treeLanes)
	r.repeatWhileWhole("rounds", i, n, treeLanes, func() { accumulate(all) })
	r.Comment("sums[j] += sums[j+32], then sums[j] += sums[j+16]")
	halve(all, treeGroup)

	r.Mark("rest")
	r.Comment("sums[j] += term(i+j), for j < 16")
	r.repeatWhileWhole("groups", i, n, treeGroup, func() { accumulate(group) })
	r.Do(op.Negate, i)
	r.Tested(op.Add, i, n)
	r.Branch(op.Equal, "fold")
	r.Comment("sums[j] += term(n-16+j), for the j that have not been added yet")
	var ones machine.Constant
	for j := range ones {
		ones[j] = math.MaxUint32
	}
	window := r.integer(op.Address, r.File.Pool(machine.Constant{}, ones))
	for v, sum := range group {
		fresh := r.load(vectorAt(window, i, v*r.lanes))
		r.update(op.AddF32, sum, r.Vector(op.AndBits, fresh, term(readAt(n, v*r.lanes-treeGroup))))
	}

	r.Mark("fold")
	halve(group, r.lanes)
	r.Do(op.StoreFirstLane, r.Result(0), r.fold(op.AddF32, group[0]))
	r.Return()

	r.Mark("short")
	r.JumpIf(n, op.AboveEqual, imm(treeGroup), "rest")
	r.Comment("sums[0] += term(i)")
	r.repeatWhileWhole("singles", i, n, 1, func() {
		r.update(op.AddF32, group[0], term(func(column reg) machine.Operand { return r.broadcast(element(column, i)) }))
	})
	r.Do(op.StoreFirstLane, r.Result(0), group[0].Quad())
	r.Return()
}

// endBits compares floats as integers, since comparing them as floats loses NaNs and the sign of zero. Its definition is
// package routines' endBitsGo. It needs a whole vector.
func endBits(r *routine) {
	x, n := r.base("x"), r.length("x")
	last := r.load(vectorAt(x, n, -r.lanes))
	ends := [2]reg{r.New(machine.Integers), r.New(machine.Integers)}
	// scan starts from the last vector, which covers the tail: an element may be seen twice.
	scan := func(name string, orders ...op.Op) {
		best, i := [2]reg{r.copyOf(last), r.copyOf(last)}, r.integer(op.Clear)
		for _, vectors := range []int{treeLanes / r.lanes, 1} {
			r.repeatWhileWhole(label(fmt.Sprint(name, vectors)), i, n, vectors*r.lanes, func() {
				var loaded []reg
				for v := range vectors {
					loaded = append(loaded, r.load(vectorAt(x, i, v*r.lanes)))
				}
				for o, order := range orders {
					r.update(order, best[o], r.pairwise(order, loaded))
				}
			})
		}
		for o, order := range orders {
			r.Do(op.ToInteger, ends[o], r.fold(order, best[o]), imm(0))
		}
	}

	r.Comment("Guess from the last vector whether x has both signs")
	negative := r.integer(op.MaskBits, r.greater(r.zero(), last))
	r.Do(op.Decrement, negative)
	r.JumpIf(negative, op.Below, r.allLanes()-1, "bothSigns")
	scan("oneSign", op.MaxU32, op.MinU32)
	differ := r.integer(op.Set, ends[0].Int32())
	r.Tested(op.Xor, differ, ends[1].Int32())
	r.Branch(op.NotNegative, "done")
	r.Mark("bothSigns")
	scan("bothSigns", op.MaxU32, op.MaxI32)
	r.Mark("done")
	r.leave(ends[0], ends[1])
}

// pairwise combines vectors in pairs, then pairs of pairs.
func (r *routine) pairwise(combine op.Op, v []reg) reg {
	if len(v) == 1 {
		return v[0]
	}
	return r.Vector(combine, r.pairwise(combine, v[:len(v)/2]), r.pairwise(combine, v[len(v)/2:]))
}
