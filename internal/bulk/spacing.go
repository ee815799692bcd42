package bulk

import (
	"math"
	"slices"

	"github.com/shoal/shoal/internal/index"
)

// spacing returns a radius that holds some fifty points where they are dense. Unlike a figure from the bounding box,
// it is not fooled by clumps, sheets or outliers. It errs on the small side, which costs far less than the other.
func spacing(at *[3][]float32) float32 {
	var room [16]float32
	spans, n := room[:0], len(at[0])
	for i := range min(n/8, len(room)) {
		if d2 := eighthNearest(at, index.SampleRow(i, n)); d2 > 0 {
			spans = append(spans, d2)
		}
	}
	if len(spans) == 0 {
		return 1
	}
	slices.Sort(spans)
	return float32(math.Sqrt(float64(spans[len(spans)/16])))
}

// eighthNearest returns the squared distance from a point to the eighth nearest of every seventh, or to the last if there
// are fewer. It passes over those on the same spot.
func eighthNearest(at *[3][]float32, row int) float32 {
	x, y, z := index.PointAt(at, row)
	var room [8]float32
	nearest, bar := room[:0], float32(math.Inf(1))
	for i := 0; i < len(at[0]); i += 7 {
		dx, dy, dz := at[0][i]-x, at[1][i]-y, float32(0)
		if at[2] != nil {
			dz = at[2][i] - z
		}
		if d2 := float32(dx*dx) + float32(dy*dy) + float32(dz*dz); d2 < bar && d2 > 0 {
			place, _ := slices.BinarySearch(nearest, d2)
			if nearest = slices.Insert(nearest[:min(len(nearest), len(room)-1)], place, d2); len(nearest) == len(room) {
				bar = nearest[len(room)-1]
			}
		}
	}
	return room[max(len(nearest)-1, 0)]
}
