// Package points makes the seeded point sets that benchmarks search. Lengths are in units of the search radius, and rows
// are in random order.
//
//   - Evenly spread, with k neighbours each: [Uniform], and [Several] such sets.
//   - Awkward shapes: [Clumps], [Flat], [Set.WithOutliers].
//   - A cube of a given side: [Cube].
package points

import (
	"math"
	"math/rand/v2"
)

// Set is one column of coordinates for each axis.
type Set [][]float32

// Len returns the number of points.
func (s Set) Len() int { return len(s[0]) }

// XYZ returns the columns. In 2D, z is nil.
func (s Set) XYZ() (x, y, z []float32) {
	if len(s) == 3 {
		z = s[2]
	}
	return s[0], s[1], z
}

// Rows returns the points from first up to end.
func (s Set) Rows(first, end int) Set {
	part := make(Set, len(s))
	for axis, column := range s {
		part[axis] = column[first:end]
	}
	return part
}

// Squared returns the squared distance between two rows.
func (s Set) Squared(i, j int32) float64 {
	var d2 float64
	for _, column := range s {
		d := float64(column[i] - column[j])
		d2 += d * d
	}
	return d2
}

func fill(dims, n int, coordinate func(r *rand.Rand, row, axis int) float64) Set {
	r := rand.New(rand.NewPCG(uint64(n), uint64(dims)))
	s := make(Set, dims)
	for axis := range s {
		s[axis] = make([]float32, n)
		for row := range n {
			s[axis][row] = float32(coordinate(r, row, axis))
		}
	}
	return s
}

// side returns the side of the cube in which each of n points has k neighbours, edges aside.
func side(dims, n int, k float64) float64 {
	ball := [...]float64{1: 2, 2: math.Pi, 3: 4 * math.Pi / 3}[dims]
	return math.Pow(float64(n)*ball/k, 1/float64(dims))
}

// Cube spreads n points evenly over [lo, lo+side) on each axis.
func Cube(dims, n int, lo, side float64) Set {
	return fill(dims, n, func(r *rand.Rand, _, _ int) float64 { return lo + side*r.Float64() })
}

// Uniform spreads n points evenly, so that each has k others within a distance of 1.
func Uniform(dims, n int, k float64) Set { return Several(1, dims, n, k) }

// Several returns so many different [Uniform] sets, one after another.
func Several(sets, dims, n int, k float64) Set { return Cube(dims, sets*n, 0, side(dims, n, k)) }

// Flat spreads n points in 3D over a line (span 1) or a sheet (span 2), k neighbours each. Both run askew to the axes.
func Flat(span, n int, k float64) Set {
	basis := [2][3]float64{{1. / 3, 2. / 3, 2. / 3}, {2. / 3, 1. / 3, -2. / 3}}
	along := Uniform(span, n, k)
	return fill(3, n, func(_ *rand.Rand, row, axis int) (at float64) {
		for i, column := range along {
			at += basis[i][axis] * float64(column[row])
		}
		return at
	})
}

// Clumps puts n points in 3D Gaussian clumps of about 1,000, far apart, where they have about 30 neighbours on average.
func Clumps(n int) Set {
	const members, sigma = 1000, 1.4
	centres := Uniform(3, max(n/members, 1), 1e-4)
	home := Cube(1, n, 0, float64(centres.Len()))[0]
	return fill(3, n, func(r *rand.Rand, row, axis int) float64 {
		return float64(centres[axis][int(home[row])%centres.Len()]) + sigma*r.NormFloat64()
	})
}

// WithOutliers returns a copy in which every hundredth point lies anywhere within a million of the origin.
func (s Set) WithOutliers() Set {
	return fill(len(s), s.Len(), func(r *rand.Rand, row, axis int) float64 {
		if row%100 == 0 {
			return 2e6*r.Float64() - 1e6
		}
		return float64(s[axis][row])
	})
}

// CandidatePairs counts the ordered pairs that share a unit cell or lie in adjoining ones: the work of a textbook cell list.
func (s Set) CandidatePairs() int {
	members := map[[3]int]int{}
	for row := range s.Len() {
		var cell [3]int
		for axis, column := range s {
			cell[axis] = int(math.Floor(float64(column[row])))
		}
		members[cell]++
	}
	pairs := 0
	for cell, n := range members {
		for i := range 27 {
			pairs += n * members[[3]int{cell[0] + i%3 - 1, cell[1] + i/3%3 - 1, cell[2] + i/9 - 1}]
		}
	}
	return pairs
}
