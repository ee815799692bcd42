package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of asm's mesh, and the low bits that it drops from constant terms.
const (
	meshCorner, meshPeriod, meshInverse = 0, 12, 24
	meshScale, meshSlack                = 36, 40
	meshShift                           = 11
)

// mesh builds code that works in 16-bit fixed point, where one instruction takes the dot product of two pairs.
//
// A lane at q needs the point p if |p|² - 2p·q + (|q|² - reach²) <= 0. All but the first term is the dot product of the
// point's words (x, y, z, 1<<meshShift) and the lane's weights. In 2D the second pair of weights is the constant itself.
type mesh struct {
	*target
	dims   int
	corner [3]reg.VecVirtual
	scale  reg.VecVirtual
	low    reg.VecVirtual // 0xffff in each lane, on AVX-512.
}

func newMesh(t *target, dims int) *mesh {
	m := &mesh{target: t, dims: dims, corner: t.perAxis("mesh", meshCorner, dims), scale: t.broadcast(at(t.arg("mesh"), meshScale))}
	if t.wide {
		m.low = t.splat(0xffff)
	}
	return m
}

// words returns a's lanes as low halves, with b's as high halves.
func (m *mesh) words(a, b reg.VecVirtual) reg.VecVirtual {
	return m.under(a, m.op(m.VPSLLD, b, operand.U8(16)))
}

// under puts a's low halves beneath the high halves of high, whose low halves are zero. It may overwrite high.
func (m *mesh) under(a, high reg.VecVirtual) reg.VecVirtual {
	if m.wide {
		m.VPTERNLOGD(operand.U8(0xf8), m.low, a, high) // high | a&low
	} else {
		m.VPBLENDW(operand.U8(0x55), a, high, high)
	}
	return high
}

// snap returns coordinates as integers of the mesh.
func (m *mesh) snap(axis int, v reg.VecVirtual, seam bool) reg.VecVirtual {
	u := m.op(m.VSUBPS, v, m.corner[axis])
	if seam {
		fields := m.arg("mesh")
		turns := m.op(m.VMULPS, u, m.broadcast(at(fields, meshInverse+4*axis)))
		m.roundInPlace(turns, roundNearest)
		m.VSUBPS(m.op(m.VMULPS, turns, m.broadcast(at(fields, meshPeriod+4*axis))), u, u)
	}
	m.VMULPS(m.scale, u, u)
	m.VCVTPS2DQ(u, u)
	return u
}

// weigh stores each lane's two pairs of weights.
func (m *mesh) weigh(weights [2]operand.Mem) {
	reach := m.op(m.VADDPS, m.op(m.VMULPS, m.query(3), m.scale), m.broadcast(at(m.arg("mesh"), meshSlack)))
	m.VCVTPS2DQ(reach, reach)
	constant := m.op(m.VPSUBD, m.zero(), m.op(m.VPMULLD, reach, reach))
	var w [3]reg.VecVirtual
	for axis := range m.dims {
		q := m.snap(axis, m.query(axis), false)
		m.VPADDD(m.op(m.VPMULLD, q, q), constant, constant)
		w[axis] = m.op(m.VPSUBD, m.zero(), m.op(m.VPADDD, q, q))
	}
	m.VPSRAD(operand.U8(meshShift), constant, constant)
	pairs := [2]reg.VecVirtual{m.words(w[0], w[1])}
	if m.dims == 3 {
		pairs[1] = m.words(w[2], constant)
	} else {
		pairs[1] = m.op(m.VPSLLD, constant, operand.U8(meshShift))
	}
	m.fillIdle(pairs[:])
	for i, pair := range pairs {
		m.VMOVUPS(pair, weights[i])
	}
}

// nearLanes tests each point against each lane of a tile.
func nearLanes(t *target) {
	t.routine("nearLanes", "func(points *[3][]float32, mesh *[3]float32, seam bool, ranges, hits *int32, room int, tile *[16]float32, lanes uint32) int")
	s, weights := newSweep(t, t.lanes), [2]operand.Mem{t.AllocLocal(4 * t.lanes), t.AllocLocal(4 * t.lanes)}
	t.variants(func(label string, dims int, seam bool) {
		m := newMesh(t, dims)
		m.weigh(weights)
		// Weights stay in the registers that are spare, and the others are broadcast at each turn.
		held := map[operand.Mem]reg.VecVirtual{}
		for lane := 0; t.wide && lane < 9; lane++ {
			for _, pair := range weights {
				held[pair.Offset(4*lane)] = t.broadcast(pair.Offset(4 * lane))
			}
		}
		weight := func(pair, lane int) reg.VecVirtual {
			if v, ok := held[weights[pair].Offset(4*lane)]; ok {
				return v
			}
			return t.broadcast(weights[pair].Offset(4 * lane))
		}
		s.filter(label, dims, func() reg.Register {
			xy := m.words(m.snap(0, s.column(0), seam), m.snap(1, s.column(1), seam))
			square, bound := t.op(t.VPMADDWD, xy, xy), uint32(1)
			var z reg.VecVirtual
			if dims == 3 {
				z = m.under(m.snap(2, s.column(2), seam), t.splat(1<<meshShift<<16))
				square, bound = t.op(t.VPADDD, square, t.op(t.VPMADDWD, z, z)), 1+1<<(2*meshShift)
			}
			var least reg.VecVirtual
			for lane := range t.lanes {
				rest := weight(1, lane)
				if dims == 3 {
					rest = t.op(t.VPMADDWD, z, rest)
				}
				if sum := t.op(t.VPADDD, t.op(t.VPMADDWD, xy, weight(0, lane)), rest); lane == 0 {
					least = sum
				} else {
					t.VPMINSD(sum, least, least)
				}
			}
			return t.greater(t.splat(bound), t.op(t.VPADDD, least, square))
		}, func(packer) {})
	})
	s.finish()
}
