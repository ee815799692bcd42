package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// interleave is scheduled by hand because it moves values between lanes. It takes the whole vectors of a.
func interleave(t *target) {
	t.routine("interleave", "func(dst, a, b, c, d []uint32)")
	dst, n, i := t.base("dst"), t.length("a"), t.GP64()
	columns := []reg.Register{t.base("a"), t.base("b"), t.base("c"), t.base("d")}
	t.XORL(i.As32(), i.As32())
	t.repeatWhileWhole("vectors", i, n, t.lanes, func() {
		var v [4]reg.VecVirtual
		for j, column := range columns {
			v[j] = t.load(element(column, i))
		}
		t.Comment("Transpose within each 16 bytes: part p of row r becomes a, b, c, d of element 4p+r")
		for range 2 {
			v = [4]reg.VecVirtual{
				t.op(t.VUNPCKLPS, v[0], v[2]), t.op(t.VUNPCKHPS, v[0], v[2]),
				t.op(t.VUNPCKLPS, v[1], v[3]), t.op(t.VUNPCKHPS, v[1], v[3]),
			}
		}
		t.Comment("Put the parts in order, by taking the even ones and then the odd ones")
		for parts := t.lanes / 4; parts > 1; parts /= 2 {
			v = [4]reg.VecVirtual{t.parts(0, v[0], v[1]), t.parts(0, v[2], v[3]), t.parts(1, v[0], v[1]), t.parts(1, v[2], v[3])}
		}
		for j, row := range v {
			t.VMOVUPS(row, operand.Mem{Base: dst, Disp: 4 * t.lanes * j})
		}
		t.ADDQ(operand.I32(int32(16*t.lanes)), dst)
	})
	t.ret()
}

// parts returns every second 16 bytes of a and then of b, starting at the first or the second.
func (t *target) parts(start int, a, b reg.VecVirtual) reg.VecVirtual {
	v := t.vec()
	if t.wide {
		t.VSHUFF32X4([]operand.U8{0x88, 0xDD}[start], b, a, v)
	} else {
		t.VPERM2F128([]operand.U8{0x20, 0x31}[start], b, a, v)
	}
	return v
}
