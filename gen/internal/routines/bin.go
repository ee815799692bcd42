package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// binning holds the passes of an index build that have no scattered access. Each takes a positive number of whole vectors.
func binning(t *target) {
	bin(t)
	bounds(t)
	accumulate(t)
}

// eachVector runs body with i at 0, lanes, 2*lanes and so on, below n.
func (t *target) eachVector(label string, n reg.Register, body func(i reg.Register)) {
	i := t.GP64()
	t.XORL(i.As32(), i.As32())
	t.Label(label)
	body(i)
	t.ADDQ(operand.U8(t.lanes), i)
	t.CMPQ(i, n)
	t.JLT(jump(label))
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

// The offsets of routines.Grid's fields.
const gridOrigin, gridScale, gridSize = 0, 12, 24

func bin(t *target) {
	t.routine("bin", "func(grid *[3]float32, keys *int32, x, y, z *float32, n int, outside int32)")
	grid, keys, n := t.arg("grid"), t.arg("keys"), t.arg("n")
	columns := []reg.Register{t.arg("x"), t.arg("y"), t.arg("z")}
	loop := func(label string, dims int) {
		var origin, scale, size [3]reg.VecVirtual
		for axis := range dims {
			origin[axis], scale[axis] = t.broadcast(at(grid, gridOrigin+4*axis)), t.broadcast(at(grid, gridScale+4*axis))
			size[axis] = t.broadcast(at(grid, gridSize+4*axis))
		}
		outside, minusOne := t.broadcast(t.argAddr("outside")), t.splat(math.MaxUint32)
		t.eachVector(label, n, func(i reg.Register) {
			var key reg.VecVirtual
			var inside reg.Register
			for axis := dims - 1; axis >= 0; axis-- {
				t.Comment("bin = floor((v - origin) * scale), or the least int32 if that is out of range")
				bin := t.op(t.VMULPS, t.op(t.VSUBPS, t.load(element(columns[axis], i)), origin[axis]), scale[axis])
				t.floorToInt(bin)
				fits := t.both(t.greater(bin, minusOne), t.greater(size[axis], bin))
				if key == nil {
					key, inside = bin, fits
					continue
				}
				t.Comment("key = key*size + bin")
				key, inside = t.op(t.VPADDD, t.op(t.VPMULLD, key, size[axis]), bin), t.both(inside, fits)
			}
			t.VMOVUPS(t.blend(inside, key, outside), element(keys, i))
		})
		t.ret()
	}
	t.TESTQ(columns[2], columns[2])
	t.JNE(jump("solid"))
	loop("loop2D", 2)
	t.Label("solid")
	loop("loop3D", 3)
}

// The rounding modes of VROUNDPS and VRNDSCALEPS, with the inexact exception suppressed.
const roundNearest, roundDown operand.U8 = 8, 9

func (t *target) roundInPlace(v reg.VecVirtual, mode operand.U8) {
	if t.wide {
		t.VRNDSCALEPS(mode, v, v)
	} else {
		t.VROUNDPS(mode, v, v)
	}
}

func (t *target) floorToInt(v reg.VecVirtual) {
	t.roundInPlace(v, roundDown)
	t.VCVTTPS2DQ(v, v)
}

func bounds(t *target) {
	t.routine("bounds", "func(values *float32, n int) (lo, hi, spoilt float32)")
	values, n := t.arg("values"), t.arg("n")
	lo := t.load(at(values, 0))
	hi, spoilt := t.load(lo), t.zero()
	t.eachVector("loop", n, func(i reg.Register) {
		v := t.load(element(values, i))
		t.VMINPS(v, lo, lo)
		t.VMAXPS(v, hi, hi)
		t.Comment("v - v is +0, or NaN if v is not finite")
		t.VORPS(t.op(t.VSUBPS, v, v), spoilt, spoilt)
	})
	t.foldLanes(t.VMINPS, lo)
	t.foldLanes(t.VMAXPS, hi)
	t.foldLanes(t.VORPS, spoilt)
	t.VZEROUPPER() // Ahead of the stores, which are SSE instructions.
	for i, result := range []reg.VecVirtual{lo, hi, spoilt} {
		t.Store(result.AsX(), t.ReturnIndex(i))
	}
	t.RET()
}

func accumulate(t *target) {
	t.routine("accumulate", "func(counts *int32, n int, total int32)")
	counts, n := t.arg("counts"), t.arg("n")
	total, zero, last := t.broadcast(t.argAddr("total")), t.zero(), t.splat(uint32(t.lanes-1))
	t.eachVector("loop", n, func(i reg.Register) {
		t.Comment("Sums within the vector, by doubling")
		v := t.load(element(counts, i))
		for by := 1; by < t.lanes; by *= 2 {
			moved := t.vec()
			switch {
			case t.wide:
				t.VALIGND(operand.U8(t.lanes-by), zero, v, moved)
			case by < 4:
				t.VPSLLDQ(operand.U8(4*by), v, moved)
			default:
				t.VPSHUFD(operand.U8(0xff), v, moved)
				t.VPERM2I128(operand.U8(0x02), zero, moved, moved)
			}
			t.VPADDD(moved, v, v)
		}
		t.VMOVUPS(t.op(t.VPADDD, v, total), element(counts, i))
		t.VPADDD(t.op(t.VPERMPS, last, v), total, total)
	})
	t.ret()
}
