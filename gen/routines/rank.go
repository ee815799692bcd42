package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rank builds asm.Sorter's routine. A key's place is the number of smaller keys, so the sort has no branch on the data. The
// keys are padded to a multiple of 8 with keys that are smaller than none.
func rank(t *target) {
	t.routine("rank", "func(keys, places []int64, rows []int32, d2 []float32)")
	keys, places, n := t.base("keys"), t.base("places"), t.length("rows")
	i, j := t.GP64(), t.GP64()
	at := func(base, index reg.Register, ahead int) operand.Mem {
		return operand.Mem{Base: base, Index: index, Scale: 8, Disp: 8 * ahead}
	}
	minusOne := t.splat(1<<32 - 1)
	t.XORL(i.As32(), i.As32())

	t.Label("vector")
	own := t.load(at(keys, i, 0))
	smaller := [2]reg.VecVirtual{t.zero(), t.zero()}
	t.XORL(j.As32(), j.As32())
	t.Label("others")
	t.Comment("smaller += keys[j] < own")
	const unroll = 8
	for ahead := range unroll {
		sum, other, mask := smaller[ahead%2], t.vec(), t.mask()
		t.VPBROADCASTQ(at(keys, j, ahead), other)
		t.VPCMPGTQ(other, own, mask)
		if t.wide {
			t.VPSUBQ(minusOne, sum, mask, sum)
		} else {
			t.VPSUBQ(mask, sum, sum)
		}
	}
	t.ADDQ(operand.U8(unroll), j)
	t.CMPQ(j, n)
	t.JLT(jump("others"))
	t.VMOVUPS(t.op(t.VPADDQ, smaller[0], smaller[1]), at(places, i, 0))
	t.ADDQ(operand.U8(t.lanes/2), i)
	t.CMPQ(i, n)
	t.JLT(jump("vector"))

	rows, d2, place, key := t.base("rows"), t.base("d2"), t.GP64(), t.GP64()
	t.Label("scatter")
	t.Comment("rows[place], d2[place] = the halves of the key")
	t.MOVQ(at(places, n, -1), place)
	t.MOVQ(at(keys, n, -1), key)
	t.MOVL(key.As32(), element(rows, place))
	t.SHRQ(operand.U8(32), key)
	t.MOVL(key.As32(), element(d2, place))
	t.DECQ(n)
	t.JNZ(jump("scatter"))
	t.ret()
}
