package routines

import (
	"math"

	"github.com/shoal/shoal/internal/binning"
)

// Table finds the ranges of sorted points that a small box of queries must search. It serves the usual case quickly, and
// declines the rest. Its zero value declines everything.
type Table struct {
	// Each has an element for x, y and z, and a fourth for the radius, which assembly treats as one more axis.
	origin, scale, last [4]float32 // The grid.
	clearLo, clearHi    [4]float32 // Bounds on a reach.
	span                [4]float32 // A bound on its length.

	rowBins, planeBins int32
	starts             []int32
	columns            [3][]float32
}

// Limits are the boxes that a [Table] accepts: their reach lies strictly between Lo and Hi, and is shorter than Span.
type Limits struct{ Lo, Hi, Span [3]float32 }

// Reset makes t a table of the grid, whose bin i holds the points from starts[i] up to starts[i+1].
// In 2D, the grid's scale along z is 0.
func (t *Table) Reset(g *Grid, starts []int32, p *Points, l Limits) {
	if *t = (Table{}); min(g.Size[0], g.Size[1], g.Size[2]) <= 0 {
		return
	}
	if bins := float64(g.Size[0]) * float64(g.Size[1]) * float64(g.Size[2]); bins >= float64(min(len(starts), math.MaxInt32)) ||
		max(g.Size[0], g.Size[1], g.Size[2]) > MaxBins {
		panic("routines: the grid is larger than its table")
	}
	inf := float32(math.Inf(1))
	t.clearLo[3], t.clearHi[3], t.span[3] = -inf, farReach, inf
	for axis, size := range g.Size {
		t.origin[axis], t.scale[axis], t.last[axis] = g.Origin[axis], g.Scale[axis], float32(size-1)
		t.clearLo[axis], t.clearHi[axis], t.span[axis] = l.Lo[axis], l.Hi[axis], l.Span[axis]
	}
	t.rowBins, t.planeBins, t.starts = g.Size[0], g.Size[0]*g.Size[1], starts
	t.columns = p.At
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

// accepts reports whether a reach from lo to hi is within the limits along an axis.
func (t *Table) accepts(axis int, lo, hi float32) bool {
	return lo <= hi && hi-lo < t.span[axis] && t.clearLo[axis] < lo && hi < t.clearHi[axis]
}

// bin returns the bin that is nearest to a coordinate.
func (t *Table) bin(axis int, v float32) int32 {
	return binning.Nearest[int32](binning.Place(v, t.origin[axis], t.scale[axis]), t.last[axis])
}

func (t *Table) coverGo(b *Box, rs *Ranges) bool {
	reach := Reach(b.R)
	lo := [4]float32{b.Lo[0] - reach, b.Lo[1] - reach, b.Lo[2] - reach, b.MinR - reach}
	hi := [4]float32{b.Hi[0] + reach, b.Hi[1] + reach, b.Hi[2] + reach, b.R + reach}
	if !t.accepts(0, lo[0], hi[0]) || !t.accepts(1, lo[1], hi[1]) || !t.accepts(2, lo[2], hi[2]) || !t.accepts(3, lo[3], hi[3]) {
		return false
	}
	x0, y0, z0 := t.bin(0, lo[0]), t.bin(1, lo[1]), t.bin(2, lo[2])
	x1, y1, z1 := t.bin(0, hi[0]), t.bin(1, hi[1]), t.bin(2, hi[2])
	if (y1-y0+1)*(z1-z0+1) > MaxRanges {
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

// NearOne is [Table.Cover] and [Points.Near] in one, for a single query that need not be valid. It spares the portable
// kernels, which ask once for each agent, the handing over between the two. It reports false if the query is invalid, if
// the table declines it, or if the hits may not fit.
func (t *Table) NearOne(x, y, z, r float32, hits []int32, d2 []float32) (n int, ok bool) {
	reach, hasZ := Reach(r), t.columns[2] != nil
	if !(r >= 0) || !t.accepts(0, x-reach, x+reach) || !t.accepts(1, y-reach, y+reach) || hasZ && !t.accepts(2, z-reach, z+reach) {
		return 0, false
	}
	first, end := t.bin(0, x-reach), t.bin(0, x+reach)+1
	lowest, highest := t.bin(1, y-reach)*t.rowBins, t.bin(1, y+reach)*t.rowBins
	var plane, lastPlane int32
	if hasZ {
		plane, lastPlane = t.bin(2, z-reach)*t.planeBins, t.bin(2, z+reach)*t.planeBins
	}
	for ; plane <= lastPlane; plane += t.planeBins {
		for row := plane + lowest; row <= plane+highest; row += t.rowBins {
			switch lo, hi := t.starts[row+first], t.starts[row+end]; {
			case int(hi-lo) > len(hits)-n:
				return 0, false
			case hasZ:
				n = near3D(&t.columns, lo, hi, x, y, z, r*r, hits, d2, n)
			default:
				n = near2D(&t.columns, lo, hi, x, y, r*r, hits, d2, n)
			}
		}
	}
	return n, true
}
