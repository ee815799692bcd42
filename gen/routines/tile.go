package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of asm.Tile and of asm's mesh.
const (
	tileColumn, tileHits           = 4 * maxLanes, 4 * 4 * maxLanes
	meshCentre, meshPeriod         = 0, 12
	meshInverse, meshScale         = 24, 36
	meshSlack, meshShift, farthest = 40, 11, math.MaxInt16
)

// tiles holds the routines that look at a tile's lanes.
func tiles(t *target) {
	enclose(t)
	refine(t)
}

// laneMask returns the mask whose lanes are the bits of a 32-bit parameter.
func (t *target) laneMask(name string) reg.Register {
	if t.wide {
		m := t.K()
		t.KMOVW(t.Load(t.Param(name), t.GP32()), m)
		return m
	}
	own := t.load(t.table("laneBits", 1, 2, 4, 8, 16, 32, 64, 128))
	return t.op(t.VPCMPEQD, t.op(t.VANDPS, t.broadcast(t.argAddr(name)), own), own)
}

// queries loads a tile's x, y, z and r. The parameter solid is all ones, or 0 to clear z.
func (t *target) queries() (q [4]reg.VecVirtual) {
	tile := t.arg("tile")
	for i := range q {
		q[i] = t.load(at(tile, i*tileColumn))
	}
	t.VANDPS(t.broadcast(t.argAddr("solid")), q[2], q[2])
	return q
}

func enclose(t *target) {
	t.routine("enclose", "func(tile *[16]float32, lanes, solid uint32, box *[3]float32) bool")
	q, active, box := t.queries(), t.laneMask("lanes"), t.arg("box")
	fold := func(instruction func(...operand.Op), neutral float64, offset int) reg.Register {
		idle := t.splatFloat(float32(neutral))
		pair := func(a, b reg.VecVirtual) reg.VecVirtual {
			a, b = t.blend(active, a, idle), t.blend(active, b, idle)
			return t.op(instruction, t.op(t.VUNPCKLPS, a, b), t.op(t.VUNPCKHPS, a, b))
		}
		t.Comment("Transpose while folding, to x, y, z, r")
		xy, zr := pair(q[0], q[1]), pair(q[2], q[3])
		quad := t.foldQuads(instruction, t.op(instruction, t.op(t.VUNPCKLPD, xy, zr), t.op(t.VUNPCKHPD, xy, zr)))
		t.VMOVUPS(quad, at(box, offset))
		return quad
	}
	fold(t.VMINPS, math.Inf(1), boxLo)
	fold(t.VMAXPS, math.Inf(-1), boxHi)

	t.Comment("A lane is valid if 0 <= r + (x-x) + (y-y) + (z-z) + (r-r)")
	sum := q[3]
	for _, v := range q {
		sum = t.op(t.VADDPS, sum, t.op(t.VSUBPS, v, v))
	}
	valid, result := t.maskBits(t.compare(t.zero(), lessEqual, sum)), t.GP8()
	t.ANDNL(t.argAddr("lanes"), valid.As32(), valid.As32())
	t.SETEQ(result)
	t.Store(result, t.ReturnIndex(0))
	t.ret()
}

// words returns a's lanes as low halves, with b's as high halves.
func (t *target) words(a, b reg.VecVirtual) reg.VecVirtual {
	high := t.op(t.VPSLLD, b, operand.U8(16))
	if t.wide {
		t.VPTERNLOGD(operand.U8(0xf8), t.splat(0xffff), a, high) // high | a & 0xffff
	} else {
		t.VPBLENDW(operand.U8(0x55), a, high, high)
	}
	return high
}

// snap returns coordinates as integers of the mesh.
func (t *target) snap(mesh reg.Register, axis int, v reg.VecVirtual, seam bool) reg.VecVirtual {
	field := func(offset int) reg.VecVirtual { return t.broadcast(at(mesh, offset+4*axis)) }
	u := t.op(t.VSUBPS, v, field(meshCentre))
	if seam {
		turns := t.op(t.VMULPS, u, field(meshInverse))
		t.roundInPlace(turns, roundNearest)
		t.VSUBPS(t.op(t.VMULPS, turns, field(meshPeriod)), u, u)
	}
	t.VMULPS(t.broadcast(at(mesh, meshScale)), u, u)
	t.VCVTPS2DQ(u, u)
	return u
}

// dot returns the sum of the products of two pairs of words.
func (t *target) dot(a, b [2]reg.VecVirtual) reg.VecVirtual {
	return t.op(t.VPADDD, t.op(t.VPMADDWD, a[0], b[0]), t.op(t.VPMADDWD, a[1], b[1]))
}

// weigh stores two words of weights for each lane, such that their dot product with a point's (x, y, z, 1<<meshShift)
// is at most |q|² - 2p·q - reach².
func weigh(t *target, mesh reg.Register) (weights [2]operand.Mem) {
	q, active, zero := t.queries(), t.laneMask("lanes"), t.zero()
	for axis := range 3 {
		q[axis] = t.snap(mesh, axis, q[axis], false)
	}
	reach := t.op(t.VADDPS, t.op(t.VMULPS, q[3], t.broadcast(at(mesh, meshScale))), t.broadcast(at(mesh, meshSlack)))
	t.VCVTPS2DQ(reach, reach)
	own := [2]reg.VecVirtual{t.words(q[0], q[1]), t.words(q[2], zero)}
	constant := t.op(t.VPSRAD, t.op(t.VPSUBD, t.dot(own, own), t.op(t.VPMULLD, reach, reach)), operand.U8(meshShift))
	for axis := range 3 {
		q[axis] = t.op(t.VPSUBD, zero, t.op(t.VPADDD, q[axis], q[axis]))
	}
	t.Comment("Idle lanes are far from everything")
	weights = [2]operand.Mem{t.AllocLocal(4 * t.lanes), t.AllocLocal(4 * t.lanes)}
	t.VMOVUPS(t.blend(active, t.words(q[0], q[1]), zero), weights[0])
	t.VMOVUPS(t.blend(active, t.words(q[2], constant), t.splat(farthest<<16)), weights[1])
	return weights
}

// refine tests each hit against each lane in 16-bit fixed point, where a test is four integer instructions.
func refine(t *target) {
	t.routine("refine", "func(tile *[16]float32, lanes, solid uint32, mesh *[3]float32, seam bool, kept *float32, n int) int")
	mesh, kept, n := t.arg("mesh"), t.arg("kept"), t.arg("n")
	weights, hits, count, i := weigh(t, mesh), t.arg("tile"), t.GP64(), t.GP64()
	t.ADDQ(operand.U32(tileHits), hits)
	t.XORL(count.As32(), count.As32())
	t.XORL(i.As32(), i.As32())
	t.either("seam", func() { t.CMPB(t.argAddr("seam"), operand.U8(0)) }, func(label string, seam bool) {
		t.Label(label + "loop")
		t.Comment("Two vectors of hits share each broadcast of a lane's weights")
		var points [2][2]reg.VecVirtual
		var least [2]reg.VecVirtual
		for k := range points {
			var p [3]reg.VecVirtual
			for axis := range p {
				p[axis] = t.snap(mesh, axis, t.load(element(kept, i).Offset(axis*keptAxis+4*k*t.lanes)), seam)
			}
			t.VANDPS(t.broadcast(t.argAddr("solid")), p[2], p[2])
			points[k] = [2]reg.VecVirtual{t.words(p[0], p[1]), t.words(p[2], t.splat(1<<meshShift))}
		}
		for lane := range t.lanes {
			w := [2]reg.VecVirtual{t.broadcast(weights[0].Offset(4 * lane)), t.broadcast(weights[1].Offset(4 * lane))}
			for k, p := range points {
				if d := t.dot(p, w); lane == 0 {
					least[k] = d
				} else {
					t.VPMINSD(d, least[k], least[k])
				}
			}
		}
		for k, p := range points {
			t.Comment("Keep a hit if least + |p|² <= 0; its own last word adds 1<<(2*meshShift)")
			near := t.greater(t.splat(1<<(2*meshShift)+1), t.op(t.VPADDD, least[k], t.dot(p, p)))
			packer := t.firstPacker(near, t.lanesLeft(i, n))
			packer.store(t.load(element(hits, i)), element(hits, count))
			t.ADDQ(packer.count, count)
			t.ADDQ(operand.U8(t.lanes), i)
			t.CMPQ(i, n)
			t.JGE(jump("done"))
		}
		t.JMP(jump(label + "loop"))
	})
	t.Label("done")
	t.Store(count, t.ReturnIndex(0))
	t.ret()
}
