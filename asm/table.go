package asm

import "math"

// Table finds the ranges of sorted points that a small box of queries must search. It serves the usual case quickly, and
// declines the rest. Its zero value declines everything.
type Table struct {
	// Each has an element for x, y and z, and a fourth for the radius, which assembly treats as one more axis.
	origin, scale, last [4]float32 // The grid.
	clearLo, clearHi    [4]float32 // Bounds on a reach, in coordinates.
	placeLo, placeHi    [4]float32 // And in bins.
	span                [4]float32 // A bound on its length.

	rowBins, planeBins int32
	starts             []int32
}

// Limits are the boxes that a [Table] accepts: their reach lies strictly between Lo and Hi, and is shorter than Span.
type Limits struct {
	Lo, Hi, Span [3]float32
	// Inside keeps the reach inside the grid too, for when there are points outside it.
	Inside bool
}

// Reset makes t a table of the grid, whose bin i holds the points from starts[i] up to starts[i+1].
// In 2D, the grid's scale along z is 0.
func (t *Table) Reset(g *Grid, starts []int32, l Limits) {
	if *t = (Table{}); min(g.Size[0], g.Size[1], g.Size[2]) <= 0 {
		return
	}
	if bins := float64(g.Size[0]) * float64(g.Size[1]) * float64(g.Size[2]); bins >= float64(min(len(starts), math.MaxInt32)) ||
		max(g.Size[0], g.Size[1], g.Size[2]) > MaxBins {
		panic("asm: the grid is larger than its table")
	}
	inf := float32(math.Inf(1))
	t.placeLo, t.placeHi = [4]float32{-inf, -inf, -inf, -inf}, [4]float32{inf, inf, inf, inf}
	t.clearLo[3], t.clearHi[3], t.span[3] = -inf, farReach, inf
	for axis, size := range g.Size {
		t.origin[axis], t.scale[axis], t.last[axis] = g.Origin[axis], g.Scale[axis], float32(size-1)
		t.clearLo[axis], t.clearHi[axis], t.span[axis] = l.Lo[axis], l.Hi[axis], l.Span[axis]
		if l.Inside {
			t.placeLo[axis], t.placeHi[axis] = 0, float32(size)
		}
	}
	t.rowBins, t.planeBins, t.starts = g.Size[0], g.Size[0]*g.Size[1], starts
}

// farReach is a radius from which its square may overflow, so that everything passes the test.
const farReach = 0x1p63

// Reach returns how far along an axis a point can be from a query of radius r, and still pass its test in float32.
// A coordinate plus or minus this needs no further care: rounding is monotone, and points are float32 values.
func Reach(r float32) float32 {
	if r >= farReach {
		return float32(math.Inf(1))
	}
	return float32(r*(1+0x1p-21)) + 0x1p-73 // The sum allows for squares that underflow.
}

// bins returns the first and last bin along an axis that a reach from lo to hi covers.
func (t *Table) bins(axis int, lo, hi float32) (first, last int32, ok bool) {
	u, v, most := (lo-t.origin[axis])*t.scale[axis], (hi-t.origin[axis])*t.scale[axis], t.last[axis]
	if !(lo <= hi && hi-lo < t.span[axis] && t.clearLo[axis] < lo && hi < t.clearHi[axis] && t.placeLo[axis] <= u && v < t.placeHi[axis]) {
		return 0, 0, false
	}
	if u < 0 || v > most {
		u, v = min(max(u, 0), most), min(max(v, 0), most)
	}
	return int32(u), int32(v), true
}

func (t *Table) coverGo(b *Box, rs *Ranges) bool {
	reach := Reach(b.R)
	x0, x1, okX := t.bins(0, b.Lo[0]-reach, b.Hi[0]+reach)
	y0, y1, okY := t.bins(1, b.Lo[1]-reach, b.Hi[1]+reach)
	z0, z1, okZ := t.bins(2, b.Lo[2]-reach, b.Hi[2]+reach)
	if !okX || !okY || !okZ || b.R+reach >= farReach || b.MinR-reach > b.R+reach || (y1-y0+1)*(z1-z0+1) > MaxRanges {
		return false
	}
	n := 0
	for z := z0; z <= z1; z++ {
		for y := y0; y <= y1; y++ {
			row := z*t.planeBins + y*t.rowBins
			rs.At[n&MaxRanges] = Range{t.starts[row+x0], t.starts[row+x1+1]}
			n++
		}
	}
	rs.Next, rs.Len = 0, n
	return true
}
