package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// compaction is scheduled by hand because where an element goes depends on the lanes before it.
func compaction(t *target) {
	t.count()
	t.compact()
}

// count adds up a mask of whole 64-byte rounds.
func (t *target) count() {
	t.routine("count", "func(mask []bool) int")
	mask, n, i := t.base("mask"), t.length("mask"), t.GP64()
	t.XORL(i.As32(), i.As32())
	zero, sums := t.zero(), t.zero()
	for _, pass := range []struct {
		label string
		bytes int
	}{{"fours", 256}, {"rounds", 64}} {
		t.repeatWhileWhole(pass.label, i, n, pass.bytes, func() {
			at := operand.Mem{Base: mask, Index: i, Scale: 1}
			bytes := t.load(at)
			for offset := 4 * t.lanes; offset < pass.bytes; offset += 4 * t.lanes {
				t.VPADDB(at.Offset(offset), bytes, bytes)
			}
			t.Comment("sums[j] += the sum of bytes[8j:8j+8]")
			t.VPSADBW(zero, bytes, bytes)
			t.VPADDD(bytes, sums, sums)
		})
	}
	total := t.GP64()
	t.foldLanes(t.VPADDD, sums)
	t.VMOVD(sums.AsX(), total.As32())
	t.Store(total, t.ReturnIndex(0))
	t.ret()
}

// compact takes the whole vectors of x. It never writes past dst, which is what lets a caller keep the rest of a buffer.
func (t *target) compact() {
	t.routine("compact", "func(dst, x []float32, keep []bool) int")
	dst, room, x, n, keep := t.base("dst"), t.length("dst"), t.base("x"), t.length("x"), t.base("keep")
	i, out, lastStore := t.GP64(), t.GP64(), t.GP64()
	t.XORL(i.As32(), i.As32())
	t.XORL(out.As32(), out.As32())
	t.LEAQ(operand.Mem{Base: room, Disp: -t.lanes}, lastStore)
	zero := t.zero()
	kept := func() reg.Register {
		flags := t.vec()
		t.VPMOVZXBD(operand.Mem{Base: keep, Index: i, Scale: 1}, flags)
		return t.greater(flags, zero)
	}

	t.Comment("While dst has room for a whole vector, pack the kept lanes and store them all")
	t.repeatWhileWhole("vectors", i, n, t.lanes, func() {
		t.CMPQ(out, lastStore)
		t.JG(jump("vectorsDone"))
		p := t.packer(kept())
		p.store(t.load(element(x, i)), element(dst, out))
		t.ADDQ(p.count, out)
	})

	t.Comment("Then copy the last few one at a time")
	t.repeatWhileWhole("singles", i, n, t.lanes, func() {
		lanes, from, value := t.maskBits(kept()), t.GP64(), t.GP32()
		t.TESTQ(lanes, lanes)
		t.JZ(jump("next"))
		t.Label("lane")
		t.CMPQ(out, room)
		t.JAE(jump("singlesDone"))
		t.TZCNTQ(lanes, from)
		t.ADDQ(i, from)
		t.MOVL(element(x, from), value)
		t.MOVL(value, element(dst, out))
		t.INCQ(out)
		t.BLSRQ(lanes, lanes)
		t.JNZ(jump("lane"))
		t.Label("next")
	})
	t.Store(out, t.ReturnIndex(0))
	t.ret()
}
