package main

import (
	"math"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// binning holds the passes of an index build that have no scattered access. Each takes a positive number of whole vectors.
var binning = []definition{
	{"bin", "(grid *[3]float32, keys *int32, x, y, z *float32, n int, outside int32)", bin},
	{"bounds", "(values *float32, n int) (lo, hi, nonFinite float32)", bounds},
	{"accumulate", "(counts *int32, n int, total int32)", accumulate},
}

// The offsets of routines.Grid's fields.
const gridOrigin, gridScale, gridSize = 0, 12, 24

func bin(r *routine) {
	grid, keys, n := r.arg("grid"), r.arg("keys"), r.arg("n")
	columns := []reg{r.arg("x"), r.arg("y"), r.arg("z")}
	r.either("hasZ", columns[2], func(name label, hasZ bool) {
		dims := dimensions(hasZ)
		var origin, scale, size [3]reg
		for axis := range dims {
			field := func(offset int) reg { return r.broadcast(at(grid, offset+laneSize*axis)) }
			origin[axis], scale[axis], size[axis] = field(gridOrigin), field(gridScale), field(gridSize)
		}
		outside, minusOne := r.broadcast(r.Param("outside")), r.splat(math.MaxUint32)
		r.eachVector(name+"loop", n, func(i reg) {
			var key, inside reg
			for axis := dims - 1; axis >= 0; axis-- {
				r.Comment("bin = floor((v - origin) * scale), or the least int32 if that is out of range")
				place := r.Vector(op.MulF32, r.Vector(op.SubF32, r.load(element(columns[axis], i)), origin[axis]), scale[axis])
				bin := r.Vector(op.F32ToI32, r.Vector(op.RoundF32, place, imm(ir.Down)))
				fits := r.Mask(op.MaskAnd, r.greater(bin, minusOne), r.greater(size[axis], bin))
				if !key.Exists() {
					key, inside = bin, fits
					continue
				}
				r.Comment("key = key*size + bin")
				key, inside = r.Vector(op.AddI32, r.Vector(op.MulI32, key, size[axis]), bin), r.Mask(op.MaskAnd, inside, fits)
			}
			r.store(element(keys, i), r.Select(inside, key, outside))
		})
		r.Return()
	})
}

func bounds(r *routine) {
	values, n := r.arg("values"), r.arg("n")
	lo := r.load(at(values, 0))
	hi, nonFinite := r.copyOf(lo), r.zero()
	r.eachVector("loop", n, func(i reg) {
		v := r.load(element(values, i))
		r.update(op.LesserF32, lo, v)
		r.update(op.GreaterF32, hi, v)
		r.Comment("v - v is +0, or NaN if v is not finite")
		r.update(op.OrBits, nonFinite, r.nonFinite(v))
	})
	for i, result := range []reg{r.fold(op.LesserF32, lo), r.fold(op.GreaterF32, hi), r.fold(op.OrBits, nonFinite)} {
		r.Do(op.StoreFirstLane, r.Result(i), result)
	}
	r.Return()
}

func accumulate(r *routine) {
	counts, n := r.arg("counts"), r.arg("n")
	total, zero, last := r.broadcast(r.Param("total")), r.zero(), r.splat(uint32(r.lanes-1))
	r.eachVector("loop", n, func(i reg) {
		r.Comment("Sums within the vector")
		v := r.Vector(op.RunningSums, r.load(element(counts, i)), zero)
		r.store(element(counts, i), r.Vector(op.AddI32, v, total))
		r.update(op.AddI32, total, r.Vector(op.Permute, v, last))
	})
	r.Return()
}
