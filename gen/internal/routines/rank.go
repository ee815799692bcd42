package main

import (
	"math"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// ranking holds routines.Sorter's routine.
var ranking = []definition{{"rank", "(inRows *int32, inD2 *float32, places *int32, rows []int32, d2 *float32)", rank}}

// rank sorts with no branch on the data: an entry's place is the number of lesser ones. It first goes by distance alone,
// which takes half the time, and looks at rows only if that put two in one place. The inputs are followed by four entries
// that are less than none, and then by room for a vector.
func rank(r *routine) {
	k := ranker{r, r.arg("inRows"), r.arg("inD2"), r.arg("places"), r.length("rows"), r.splat(math.MaxUint32)}
	k.count("plain", false)
	sum := k.scatter("plainScatter")
	r.Comment("Without ties, the places add up to n(n-1)/2")
	r.Do(op.Address, sum, at(k.n, 0).Indexed(sum, 2))
	square := r.length("rows")
	r.Do(op.Mul, square, square)
	r.JumpIf(sum, op.Equal, square, "done")
	k.count("tied", true)
	k.scatter("tiedScatter")
	r.Mark("done")
	r.Return()
}

type ranker struct {
	*routine
	rows, d2, places, n reg
	minusOne            reg
}

// incremented returns v + 1 in the mask's lanes, and v in the others.
func (k ranker) incremented(mask, v reg) reg {
	if !k.ISA.Predicated {
		return k.Vector(op.SubI32, v, mask)
	}
	sum := k.copyOf(v)
	k.Apply(machine.Operation{Op: op.SubI32, Dst: sum, X: sum, Y: k.minusOne, Mask: mask})
	return sum
}

// count finds each entry's place. Distances are not negative, so they order as their bits do.
func (k ranker) count(loop label, ties bool) {
	const unroll = 4
	k.eachVector(loop, k.n, func(i reg) {
		own := k.load(element(k.d2, i))
		var ownRows reg
		if ties {
			ownRows = k.load(element(k.rows, i))
		}
		lesser := [2]reg{k.zero(), k.zero()}
		k.eachStep(loop+"Others", k.n, unroll, func(j reg) {
			for ahead := range unroll {
				other := func(column reg) reg { return k.broadcast(element(column, j).Offset(laneSize * ahead)) }
				bound := own
				if ties {
					k.Comment("bound = d2 + (rows[j] < row)")
					bound = k.incremented(k.greater(ownRows, other(k.rows)), own)
				}
				sum := lesser[ahead%2]
				k.Move(sum, k.incremented(k.greater(bound, other(k.d2)), sum))
			}
		})
		k.store(element(k.places, i), k.Vector(op.AddI32, lesser[0], lesser[1]))
	})
}

// scatter moves each entry to its place in the output, and returns the sum of the places.
func (k ranker) scatter(loop label) (sum reg) {
	rows, d2, i, sum := k.base("rows"), k.arg("d2"), k.length("rows"), k.integer(op.Clear)
	entry := func(column reg) reg { return k.integer(op.Set, element(column, i).Offset(-laneSize)) }
	k.Mark(loop)
	place := entry(k.places)
	k.Do(op.Add, sum, place)
	k.Do(op.Set, element(rows, place), entry(k.rows))
	k.Do(op.Set, element(d2, place), entry(k.d2))
	k.countDown(i, loop)
	return sum
}
