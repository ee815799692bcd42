package index

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
)

// The plan decides the order of reads, so it is a function of the points and the radius alone, in arithmetic that every
// platform rounds alike.

const (
	// perCube is the fewest points that a cube one row high should hold. With fewer, tiles grow long and thin.
	perCube = 3
	// perHalfCube is the points in a cube of half the radius from which rows that low make for more compact tiles.
	perHalfCube = 8
	// Bins are from 1/minCuts to 1/maxCuts of a row's height wide.
	minCuts, maxCuts = 4, 16
	// binsPerPoint is the most that clumped input may take.
	binsPerPoint = 8
	// crowded is how many others, on average, may share a point's bin in a grid whose rows are taller than the radius.
	crowded = 4
	// few points are quick to search however they are binned.
	few = 48
)

// plan picks the grid: over all points if they fill their bounding box, else over the bulk of them, else none.
func (ix *Index) plan(bounds extent) {
	n, radius := float64(ix.Len()), float64(ix.Radius)
	if ix.fit(bounds, n/perCube, minCuts) && (ix.RowHeight <= ix.Radius || n <= few) {
		return
	}
	if n > few {
		budget := n / perCube
		// Trimming the tails of a single cloud costs more than it saves.
		if bulk := ix.bulk(bounds); bulk.cubes(radius)*3 < bounds.cubes(radius) {
			bounds, budget = bulk, min(n, MaxPoints/minCuts) // The margins are empty.
		}
		suits := func() bool { return ix.RowHeight <= ix.Radius || !ix.isCrowded() }
		if ix.fit(bounds, budget, minCuts) && suits() {
			return
		}
		bins := min(binsPerPoint*n, MaxPoints)
		if cuts := min(max(math.Floor(bins/bounds.cubes(radius)), 1), minCuts); ix.fit(bounds, bins/cuts, cuts) && suits() {
			return
		}
	}
	ix.grid, ix.RowHeight = routines.Grid{}, ix.Radius
}

// along returns how many bins of a width cover an axis of the box.
func (e *extent) along(axis int, width float64) float64 {
	return math.Floor((float64(e.hi[axis])-float64(e.lo[axis]))/width) + 1
}

func (e *extent) cubes(side float64) float64 {
	return float64(e.along(0, side) * e.along(1, side) * e.along(2, side))
}

// fit lays a grid over a box, with the lowest rows that make at most budget cubes. It fails if float32 cannot hold it.
func (ix *Index) fit(e extent, budget, cuts float64) bool {
	height := float64(ix.Radius)
	if e.cubes(height/2)*perHalfCube <= float64(ix.Len()) {
		height /= 2
	}
	for _, factor := range [...]float64{256, 4, 1.125} {
		for e.cubes(height*factor) > max(budget, 1) {
			height *= factor
		}
	}
	cubes := e.cubes(height)
	if cubes > max(budget, 1) {
		height *= 1.125
	} else {
		cuts = min(max(math.Floor(float64(ix.Len())/cubes), cuts), maxCuts)
	}
	if height > 0x1p100 {
		return false
	}
	ix.RowHeight, ix.grid.Origin, ix.covered = float32(height), e.lo, e
	ix.grid.Scale = [3]float32{float32(cuts / height), float32(1 / height), float32(1 / height)}
	if ix.Dims == 2 {
		ix.grid.Scale[2] = 0
	}
	bins := 1.0
	for axis := range e.lo {
		g := &ix.grid
		if !Finite(g.Place(axis, e.hi[axis])) {
			return false
		}
		for g.Place(axis, e.hi[axis]) >= routines.MaxBins {
			g.Scale[axis] /= 2
		}
		g.Size[axis] = int32(g.Place(axis, e.hi[axis])) + 1
		bins *= float64(g.Size[axis])
	}
	return bins < math.MaxInt32
}

// sampled returns the place of the k-th point of a fixed sample, drawn with replacement.
func (ix *Index) sampled(k int) int {
	h := uint64(k+1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	i, _ := bits.Mul64(h^h>>32, uint64(ix.Len()))
	return int(i)
}

// bulk returns a box that holds all but the outliers: the middle 7/8 of a sample on each axis, with a margin.
func (ix *Index) bulk(bounds extent) extent {
	var values [64]float32
	for axis, column := range ix.Input[:ix.Dims] {
		for k := range values {
			values[k] = column[ix.sampled(k)] + 0
		}
		slices.Sort(values[:])
		lo, hi := values[4], values[len(values)-5]
		margin := float32((hi-lo)*0.25) + 2*ix.Radius
		bounds.lo[axis], bounds.hi[axis] = max(bounds.lo[axis], lo-margin), min(bounds.hi[axis], hi+margin)
	}
	return bounds
}

// sample is the memory of isCrowded.
type sample struct {
	at   [3][]float32
	keys []int32
}

// isCrowded estimates how many others share a point's bin, from the pairs in a sample that share one.
func (ix *Index) isCrowded() bool {
	size := 4 * int(math.Sqrt(float64(ix.Len())))
	s := &ix.sample
	s.keys = buffer.Resize(s.keys, size)
	for axis, column := range ix.Input[:ix.Dims] {
		s.at[axis] = buffer.Resize(s.at[axis], size)
		for k := range size {
			s.at[axis][k] = column[ix.sampled(k)]
		}
	}
	ix.grid.Bin(s.keys, s.at[0], s.at[1], s.at[2])
	slices.Sort(s.keys)
	var pairs, run int64
	for k := 1; k < size && s.keys[k] < ix.grid.Bins(); k++ {
		if run++; s.keys[k] != s.keys[k-1] {
			run = 0
		}
		pairs += run
	}
	// The sample has 8n pairs. Each shares a bin with probability (1 + others)/n.
	return pairs > 8*(1+crowded)
}
