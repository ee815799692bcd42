package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rank builds routines.Sorter's routine. An entry's place is the number of lesser ones, so the sort has no branch on the data.
// It first goes by distance alone, which takes half the time, and looks at rows only if that put two in one place. The
// inputs are followed by four entries that are less than none, and then by room for a vector.
func rank(t *target) {
	t.routine("rank", "func(inRows *int32, inD2 *float32, places *int32, rows []int32, d2 *float32)")
	r := ranker{t, t.arg("inRows"), t.arg("inD2"), t.arg("places"), t.length("rows"), t.splat(1<<32 - 1)}
	r.count("plain", false)
	sum := r.scatter("plainScatter")
	t.Comment("Without ties, the places add up to n(n-1)/2")
	t.LEAQ(operand.Mem{Base: r.n, Index: sum, Scale: 2}, sum)
	square := t.length("rows")
	t.IMULQ(square, square)
	t.CMPQ(sum, square)
	t.JEQ(jump("done"))
	r.count("tied", true)
	r.scatter("tiedScatter")
	t.Label("done")
	t.ret()
}

type ranker struct {
	*target
	rows, d2, places, n reg.GPVirtual
	minusOne            reg.VecVirtual
}

// increment sets sum to v + 1 in the mask's lanes, and to v in the others. On AVX-512, sum must hold v already.
func (r ranker) increment(mask reg.Register, v, sum reg.VecVirtual) {
	if r.wide {
		r.VPSUBD(r.minusOne, v, mask, sum)
	} else {
		r.VPSUBD(mask, v, sum)
	}
}

// count finds each entry's place. Distances are not negative, so they order as their bits do.
func (r ranker) count(label string, ties bool) {
	const unroll = 4
	i, j := r.GP64(), r.GP64()
	r.XORL(i.As32(), i.As32())
	r.Label(label)
	own := r.load(element(r.d2, i))
	var ownRows reg.VecVirtual
	if ties {
		ownRows = r.load(element(r.rows, i))
	}
	lesser := [2]reg.VecVirtual{r.zero(), r.zero()}
	r.XORL(j.As32(), j.As32())
	r.Label(label + "Others")
	for ahead := range unroll {
		bar := own
		if ties {
			r.Comment("bar = d2 + (rows[j] < row)")
			bar = r.load(own)
			r.increment(r.greater(ownRows, r.broadcast(element(r.rows, j).Offset(4*ahead))), own, bar)
		}
		sum := lesser[ahead%2]
		r.increment(r.greater(bar, r.broadcast(element(r.d2, j).Offset(4*ahead))), sum, sum)
	}
	r.ADDQ(operand.U8(unroll), j)
	r.CMPQ(j, r.n)
	r.JLT(jump(label + "Others"))
	r.VMOVUPS(r.op(r.VPADDD, lesser[0], lesser[1]), element(r.places, i))
	r.ADDQ(operand.U8(r.lanes), i)
	r.CMPQ(i, r.n)
	r.JLT(jump(label))
}

// scatter moves each entry to its place in the output, and returns the sum of the places.
func (r ranker) scatter(label string) (sum reg.GPVirtual) {
	rows, d2, i, place, value, sum := r.base("rows"), r.arg("d2"), r.length("rows"), r.GP64(), r.GP32(), r.GP64()
	r.XORL(sum.As32(), sum.As32())
	r.Label(label)
	r.MOVL(element(r.places, i).Offset(-4), place.As32())
	r.ADDQ(place, sum)
	for _, column := range [][2]reg.GPVirtual{{r.rows, rows}, {r.d2, d2}} {
		r.MOVL(element(column[0], i).Offset(-4), value)
		r.MOVL(value, element(column[1], place))
	}
	r.DECQ(i)
	r.JNZ(jump(label))
	return sum
}
