package main

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The layout of routines.Table.
const (
	tableOrigin = machine.QuadSize * iota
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

const tileParams = "tile *[16]float32, lanes uint32, hasZ bool, box *[3]float32"

// locating holds the routines that lead from queries to ranges of points. Each reports whether it could.
var locating = []definition{
	{"enclose", "(" + tileParams + ") bool", orDecline(func(r *routine) { r.enclose() })},
	{"cover", "(table *[4]float32, box *[3]float32, ranges *int32) bool", orDecline(func(r *routine) { r.cover(r.loadBox()) })},
	{"locate", "(" + tileParams + ", table *[4]float32, ranges *int32) bool", orDecline(func(r *routine) {
		r.prefetch(r.cover(r.enclose()))
	})},
}

// orDecline makes a routine that returns true after its body, or false from the label "decline".
func orDecline(body func(*routine)) func(*routine) {
	return func(r *routine) {
		body(r)
		r.leave(imm(1))
		r.Mark("decline")
		r.leave(imm(0))
	}
}

// loadBox reads the parameter box a float at a time, as Go has just written it: a wider load would wait for those stores.
func (r *routine) loadBox() (lo, hi reg) {
	box := r.arg("box")
	lo, hi = r.NewVector().Quad(), r.NewVector().Quad()
	r.Do(op.LoadQuad, lo, at(box, boxLo))
	r.Do(op.LoadQuad, hi, at(box, boxHi))
	return lo, hi
}

// enclose stores and returns the least and greatest x, y, z and r of the lanes, and declines if a lane is invalid.
func (r *routine) enclose() (lo, hi reg) {
	q := []reg{r.query(0), r.query(1), r.zero(), r.query(queryRadius)}
	r.JumpIf(r.Param("hasZ"), op.Equal, imm(0), "loaded")
	r.Do(op.Load, q[queryZ], r.queryColumn(queryZ))
	r.Mark("loaded")
	// A predicted jump also spares whole tiles the wait for their mask.
	r.JumpIf(r.Param("lanes"), op.Equal, r.allLanes(), "whole")
	r.fillIdle(q)
	r.Mark("whole")
	box := r.arg("box")
	corner := func(extreme op.Op, offset int) reg {
		zipped := func(low, high op.Op, a, b reg) reg {
			return r.Vector(extreme, r.Vector(low, a, b), r.Vector(high, a, b))
		}
		r.Comment("Transpose while folding, to x, y, z, r")
		xy, zr := zipped(op.ZipLow, op.ZipHigh, q[0], q[1]), zipped(op.ZipLow, op.ZipHigh, q[2], q[3])
		v := r.Fold(extreme, zipped(op.ZipLowPairs, op.ZipHighPairs, xy, zr), machine.QuadSize)
		r.store(at(box, offset), v)
		return v
	}
	lo, hi = corner(op.LesserF32, boxLo), corner(op.GreaterF32, boxHi)

	r.Comment("Only finite numbers give zero less themselves, and a valid lane has r >= (x-x | y-y) | (z-z | r-r)")
	eitherNonFinite := func(a, b reg) reg { return r.Vector(op.OrBits, r.nonFinite(a), r.nonFinite(b)) }
	least := r.Vector(op.OrBits, eitherNonFinite(q[0], q[1]), eitherNonFinite(q[2], q[3]))
	valid := r.integer(op.MaskBits, r.CompareLanes(op.CompareF32, least, op.LessEqual, q[queryRadius]))
	r.JumpIf(valid.Int32(), op.NotEqual, r.allLanes(), "decline")
	return lo, hi
}

// prefetch fetches what the tiles after this one will need. They move along the same rows, of which only the last has not
// been read before. Hardware is slow to pick that stream out from the others.
func (r *routine) prefetch(lastEntry, lastPoint reg) {
	const ahead = 384
	twoLines := func(from mem) {
		r.Do(op.Prefetch, nil, from.Offset(ahead))
		r.Do(op.Prefetch, nil, from.Offset(ahead+machine.CacheLine))
	}
	table := r.arg("table")
	twoLines(at(lastEntry, 0))
	for axis := range 3 {
		if axis == 2 {
			r.JumpIf(r.Param("hasZ"), op.Equal, imm(0), "prefetched")
		}
		twoLines(element(r.integer(op.Set, at(table, tableColumns+axis*sliceSize)), lastPoint))
	}
	r.Mark("prefetched")
}

// cover fills the parameter ranges for a box, or declines. It returns the address of the last entry that it read in the
// table, and that entry.
func (r *routine) cover(lo, hi reg) (lastEntry, lastPoint reg) {
	table := r.arg("table")
	first, last := r.coveredBins(table, lo, hi)
	r.Comment("The reach covers width x rows x planes bins")
	minusOnes := r.NewVector().Quad()
	r.Do(op.MinusOnes, minusOnes)
	count := r.Vector(op.SubI32, r.Vector(op.SubI32, last, first), minusOnes)
	width, rows, planes := r.lane(count, 0), r.lane(count, 1), r.lane(count, 2)
	total := r.integer(op.Set, rows)
	r.Do(op.Mul, total, planes)
	r.JumpIf(total, op.Above, imm(maxRanges), "decline")
	out := r.arg("ranges")
	r.Do(op.Set, at(out, rangesNext), imm(0))
	r.Do(op.Set, at(out, rangesLen), total)

	corner, y, z := r.lane(first, 0), r.lane(first, 1), r.lane(first, 2)
	rowBins, planeBins := r.integer(op.Set, at(table, tableRowBins).Int32()), r.integer(op.Set, at(table, tablePlaneBins).Int32())
	r.Do(op.Mul, y, rowBins)
	r.Do(op.Mul, z, planeBins)
	r.Do(op.Add, corner, y)
	r.Do(op.Add, corner, z)
	r.Do(op.ShiftLeft, corner, imm(2))
	r.Do(op.Add, corner, at(table, tableStarts))

	r.Mark("plane")
	row, left := r.integer(op.Set, corner), r.integer(op.Set, rows)
	r.Mark("row")
	r.Do(op.Set, at(out, 0).Int32(), r.integer(op.Set, at(row, 0).Int32()))
	end := r.integer(op.Set, element(row, width))
	r.Do(op.Set, at(out, rangeHi).Int32(), end)
	r.Do(op.Add, out, imm(rangeSize))
	r.Do(op.Address, row, element(row, rowBins))
	r.countDown(left, "row")
	r.Do(op.Address, corner, element(corner, planeBins))
	r.countDown(planes, "plane")
	r.Do(op.Sub, width, rowBins)
	return r.integer(op.Address, element(row, width)), end
}

// coveredBins returns the first and last bins within reach of a box, or declines. Both are inside the grid.
func (r *routine) coveredBins(table, lo, hi reg) (first, last reg) {
	r.Comment("reach = r*(1 + 2^-21) + 2^-73")
	reach := r.Vector(op.SpreadLane, hi, imm(queryRadius))
	r.update(op.MulF32, reach, r.quadOf(1+0x1p-21))
	r.update(op.AddF32, reach, r.quadOf(0x1p-73))
	lo, hi = r.Vector(op.SubF32, lo, reach), r.Vector(op.AddF32, hi, reach)

	r.Comment("The table's limits")
	ok := r.CompareLanes(op.CompareF32, lo, op.LessEqual, hi)
	requireLess := func(x, y machine.Operand) { r.update(op.AndBits, ok, r.CompareLanes(op.CompareF32, x, op.Less, y)) }
	requireLess(r.Vector(op.SubF32, hi, lo), at(table, tableSpan))
	requireLess(at(table, tableClearLo), lo)
	requireLess(hi, at(table, tableClearHi))
	r.JumpIf(r.integer(op.QuadBits, ok).Int32(), op.NotEqual, imm(0b1111), "decline")

	zero := r.zero().Quad()
	bin := func(v reg) reg {
		place := r.Vector(op.MulF32, r.Vector(op.SubF32, v, at(table, tableOrigin)), at(table, tableScale))
		return r.Vector(op.F32ToI32, r.Vector(op.LesserF32, r.Vector(op.GreaterF32, place, zero), at(table, tableLast)))
	}
	return bin(lo), bin(hi)
}
