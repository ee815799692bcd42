package messaging

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/asm"
)

// The plan decides the order of reads, so it is a function of the points and the radius alone, in arithmetic that every
// platform rounds alike.

const (
	// perCube is the fewest points that a cube one row high should hold. With fewer, tiles grow long and thin.
	perCube = 3
	// Bins are from 1/minCuts to 1/maxCuts of a row's height wide.
	minCuts, maxCuts = 4, 16
	// roomy is the bins for each point that clumped input may take.
	roomy = 8
	// crowded is how many others, on average, may share a point's bin in a grid whose rows are taller than the radius.
	crowded = 4
	// few points are quick to search however they are binned.
	few = 48
)

// plan picks the grid: over all points if they fill their bounding box, else over the bulk of them, else none.
func (ix *index) plan(bounds extent) {
	n := float64(ix.Len())
	if ix.fit(bounds, n/perCube, minCuts) && (ix.pitch == ix.radius || n <= few) {
		return
	}
	if n > few {
		bulk := ix.bulk(bounds)
		// Trimming the tails of a single cloud costs more than it saves.
		if ix.cubes(&bulk, float64(ix.radius))*3 < ix.cubes(&bounds, float64(ix.radius)) {
			bounds = bulk
		}
		if ix.fit(bounds, n/perCube, minCuts) && (ix.pitch == ix.radius || !ix.isCrowded()) {
			return
		}
		for cuts := float64(minCuts); cuts >= 1; cuts /= 2 {
			budget := min(roomy*n, MaxMessages) / cuts
			if ix.fit(bounds, budget, cuts) && (ix.pitch == ix.radius || !ix.isCrowded()) {
				return
			}
		}
	}
	ix.grid, ix.pitch = asm.Grid{Scale: [3]float32{1, 1, 1}}, ix.radius
}

// along returns how many bins of a width cover an axis of the box.
func (e *extent) along(axis int, width float64) float64 {
	return math.Floor((float64(e.hi[axis])-float64(e.lo[axis]))/width) + 1
}

func (ix *index) cubes(e *extent, side float64) float64 {
	return float64(e.along(0, side) * e.along(1, side) * e.along(2, side))
}

// fit lays a grid over a box, with the lowest rows that make at most budget cubes. It fails if float32 cannot hold it.
func (ix *index) fit(e extent, budget, cuts float64) bool {
	pitch := float64(ix.radius)
	for _, factor := range [...]float64{256, 4, 1.125} {
		for ix.cubes(&e, pitch*factor) > max(budget, 1) {
			pitch *= factor
		}
	}
	cubes := ix.cubes(&e, pitch)
	if cubes > max(budget, 1) {
		pitch *= 1.125
	} else {
		cuts = min(max(math.Floor(float64(ix.Len())/cubes), cuts), maxCuts)
	}
	if pitch > 0x1p100 {
		return false
	}
	ix.pitch, ix.grid.Origin = float32(pitch), e.lo
	ix.grid.Scale = [3]float32{float32(cuts / pitch), float32(1 / pitch), float32(1 / pitch)}
	bins := 1.0
	for axis := range e.lo {
		g := &ix.grid
		if !finite(g.Place(axis, e.hi[axis])) {
			return false
		}
		for g.Place(axis, e.hi[axis]) >= asm.MaxBins {
			g.Scale[axis] /= 2
		}
		g.Size[axis] = int32(g.Place(axis, e.hi[axis])) + 1
		bins *= float64(g.Size[axis])
	}
	return bins < math.MaxInt32
}

// sampled returns the place of the k-th point of a fixed sample, drawn with replacement.
func (ix *index) sampled(k int) int {
	h := uint64(k+1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	i, _ := bits.Mul64(h^h>>32, uint64(ix.Len()))
	return int(i)
}

// bulk returns a box that holds all but the outliers: the middle 7/8 of a sample on each axis, with a margin.
func (ix *index) bulk(bounds extent) extent {
	var sample [64]float32
	for axis, column := range ix.in[:ix.dims] {
		for k := range sample {
			sample[k] = column[ix.sampled(k)] + 0
		}
		slices.Sort(sample[:])
		lo, hi := sample[4], sample[len(sample)-5]
		margin := float32((hi-lo)*0.25) + 2*ix.radius
		bounds.lo[axis], bounds.hi[axis] = max(bounds.lo[axis], lo-margin), min(bounds.hi[axis], hi+margin)
	}
	return bounds
}

// isCrowded estimates how many others share a point's bin, from the pairs in a sample that share one.
func (ix *index) isCrowded() bool {
	size := 4 * int(math.Sqrt(float64(ix.Len())))
	s := &ix.sorter
	s.sampleKeys = resize(s.sampleKeys, size)
	for axis, column := range ix.in[:ix.dims] {
		s.sample[axis] = resize(s.sample[axis], size)
		for k := range size {
			s.sample[axis][k] = column[ix.sampled(k)]
		}
	}
	ix.grid.Bin(s.sampleKeys, s.sample[0], s.sample[1], s.sample[2])
	slices.Sort(s.sampleKeys)
	var pairs, run int64
	for k := 1; k < size && s.sampleKeys[k] < ix.grid.Bins(); k++ {
		if run++; s.sampleKeys[k] != s.sampleKeys[k-1] {
			run = 0
		}
		pairs += run
	}
	// The sample has 8n pairs. Each shares a bin with probability (1 + others)/n.
	return pairs > 8*(1+crowded)
}
