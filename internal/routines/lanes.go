package routines

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
)

func encloseGo(t *shoalimpl.Tile, lanes uint32, hasZ bool, b *Box) bool {
	for first := true; lanes != 0; first, lanes = false, lanes&(lanes-1) {
		lane := bits.TrailingZeros32(lanes)
		at, r := [3]float32{t.X[lane], t.Y[lane]}, t.R[lane]
		if hasZ {
			at[2] = t.Z[lane]
		}
		if first {
			*b = Box{at, r, at, r}
		}
		b.include(&Box{at, r, at, r})
		if (at[0]-at[0])+(at[1]-at[1])+(at[2]-at[2])+(r-r) != 0 {
			return false
		}
	}
	return b.MinR >= 0
}

// mesh maps the surroundings of a tile onto 16-bit integers, in which a distance test is four instructions.
type mesh struct {
	corner          [3]float32
	period, inverse [3]float32 // Zero on an open axis.
	scale           float32
	slack           float32 // Added to each scaled radius, for all the rounding on the way.
}

const (
	meshReach = 4000 // From the corner to the farthest point that a lane needs, along an axis. No sum then overflows.
	meshShift = 11   // The low bits dropped from each lane's constant term, so that it fits 16.
)

// cover lays the mesh over everything within reach of a box. It fails at lengths whose squares float32 rounds badly,
// and where the reach spans half a period, so that a point has no one image near all lanes.
func (m *mesh) cover(p *Points, b *Box, seam bool) bool {
	// Positive floats order as their bits do, and integers compare faster.
	length := func(axis int) uint32 { return math.Float32bits(b.Hi[axis]-b.Lo[axis]) &^ (1 << 31) }
	widest := math.Float32frombits(max(length(0), length(1), length(2))) + b.R
	m.corner, m.scale, m.slack = b.Lo, meshReach/widest, 2.5
	for axis := 0; seam && axis < 3; axis++ {
		if period := p.Period[axis]; period <= math.MaxFloat32 {
			if b.Hi[axis]-b.Lo[axis]+b.R > 0.49*period {
				return false
			}
			m.period[axis], m.inverse[axis] = period, 1/period
			m.slack += float32(float32(period*0x1p-21) * m.scale)
		}
	}
	return b.R >= 0x1p-40 && widest <= 0x1p40 && m.slack < 32
}

// snap returns a position on the mesh. One far outside it lands anywhere, which at worst keeps a point that is not needed.
func (m *mesh) snap(at [3]float32, seam bool) (p [3]int32) {
	for axis, v := range at {
		u := v - m.corner[axis]
		if seam {
			u -= float32(float32(math.RoundToEven(float64(float32(u*m.inverse[axis])))) * m.period[axis])
		}
		if whole := math.RoundToEven(float64(float32(u * m.scale))); math.Abs(whole) < 1<<31 {
			p[axis] = int32(int16(int32(whole)))
		}
	}
	return p
}

func (p *Points) nearLanesGo(t *shoalimpl.Tile, lanes uint32, m *mesh, seam bool, rs *Ranges, hits []int32) (n int) {
	dot := func(a, b [3]int32) int32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	var queries [shoalimpl.MaxLanes][3]int32
	var constants [shoalimpl.MaxLanes]int32
	count := 0
	for ; lanes != 0; lanes, count = lanes&(lanes-1), count+1 {
		lane := bits.TrailingZeros32(lanes)
		q := m.snap([3]float32{t.X[lane], t.Y[lane], t.Z[lane]}, false)
		if p.At[2] == nil {
			q[2] = 0
		}
		reach := int32(math.RoundToEven(float64(float32(t.R[lane]*m.scale) + m.slack)))
		queries[count], constants[count] = q, (dot(q, q)-reach*reach)>>meshShift<<meshShift
	}
	for !rs.Empty() && len(hits)-n >= shoalimpl.MaxLanes {
		for i, hi := rs.take(len(hits) - n); i < hi; i++ {
			at := [3]float32{p.At[0][i], p.At[1][i], m.corner[2]}
			if p.At[2] != nil {
				at[2] = p.At[2][i]
			}
			point, least := m.snap(at, seam), int32(math.MaxInt32)
			for k, q := range queries[:count] {
				least = min(least, constants[k]-2*dot(point, q))
			}
			hits[n] = i
			n += one(least+dot(point, point) <= 0)
		}
	}
	return n
}
