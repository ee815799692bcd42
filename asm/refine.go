package asm

import (
	"math"
	"math/bits"
)

func (t *Tile) encloseGo(lanes uint32, solid bool, b *Box) bool {
	for first := true; lanes != 0; first, lanes = false, lanes&(lanes-1) {
		lane := bits.TrailingZeros32(lanes)
		at, r := [3]float32{t.X[lane], t.Y[lane]}, t.R[lane]
		if solid {
			at[2] = t.Z[lane]
		}
		if first {
			*b = Box{at, r, at, r}
		}
		for axis, v := range at {
			b.Lo[axis], b.Hi[axis] = min(b.Lo[axis], v), max(b.Hi[axis], v)
		}
		b.MinR, b.R = min(b.MinR, r), max(b.R, r)
		if (at[0]-at[0])+(at[1]-at[1])+(at[2]-at[2])+(r-r) != 0 {
			return false
		}
	}
	return b.MinR >= 0
}

// mesh maps the surroundings of a tile onto 16-bit integers.
type mesh struct {
	centre          [3]float32
	period, inverse [3]float32 // Zero on an open axis.
	scale           float32
	slack           float32 // Mesh units added to each radius, for all rounding on the way.
}

const (
	meshReach = 4000 // From the centre to the farthest hit, along an axis. No sum of products then overflows.
	meshShift = 11   // The low bits dropped from each lane's constant term, so that it fits 16.
)

// cover lays the mesh over everything within reach of a box. It fails at lengths whose squares float32 rounds badly,
// and where the reach spans half a period, so that a point has no one image near all lanes.
func (l *mesh) cover(p *Points, b *Box, seam bool) bool {
	var widest, longest float32
	for axis := range l.centre {
		centre := float32(b.Lo[axis]*0.5) + float32(b.Hi[axis]*0.5)
		reach := (b.Hi[axis] - b.Lo[axis]) + b.R
		// The centre may have been rounded to one side.
		if centre-b.Lo[axis] <= 0.51*(b.Hi[axis]-b.Lo[axis]) && b.Hi[axis]-centre <= 0.51*(b.Hi[axis]-b.Lo[axis]) {
			reach = float32(0.51*(b.Hi[axis]-b.Lo[axis])) + b.R
		}
		if l.centre[axis] = centre; reach > widest {
			widest = reach
		}
		if period := p.Period[axis]; seam && period <= math.MaxFloat32 {
			if reach > 0.49*period {
				return false
			}
			l.period[axis], l.inverse[axis], longest = period, 1/period, max(longest, period)
		}
	}
	l.scale = meshReach / widest
	l.slack = 2.5 + float32(float32(longest*0x1p-20)*l.scale)
	return b.R >= 0x1p-40 && widest <= 0x1p40 && l.slack < 32
}

func (l *mesh) snap(at [3]float32, seam bool) (p [3]int32) {
	for axis, v := range at {
		u := v - l.centre[axis]
		if seam {
			u -= float32(float32(math.RoundToEven(float64(float32(u*l.inverse[axis])))) * l.period[axis])
		}
		p[axis] = int32(math.RoundToEven(float64(float32(u * l.scale))))
	}
	return p
}

func (t *Tile) refineGo(lanes uint32, solid bool, l *mesh, seam bool, kept *Kept, n int) (count int) {
	dot := func(a, b [3]int32) int32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	snap := func(x, y, z float32, seam bool) [3]int32 {
		if !solid {
			z = 0
		}
		return l.snap([3]float32{x, y, z}, seam)
	}
	for i, hit := range t.Hits[:n] {
		p, near := snap(kept[0][i], kept[1][i], kept[2][i], seam), false
		for rest := lanes; rest != 0 && !near; rest &= rest - 1 {
			lane := bits.TrailingZeros32(rest)
			q := snap(t.X[lane], t.Y[lane], t.Z[lane], false)
			reach := int32(math.RoundToEven(float64(float32(t.R[lane]*l.scale) + l.slack)))
			near = dot(p, p)-2*dot(p, q)+(dot(q, q)-reach*reach)>>meshShift<<meshShift <= 0
		}
		t.Hits[count] = hit
		count += one(near)
	}
	return count
}
