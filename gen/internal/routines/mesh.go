package main

import (
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The layout of package routines' mesh, and the low bits that it drops from constant terms.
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
	*routine
	dims   int
	corner [3]reg
	scale  reg
	low    reg // 0xffff in each lane.
}

func newMesh(r *routine, dims int) *mesh {
	return &mesh{r, dims, r.perAxis("mesh", meshCorner, dims), r.broadcast(at(r.arg("mesh"), meshScale)), r.splat(0xffff)}
}

// words returns a's lanes as low halves, with b's as high halves.
func (m *mesh) words(a, b reg) reg { return m.withLow(m.Vector(op.ShiftLeftI32, b, imm(16)), a) }

// withLow gives high, whose low halves are zero, those of a.
func (m *mesh) withLow(high, a reg) reg {
	m.Do(op.MergeLow16, high, a, m.low)
	return high
}

// snap returns coordinates as integers of the mesh.
func (m *mesh) snap(axis int, v reg, seam bool) reg {
	u := m.Vector(op.SubF32, v, m.corner[axis])
	if seam {
		fields := m.arg("mesh")
		turns := m.Vector(op.MulF32, u, m.broadcast(at(fields, meshInverse+laneSize*axis)))
		m.update(op.RoundF32, turns, imm(ir.ToEven))
		m.update(op.SubF32, u, m.Vector(op.MulF32, turns, m.broadcast(at(fields, meshPeriod+laneSize*axis))))
	}
	return m.Vector(op.F32ToNearest, m.Vector(op.MulF32, u, m.scale))
}

// storeWeights stores each lane's two pairs of weights.
func (m *mesh) storeWeights(weights [2]mem) {
	scaled := m.Vector(op.MulF32, m.query(queryRadius), m.scale)
	reach := m.Vector(op.F32ToNearest, m.Vector(op.AddF32, scaled, m.broadcast(at(m.arg("mesh"), meshSlack))))
	constant := m.Vector(op.SubI32, m.zero(), m.Vector(op.MulI32, reach, reach))
	var w [3]reg
	for axis := range m.dims {
		q := m.snap(axis, m.query(axis), false)
		m.update(op.AddI32, constant, m.Vector(op.MulI32, q, q))
		w[axis] = m.Vector(op.SubI32, m.zero(), m.Vector(op.AddI32, q, q))
	}
	m.update(op.ShiftRightI32, constant, imm(meshShift))
	pairs := [2]reg{m.words(w[0], w[1])}
	if m.dims == 3 {
		pairs[1] = m.words(w[2], constant)
	} else {
		pairs[1] = m.Vector(op.ShiftLeftI32, constant, imm(meshShift))
	}
	m.fillIdle(pairs[:])
	for i, pair := range pairs {
		m.store(weights[i], pair)
	}
}

// meshRegisters is the vector registers that nearLanes keeps for all but weights.
const meshRegisters = 14

// nearLanes tests each point against each lane of a tile.
func nearLanes(r *routine) {
	l, weights := newRangeLoop(r, r.lanes), [2]mem{r.Slot(r.ISA.VectorSize()), r.Slot(r.ISA.VectorSize())}
	r.variants(func(name label, dims int, seam bool) {
		m := newMesh(r, dims)
		m.storeWeights(weights)
		// Weights stay in the registers that are spare, and the others are broadcast in each round.
		var held [][2]reg
		weight := func(pair, lane int) reg {
			if lane < len(held) {
				return held[lane][pair]
			}
			return r.broadcast(weights[pair].Offset(laneSize * lane))
		}
		for lane := range min(r.lanes, (r.ISA.Registers[machine.Vectors].Count-meshRegisters)/2) {
			held = append(held, [2]reg{weight(0, lane), weight(1, lane)})
		}
		l.filter(name, dims, func() reg {
			xy := m.words(m.snap(0, l.column(0), seam), m.snap(1, l.column(1), seam))
			square, bound := r.Vector(op.DotI16, xy, xy), uint32(1)
			var z, least reg
			if dims == 3 {
				z = m.snap(2, l.column(2), seam)
				z = m.withLow(r.splat(1<<meshShift<<16), z)
				square, bound = r.Vector(op.AddI32, square, r.Vector(op.DotI16, z, z)), 1+1<<(2*meshShift)
			}
			for lane := range r.lanes {
				rest := weight(1, lane)
				if dims == 3 {
					rest = r.Vector(op.DotI16, z, rest)
				}
				if sum := r.Vector(op.AddI32, r.Vector(op.DotI16, xy, weight(0, lane)), rest); lane == 0 {
					least = sum
				} else {
					r.update(op.MinI32, least, sum)
				}
			}
			return r.greater(r.splat(bound), r.Vector(op.AddI32, least, square))
		}, func(packer) {})
	})
	l.finish()
}
