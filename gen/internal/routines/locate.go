package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of routines.Table.
const (
	tableOrigin = 16 * iota
	tableScale
	tableLast
	tableClearLo
	tableClearHi
	tableSpan
	tableRowBins
	tablePlaneBins = tableRowBins + 4
	tableStarts    = tableRowBins + 8
	tableColumns   = tableStarts + sliceSize
)

// locating holds the routines that lead from queries to ranges of points. Each reports whether it could.
func locating(t *target) {
	const tile = "tile *[16]float32, lanes uint32, solid bool, box *[3]float32"
	t.routine("enclose", "func("+tile+") bool")
	t.enclose()
	t.verdict()

	t.routine("cover", "func(table *[4]float32, box *[3]float32, ranges *int32) bool")
	t.cover(t.loadBox())
	t.verdict()

	t.routine("locate", "func("+tile+", table *[4]float32, ranges *int32) bool")
	t.prefetch(t.cover(t.enclose()))
	t.verdict()
}

// verdict returns true, or false from the label "decline".
func (t *target) verdict() {
	for i, result := range []operand.U8{1, 0} {
		if i > 0 {
			t.Label("decline")
		}
		r := t.GP8()
		t.MOVB(result, r)
		t.Store(r, t.ReturnIndex(0))
		t.ret()
	}
}

// quad is target.op for vectors of four lanes.
func (t *target) quad(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := t.XMM()
	instruction(b, a, v)
	return v
}

// loadBox reads the parameter box a float at a time, as Go has just written it: a wider load would wait for those stores.
func (t *target) loadBox() (lo, hi reg.Register) {
	box := t.arg("box")
	corner := func(offset int) reg.Register {
		v := t.XMM()
		t.VMOVSS(at(box, offset), v)
		for lane := 1; lane < 4; lane++ {
			t.VINSERTPS(operand.U8(lane<<4), at(box, offset+4*lane), v, v)
		}
		return v
	}
	return corner(boxLo), corner(boxHi)
}

// laneMask returns the mask whose lanes are the bits of the parameter lanes.
func (t *target) laneMask() reg.Register {
	if t.wide {
		m := t.K()
		t.KMOVW(t.Load(t.Param("lanes"), t.GP32()), m)
		return m
	}
	own := t.load(t.table("laneBits", 1, 2, 4, 8, 16, 32, 64, 128))
	return t.op(t.VPCMPEQD, t.op(t.VANDPS, t.broadcast(t.argAddr("lanes")), own), own)
}

// fillIdle gives the lanes outside the parameter lanes the values of the first inside it.
func (t *target) fillIdle(vectors []reg.VecVirtual) {
	t.Comment("Idle lanes copy the first that asks")
	active, lane := t.laneMask(), t.GP32()
	t.TZCNTL(t.argAddr("lanes"), lane)
	first := t.broadcast(lane)
	for _, v := range vectors {
		t.VMOVUPS(t.blend(active, v, t.op(t.VPERMPS, first, v)), v)
	}
}

// query loads x, y, z or r, by number, from the parameter tile.
func (t *target) query(column int) reg.VecVirtual {
	return t.load(at(t.arg("tile"), 4*maxLanes*column))
}

// enclose stores and returns the least and greatest x, y, z and r of the lanes, and declines if a lane is invalid.
func (t *target) enclose() (lo, hi reg.Register) {
	q := []reg.VecVirtual{t.query(0), t.query(1), t.zero(), t.query(3)}
	t.CMPB(t.argAddr("solid"), operand.U8(0))
	t.JEQ(jump("loaded"))
	t.VMOVUPS(at(t.arg("tile"), 4*maxLanes*2), q[2])
	t.Label("loaded")
	// A predicted jump also spares whole tiles the wait for their mask.
	t.CMPL(t.argAddr("lanes"), operand.U32(1<<t.lanes-1))
	t.JEQ(jump("whole"))
	t.fillIdle(q)
	t.Label("whole")
	box := t.arg("box")
	fold := func(instruction func(...operand.Op), offset int) reg.Register {
		pair := func(a, b reg.VecVirtual) reg.VecVirtual {
			return t.op(instruction, t.op(t.VUNPCKLPS, a, b), t.op(t.VUNPCKHPS, a, b))
		}
		t.Comment("Transpose while folding, to x, y, z, r")
		xy, zr := pair(q[0], q[1]), pair(q[2], q[3])
		v, upper := t.op(instruction, t.op(t.VUNPCKLPD, xy, zr), t.op(t.VUNPCKHPD, xy, zr)), t.YMM()
		if t.wide {
			t.VEXTRACTF64X4(operand.U8(1), v, upper)
			instruction(upper, v.AsY(), v.AsY())
		}
		t.VEXTRACTF128(operand.U8(1), v.AsY(), upper.AsX())
		corner := t.quad(instruction, v.AsX(), upper.AsX())
		t.VMOVUPS(corner, at(box, offset))
		return corner
	}
	lo, hi = fold(t.VMINPS, boxLo), fold(t.VMAXPS, boxHi)

	t.Comment("Only finite numbers give zero less themselves, and a valid lane has r >= (x-x | y-y) | (z-z | r-r)")
	spoilt := func(a, b reg.VecVirtual) reg.VecVirtual {
		return t.op(t.VORPS, t.op(t.VSUBPS, a, a), t.op(t.VSUBPS, b, b))
	}
	valid := t.maskBits(t.compare(t.op(t.VORPS, spoilt(q[0], q[1]), spoilt(q[2], q[3])), lessEqual, q[3]))
	t.CMPL(valid.As32(), operand.U32(1<<t.lanes-1))
	t.JNE(jump("decline"))
	return lo, hi
}

// prefetch fetches what the tiles after this one will need. They move along the same rows, of which only the last has not
// been read before. Hardware is slow to pick that stream out from the others.
func (t *target) prefetch(lastEntry, lastPoint reg.GPVirtual) {
	const ahead, line = 384, 64
	table, column := t.arg("table"), t.GP64()
	t.PREFETCHT0(at(lastEntry, ahead))
	t.PREFETCHT0(at(lastEntry, ahead+line))
	for axis := range 3 {
		if axis == 2 {
			t.CMPB(t.argAddr("solid"), operand.U8(0))
			t.JEQ(jump("prefetched"))
		}
		t.MOVQ(at(table, tableColumns+axis*sliceSize), column)
		t.PREFETCHT0(element(column, lastPoint).Offset(ahead))
		t.PREFETCHT0(element(column, lastPoint).Offset(ahead + line))
	}
	t.Label("prefetched")
}

// cover fills the parameter ranges for a box, or declines. It returns the address of the last entry that it read in the
// table, and that entry.
func (t *target) cover(lo, hi reg.Register) (lastEntry, lastPoint reg.GPVirtual) {
	table := t.arg("table")
	first, last := t.coveredBins(table, lo, hi)
	lane := func(v reg.Register, i operand.U8) reg.GPVirtual {
		r := t.GP64()
		t.VPEXTRD(i, v, r.As32())
		return r
	}
	t.Comment("The reach covers width x rows x planes bins")
	ones := t.XMM()
	t.VPCMPEQD(ones, ones, ones)
	count := t.quad(t.VPSUBD, t.quad(t.VPSUBD, last, first), ones)
	width, rows, planes, total := lane(count, 0), lane(count, 1), lane(count, 2), t.GP64()
	t.MOVQ(rows, total)
	t.IMULQ(planes, total)
	t.CMPQ(total, operand.U8(maxRanges))
	t.JA(jump("decline"))
	out := t.arg("ranges")
	t.MOVQ(operand.I32(0), at(out, rangesNext))
	t.MOVQ(total, at(out, rangesLen))

	corner, y, z, rowBins, planeBins := lane(first, 0), lane(first, 1), lane(first, 2), t.GP64(), t.GP64()
	t.MOVL(at(table, tableRowBins), rowBins.As32())
	t.MOVL(at(table, tablePlaneBins), planeBins.As32())
	t.IMULQ(rowBins, y)
	t.IMULQ(planeBins, z)
	t.ADDQ(y, corner)
	t.ADDQ(z, corner)
	t.SHLQ(operand.U8(2), corner)
	t.ADDQ(at(table, tableStarts), corner)

	row, left, start := t.GP64(), t.GP64(), t.GP64()
	t.Label("plane")
	t.MOVQ(corner, row)
	t.MOVQ(rows, left)
	t.Label("row")
	t.MOVL(at(row, 0), start.As32())
	t.MOVL(start.As32(), at(out, 0))
	t.MOVL(element(row, width), start.As32())
	t.MOVL(start.As32(), at(out, 4))
	t.ADDQ(operand.U8(8), out)
	t.LEAQ(element(row, rowBins), row)
	t.DECQ(left)
	t.JNE(jump("row"))
	t.LEAQ(element(corner, planeBins), corner)
	t.DECQ(planes)
	t.JNE(jump("plane"))
	t.SUBQ(rowBins, width)
	t.LEAQ(element(row, width), row)
	return row, start
}

// coveredBins returns the first and last bins within reach of a box, or declines. Both are inside the grid.
func (t *target) coveredBins(table, lo, hi reg.Register) (first, last reg.Register) {
	t.Comment("reach = r*(1 + 2^-21) + 2^-73")
	reach := t.XMM()
	t.VSHUFPS(operand.U8(0xff), hi, hi, reach)
	t.VMULPS(t.splatFloat(1+0x1p-21).AsX(), reach, reach)
	t.VADDPS(t.splatFloat(0x1p-73).AsX(), reach, reach)
	lo, hi = t.quad(t.VSUBPS, lo, reach), t.quad(t.VADDPS, hi, reach)

	t.Comment("The table's limits")
	const above operand.U8 = 0x1e
	var ok reg.VecVirtual
	require := func(a reg.Register, predicate operand.U8, b operand.Op) {
		holds := t.XMM()
		if t.VCMPPS(predicate, b, a, holds); ok != nil {
			t.VANDPS(ok, holds, holds)
		}
		ok = holds
	}
	require(lo, lessEqual, hi)
	require(t.quad(t.VSUBPS, hi, lo), less, at(table, tableSpan))
	require(lo, above, at(table, tableClearLo))
	require(hi, less, at(table, tableClearHi))
	all := t.GP32()
	t.VMOVMSKPS(ok, all)
	t.CMPL(all, operand.U8(0b1111))
	t.JNE(jump("decline"))

	zero := t.zero().AsX()
	bin := func(v reg.Register) reg.Register {
		place := t.quad(t.VMULPS, t.quad(t.VSUBPS, v, at(table, tableOrigin)), at(table, tableScale))
		t.VCVTTPS2DQ(t.quad(t.VMINPS, t.quad(t.VMAXPS, place, zero), at(table, tableLast)), place)
		return place
	}
	return bin(lo), bin(hi)
}
