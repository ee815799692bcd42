package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of routines.Points, routines.Box, routines.Ranges and routines.Kept.
const (
	sliceSize, sliceCap   = 24, 16
	pointsPeriod          = 3 * sliceSize
	boxLo, boxHi, boxR    = 0, 16, 28
	maxRanges             = 31
	rangesNext, rangesLen = 8 * (maxRanges + 1), 8*(maxRanges+1) + 8
	maxLanes              = 16
	keptAxis              = 4 * (1024 + 2*maxLanes)
)

// vectorBudget is the most vectors that one call examines, which keeps it well under 100 µs.
const vectorBudget = 4096

// filters holds the routines that turn ranges of points into lists of hits.
func filters(t *target) {
	nearPoint(t)
	nearBox(t)
	nearLanes(t)
	listRanges(t)
}

// sweep is a loop over a queue of ranges, a vector at a time. Ranges are a vector or two long, and no predictor can tell
// which, so it moves from one to the next by conditional moves and has one loop exit in all.
type sweep struct {
	*target
	columns [3]reg.GPVirtual
	hits    reg.GPVirtual
	count   reg.GPVirtual // The hits so far.
	i       reg.GPVirtual // The vector's first point.
	end     reg.GPVirtual // The end of its range.
	next    reg.GPVirtual // The address of the range after that.
	budget  reg.GPVirtual
	stride  int // The points in one turn.

	lastRange, lastCount, lastStart operand.Mem // The greatest values of next, count and i for which a turn is safe.
}

// newSweep loads the parameters ranges, hits and room. The routine returns the count, or -1 for an unsafe range.
func newSweep(t *target, stride int) *sweep {
	s := &sweep{target: t, stride: stride, hits: t.arg("hits"), count: t.GP64(), i: t.GP64(), end: t.GP64(), next: t.GP64(), budget: t.GP64()}
	s.lastRange, s.lastCount, s.lastStart = t.AllocLocal(8), t.AllocLocal(8), t.AllocLocal(8)
	t.XORL(s.count.As32(), s.count.As32())
	t.MOVL(operand.U32(vectorBudget), s.budget.As32())
	room := t.arg("room")
	t.SUBQ(operand.U8(max(stride, maxLanes)), room)
	t.JLT(jump("return"))
	t.MOVQ(room, s.lastCount)

	ranges, length := t.arg("ranges"), t.GP64()
	t.MOVQ(at(ranges, rangesNext), s.next)
	t.MOVQ(at(ranges, rangesLen), length)
	t.CMPQ(length, operand.U8(maxRanges))
	t.JA(jump("unsafe"))
	t.CMPQ(s.next, length)
	t.JAE(jump("return"))
	t.LEAQ(operand.Mem{Base: ranges, Index: length, Scale: 8}, length)
	t.MOVQ(length, s.lastRange)
	t.LEAQ(operand.Mem{Base: ranges, Index: s.next, Scale: 8, Disp: 8}, s.next)
	t.MOVL(at(s.next, -8), s.i.As32())
	t.MOVL(at(s.next, -4), s.end.As32())
	return s
}

// loadColumns loads the first columns of the parameter points, and finds the last place where all hold a whole vector.
func (s *sweep) loadColumns(dims int) {
	points, least := s.arg("points"), s.GP64()
	s.MOVQ(at(points, sliceCap), least)
	for axis := range dims {
		s.columns[axis] = s.GP64()
		s.MOVQ(at(points, axis*sliceSize), s.columns[axis])
		if axis > 0 {
			s.CMPQ(least, at(points, axis*sliceSize+sliceCap))
			s.CMOVQGT(at(points, axis*sliceSize+sliceCap), least)
		}
	}
	s.SUBQ(operand.U8(maxLanes), least)
	s.JLT(jump("unsafe"))
	s.MOVQ(least, s.lastStart)
}

// left returns how many of this turn's points lie within their range.
func (s *sweep) left() reg.GPVirtual {
	left, stride := s.GP64(), s.GP32()
	s.MOVL(s.end.As32(), left.As32())
	s.SUBL(s.i.As32(), left.As32())
	s.MOVL(operand.U32(s.stride), stride)
	s.CMPL(left.As32(), stride)
	s.CMOVLHI(stride, left.As32())
	return left
}

// firstPacker is a packer for those of a mask's lanes that are among the first n.
func (t *target) firstPacker(mask reg.Register, n reg.GPVirtual) packer {
	if !t.wide {
		set := t.maskBits(mask)
		t.BZHIL(n.As32(), set.As32(), set.As32())
		return t.packerOfBits(nil, set)
	}
	set, first := t.GP32(), t.K()
	t.MOVL(operand.U32(0xffff), set)
	t.BZHIL(n.As32(), set, set)
	t.KMOVW(set, first)
	return t.packer(t.both(mask, first))
}

// loop runs body, which returns the number of hits that it has stored, until the ranges, the room or the budget run out.
func (s *sweep) loop(label string, body func() reg.GPVirtual) {
	s.Label(label)
	s.ADDQ(body(), s.count)
	s.Comment("On to the next vector, or else to the next range")
	after := s.GP64()
	s.LEAQ(at(s.next, 8), after)
	s.ADDL(operand.U8(s.stride), s.i.As32())
	s.CMPL(s.i.As32(), s.end.As32())
	s.CMOVLCC(at(s.next, 0), s.i.As32())
	s.CMOVLCC(at(s.next, 4), s.end.As32())
	s.CMOVQCC(after, s.next)
	s.CMPQ(s.next, s.lastRange)
	s.JA(jump("stop"))
	s.CMPQ(s.count, s.lastCount)
	s.JA(jump("stop"))
	s.DECL(s.budget.As32())
	s.JNE(jump(label))
	s.JMP(jump("stop"))
}

// filter is a loop that lists the points for which test sets its mask. It calls keep to store more about them.
func (s *sweep) filter(label string, dims int, test func() reg.Register, keep func(p packer)) {
	s.loadColumns(dims)
	s.loop(label, func() reg.GPVirtual {
		s.CMPQ(s.i, s.lastStart)
		s.JA(jump("unsafe"))
		p := s.firstPacker(test(), s.left())
		if s.wide {
			p.store(s.op(s.VPADDD, s.broadcast(s.i), s.laneNumbers()), element(s.hits, s.count))
		} else {
			s.VMOVUPS(s.op(s.VPADDD, s.broadcast(s.i), p.by), element(s.hits, s.count))
		}
		keep(p)
		return p.count
	})
}

// column loads this turn's coordinates along an axis.
func (s *sweep) column(axis int) reg.VecVirtual { return s.load(element(s.columns[axis], s.i)) }

// within is a filter for the points whose squared distance, the sum of the squares of gap, is within the box's radius.
func (s *sweep) within(label string, dims int, gap func(axis int, v reg.VecVirtual) reg.VecVirtual, keep func(p packer, d2 reg.VecVirtual)) {
	r2 := s.broadcast(at(s.arg("box"), boxR))
	s.VMULPS(r2, r2, r2)
	var d2 reg.VecVirtual
	s.filter(label, dims, func() reg.Register {
		s.Comment("d2 = (dx*dx + dy*dy) + dz*dz")
		for axis := range dims {
			d := gap(axis, s.column(axis))
			if s.VMULPS(d, d, d); axis == 0 {
				d2 = d
			} else {
				s.VADDPS(d, d2, d2)
			}
		}
		return s.compare(d2, lessEqual, r2)
	}, func(p packer) { keep(p, d2) })
}

// finish writes back what is left of the ranges, and returns.
func (s *sweep) finish() {
	s.Label("stop")
	ranges := s.arg("ranges")
	s.MOVL(s.i.As32(), at(s.next, -8))
	s.SUBQ(ranges, s.next)
	s.SHRQ(operand.U8(3), s.next)
	s.DECQ(s.next)
	s.MOVQ(s.next, at(ranges, rangesNext))
	s.Label("return")
	s.Store(s.count, s.ReturnIndex(0))
	s.ret()
	s.Label("unsafe")
	s.MOVQ(operand.I32(-1), s.count)
	s.JMP(jump("return"))
}

// either builds code for both values of a condition, which test leaves in the flags as "not equal".
// The code must not fall through.
func (t *target) either(label string, test func(), build func(label string, set bool)) {
	test()
	t.JNE(jump(label + "1"))
	build(label+"0", false)
	t.Label(label + "1")
	build(label+"1", true)
}

// variants builds code for two and three dimensions, each with and without a seam.
func (t *target) variants(build func(label string, dims int, seam bool)) {
	solid := func() { t.CMPQ(at(t.arg("points"), 2*sliceSize), operand.U8(0)) }
	t.either("solid", solid, func(label string, solid bool) {
		t.either(label+"seam", func() { t.CMPB(t.argAddr("seam"), operand.U8(0)) }, func(label string, seam bool) {
			dims := 2
			if solid {
				dims = 3
			}
			t.Comment(fmt.Sprintf("%dD, seam: %v", dims, seam))
			build(label+"loop", dims, seam)
		})
	})
}

// perAxis broadcasts the first floats at an offset from a pointer parameter.
func (t *target) perAxis(name string, offset, dims int) (v [3]reg.VecVirtual) {
	base := t.arg(name)
	for axis := range dims {
		v[axis] = t.broadcast(at(base, offset+4*axis))
	}
	return v
}

const filterParams = "points *[3][]float32, box *[3]float32, seam bool, ranges, hits *int32, room int"

func nearPoint(t *target) {
	t.routine("near", "func("+filterParams+", d2 *float32) int")
	s, distances := newSweep(t, t.lanes), t.arg("d2")
	t.variants(func(label string, dims int, seam bool) {
		query := t.perAxis("box", boxLo, dims)
		var period [3]reg.VecVirtual
		var magnitude reg.VecVirtual
		if seam {
			period, magnitude = t.perAxis("points", pointsPeriod, dims), t.splat(1<<31-1)
		}
		s.within(label, dims, func(axis int, v reg.VecVirtual) reg.VecVirtual {
			d := t.op(t.VSUBPS, v, query[axis])
			if !seam {
				return d
			}
			t.Comment("min(|d|, period - |d|)")
			t.VANDPS(magnitude, d, d)
			return t.op(t.VPMINUD, d, t.op(t.VSUBPS, period[axis], d))
		}, func(p packer, d2 reg.VecVirtual) { p.store(d2, element(distances, s.count)) })
	})
	s.finish()
}

func nearBox(t *target) {
	t.routine("nearBox", "func("+filterParams+", kept *float32) int")
	s, kept := newSweep(t, t.lanes), t.arg("kept")
	t.variants(func(label string, dims int, seam bool) {
		t.either(label+"keep", func() { t.TESTQ(kept, kept) }, func(label string, keep bool) {
			lo, hi := t.perAxis("box", boxLo, dims), t.perAxis("box", boxHi, dims)
			var period [3]reg.VecVirtual
			var zero reg.VecVirtual
			if seam {
				period, zero = t.perAxis("points", pointsPeriod, dims), t.zero()
			}
			s.within(label+"loop", dims, func(axis int, v reg.VecVirtual) reg.VecVirtual {
				if !seam {
					t.Comment("v - clamp(v, lo, hi)")
					return t.op(t.VSUBPS, v, t.op(t.VMINPS, t.op(t.VMAXPS, v, lo[axis]), hi[axis]))
				}
				t.Comment("min(period + min(lo - v, v - hi), max(lo - v, v - hi, 0))")
				below, above := t.op(t.VSUBPS, lo[axis], v), t.op(t.VSUBPS, v, hi[axis])
				around := t.op(t.VADDPS, period[axis], t.op(t.VMINPS, below, above))
				return t.op(t.VMINPS, around, t.op(t.VMAXPS, t.op(t.VMAXPS, below, above), zero))
			}, func(p packer, _ reg.VecVirtual) {
				for axis := 0; keep && axis < dims; axis++ {
					p.store(s.column(axis), element(kept, s.count).Offset(axis*keptAxis))
				}
			})
		})
	})
	s.finish()
}

func listRanges(t *target) {
	t.routine("list", "func(ranges, hits *int32, room int) int")
	// Most ranges take one long turn, so the loop's exit is easier to predict.
	s := newSweep(t, 2*maxLanes)
	numbers, lanes := t.load(t.laneNumbers()), t.splat(uint32(t.lanes))
	s.loop("loop", func() reg.GPVirtual {
		v := t.op(t.VPADDD, t.broadcast(s.i), numbers)
		for lane := 0; lane < s.stride; lane += t.lanes {
			if lane > 0 {
				t.VPADDD(lanes, v, v)
			}
			t.VMOVUPS(v, element(s.hits, s.count).Offset(4*lane))
		}
		return s.left()
	})
	s.finish()
}
