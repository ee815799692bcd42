package routines

import "github.com/shoal/shoal/internal/binning"

// Grid is a box cut into equal bins, which are numbered along x, then y, then z.
//
// A coordinate v falls into bin ⌊(v - Origin) * Scale⌋ of its axis, in float32.
type Grid struct {
	Origin, Scale [3]float32
	Size          [3]int32 // Bins along each axis, at most [MaxBins]. In 2D, Size[2] is 1.
}

// MaxBins is the most bins along an axis: every count up to it is a float32.
const MaxBins = 1 << 24

// Bins returns the number of bins, which is also the key of every point outside the grid.
func (g *Grid) Bins() int32 { return g.Size[0] * g.Size[1] * g.Size[2] }

// Place returns v's position along an axis, in bins.
func (g *Grid) Place(axis int, v float32) float32 {
	return binning.Place(v, g.Origin[axis], g.Scale[axis])
}

func (g *Grid) binGo(keys []int32, x, y, z []float32) {
	nx, ny, nz := float32(g.Size[0]), float32(g.Size[1]), float32(g.Size[2])
	x, y = x[:len(keys)], y[:len(keys)]
	for i := range keys {
		u, v, w := g.Place(0, x[i]), g.Place(1, y[i]), float32(0)
		if z != nil {
			w = g.Place(2, z[i])
		}
		if u >= 0 && u < nx && v >= 0 && v < ny && w >= 0 && w < nz {
			keys[i] = (int32(w)*g.Size[1]+int32(v))*g.Size[0] + int32(u)
		} else {
			keys[i] = g.Bins()
		}
	}
}

func boundsGo(values []float32, lo, hi float32) (float32, float32, bool) {
	for _, v := range values {
		if !(v >= lo && v <= hi) {
			if v-v != 0 {
				return 0, 0, false
			}
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi, true
}

func accumulateGo(counts []int32, total int32) int32 {
	for i, c := range counts {
		total += c
		counts[i] = total
	}
	return total
}
