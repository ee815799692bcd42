package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// collateAhead is how many runs ahead routines.Collate prefetches.
const collateAhead = 32

// collate builds routines.Collate's routine. It copies 16 elements at a time, and stops at the first run for which that would
// leave a slice. Each run is three int32: source, start and length.
func collate(t *target) {
	t.routine("collate", "func(dst []int32, sources [][]int32, run *int32, runs int) (left, written int)")
	dst, sources, run, runs := t.base("dst"), t.base("sources"), t.arg("run"), t.arg("runs")
	room, sourceCount, written := t.length("dst"), t.length("sources"), t.GP64()
	t.XORL(written.As32(), written.As32())

	// decode reads a run, and the header of its source. Negative fields read as too large.
	decode := func(ahead int, otherwise string) (header operand.Mem, start, length reg.GPVirtual) {
		source, start, length := t.GP64(), t.GP64(), t.GP64()
		for i, field := range []reg.GPVirtual{source, start, length} {
			t.MOVL(operand.Mem{Base: run, Disp: 12*ahead + 4*i}, field.As32())
		}
		t.CMPQ(source, sourceCount)
		t.JAE(jump(otherwise))
		t.LEAQ(operand.Mem{Base: source, Index: source, Scale: 2}, source)
		return operand.Mem{Base: sources, Index: source, Scale: 8}, start, length
	}
	address := func(header operand.Mem, start reg.GPVirtual) reg.GPVirtual {
		t.SHLQ(operand.U8(2), start)
		t.ADDQ(header, start)
		return start
	}

	t.Label("run")
	t.CMPQ(runs, operand.U8(collateAhead))
	t.JLE(jump("check"))
	header, start, length := decode(collateAhead, "check")
	from := address(header, start)
	t.PREFETCHT0(operand.Mem{Base: from})
	t.PREFETCHT0(operand.Mem{Base: from, Disp: 63})
	t.PREFETCHT0(element(from, length))

	t.Label("check")
	header, start, length = decode(0, "done")
	for _, side := range []struct{ start, limit operand.Op }{{start, header.Offset(8)}, {written, room}} {
		end := t.GP64()
		t.LEAQ(operand.Mem{Base: side.start.(reg.Register), Index: length, Scale: 1, Disp: 16}, end)
		t.CMPQ(end, side.limit)
		t.JHI(jump("done"))
	}
	from, to := address(header, start), t.GP64()
	t.LEAQ(element(dst, written), to)
	t.ADDQ(length, written)

	t.Label("copy")
	for offset := 0; offset < 64; offset += 4 * t.lanes {
		t.VMOVUPS(t.load(operand.Mem{Base: from, Disp: offset}), operand.Mem{Base: to, Disp: offset})
	}
	t.ADDQ(operand.U8(64), from)
	t.ADDQ(operand.U8(64), to)
	t.SUBQ(operand.U8(16), length)
	t.JGT(jump("copy"))
	t.ADDQ(operand.U8(12), run)
	t.DECQ(runs)
	t.JNZ(jump("run"))

	t.Label("done")
	t.Store(runs, t.Return("left"))
	t.Store(written, t.Return("written"))
	t.ret()
}
