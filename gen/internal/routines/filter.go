package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The layouts of routines.Points, routines.Box and routines.Kept.
const (
	pointsPeriod       = 3 * sliceSize
	boxLo, boxHi, boxR = 0, 16, 28
	keptAxis           = laneSize * (1024 + 2*maxLanes)
)

// filters holds the routines that turn ranges of points into lists of hits.
var filters = []definition{
	{"near", "(points *[3][]float32, box *[3]float32, " + filterParams + ", d2 *float32) int", nearPoint},
	{"nearBox", "(points *[3][]float32, box *[3]float32, " + filterParams + ", kept *float32) int", nearBox},
	{"nearLanes", "(points *[3][]float32, mesh *[3]float32, " + filterParams + ", tile *[16]float32, lanes uint32) int", nearLanes},
	{"list", "(ranges, hits *int32, room int) int", listRanges},
}

const filterParams = "seam bool, ranges, hits *int32, room int"

// variants builds code for two and three dimensions, each with and without a seam.
func (r *routine) variants(build func(name label, dims int, seam bool)) {
	r.either("hasZ", at(r.arg("points"), 2*sliceSize), func(name label, hasZ bool) {
		r.either(name+"seam", r.Param("seam"), func(name label, seam bool) {
			r.Comment(fmt.Sprintf("%dD, seam: %v", dimensions(hasZ), seam))
			build(name+"loop", dimensions(hasZ), seam)
		})
	})
}

// within is a filter for the points whose squared distance, the sum of the squares of gap, is within the box's radius.
func (l *rangeLoop) within(name label, dims int, gap func(axis int, v reg) reg, keep func(p packer, d2 reg)) {
	r2 := l.broadcast(at(l.arg("box"), boxR))
	l.update(op.MulF32, r2, r2)
	var d2 reg
	l.filter(name, dims, func() reg {
		d2 = l.sumOfSquares(dims, func(axis int) reg { return gap(axis, l.column(axis)) })
		return l.CompareLanes(op.CompareF32, d2, op.LessEqual, r2)
	}, func(p packer) { keep(p, d2) })
}

func nearPoint(r *routine) {
	l, distances := newRangeLoop(r, r.lanes), r.arg("d2")
	r.variants(func(name label, dims int, seam bool) {
		query := r.perAxis("box", boxLo, dims)
		var period [3]reg
		var magnitude reg
		if seam {
			period, magnitude = r.perAxis("points", pointsPeriod, dims), r.splat(math.MaxInt32)
		}
		l.within(name, dims, func(axis int, v reg) reg {
			d := r.Vector(op.SubF32, v, query[axis])
			if !seam {
				return d
			}
			r.Comment("min(|d|, period - |d|)")
			r.update(op.AndBits, d, magnitude)
			return r.Vector(op.MinU32, d, r.Vector(op.SubF32, period[axis], d))
		}, func(p packer, d2 reg) { p.store(element(distances, l.count), d2) })
	})
	l.finish()
}

func nearBox(r *routine) {
	l, kept := newRangeLoop(r, r.lanes), r.arg("kept")
	lesser := func(x, y reg) reg { return r.Vector(op.LesserF32, x, y) }
	greater := func(x, y reg) reg { return r.Vector(op.GreaterF32, x, y) }
	r.variants(func(name label, dims int, seam bool) {
		r.either(name+"keep", kept, func(name label, keep bool) {
			lo, hi := r.perAxis("box", boxLo, dims), r.perAxis("box", boxHi, dims)
			var period [3]reg
			var zero reg
			if seam {
				period, zero = r.perAxis("points", pointsPeriod, dims), r.zero()
			}
			l.within(name+"loop", dims, func(axis int, v reg) reg {
				if !seam {
					r.Comment("v - clamp(v, lo, hi)")
					return r.Vector(op.SubF32, v, lesser(greater(v, lo[axis]), hi[axis]))
				}
				r.Comment("min(period + min(lo - v, v - hi), max(lo - v, v - hi, 0))")
				below, above := r.Vector(op.SubF32, lo[axis], v), r.Vector(op.SubF32, v, hi[axis])
				around := r.Vector(op.AddF32, period[axis], lesser(below, above))
				return lesser(around, greater(greater(below, above), zero))
			}, func(p packer, _ reg) {
				for axis := 0; keep && axis < dims; axis++ {
					p.store(element(kept, l.count).Offset(axis*keptAxis), l.column(axis))
				}
			})
		})
	})
	l.finish()
}

func listRanges(r *routine) {
	// Most ranges take one long round, so the loop's exit is easier to predict.
	l := newRangeLoop(r, 2*maxLanes)
	numbers, lanes := r.load(r.LaneNumbers().Home()), r.splat(uint32(r.lanes))
	l.loop("loop", func() reg {
		v := r.Vector(op.AddI32, r.Vector(op.BroadcastI32, l.i), numbers)
		for lane := 0; lane < l.stride; lane += r.lanes {
			if lane > 0 {
				r.update(op.AddI32, v, lanes)
			}
			r.store(vectorAt(l.hits, l.count, lane), v)
		}
		return l.left()
	})
	l.finish()
}
