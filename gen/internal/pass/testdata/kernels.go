// Package testdata has a kernel for each file of package pass, named after it.
package testdata

import (
	"iter"
	"math"

	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/step"
)

// What all rows share leaves the loop.
func pass(x []float32, a, b float32) {
	for i := range x {
		x[i] *= a/b + 1
	}
}

// The unused product goes, but not the check of the unused look-up.
//
//shoal:table table
func prune(x []float32, at []int32, table []float32) {
	for i := range x {
		_, _ = x[i]*x[i], table[at[i]]
		x[i]++
	}
}

// The light branch loses its guard, and the heavy one keeps it.
func flatten(x []float32) {
	for i := range x {
		if x[i] < 0 {
			x[i] = -x[i]
		}
		if v := x[i]; v > 9 {
			x[i] = 1 / (1 + 3/(1+5/(1+7/(1+9/v))))
		}
	}
}

// The choice of x moves into the guard.
func seal(x []float32) {
	for i := range x {
		if x[i] > 1 {
			x[i] /= 3
		}
	}
}

// Two choices become one.
func fuse(x, y []float32) {
	for i := range x {
		if x[i] > 0 {
			if y[i] > 0 {
				x[i] = y[i]
			}
		}
	}
}

// The count's choice becomes a masked term. That of x stays, since x may be -0.
func maskadds(x []float32, count []int32) {
	for i := range x {
		if x[i] < 1 {
			count[i] += 2
			x[i] += 3
		}
	}
}

// Inside its branch, the condition is known.
func scalar(x []float32) {
	for i := range x {
		if positive := x[i] > 0; positive {
			if x[i] *= 3; positive {
				x[i]++
			}
		}
	}
}

// Several tiles go through the loop at once.
func interleave(x []float32) {
	for i := range x {
		x[i] = x[i]*x[i] + 1
	}
}

// line is the least of spatial indexes, so that the listing holds nothing of the real one.
type line struct{ at []float32 }

//shoal:search
func (l *line) candidates(x, y, z, r float32) iter.Seq[tiling.Candidate] { return nil }

type point struct{ X, Force float32 }

// The force depends on the distance alone, so it is worked out for the pairs in range only.
type compact struct{ others line }

func (r *compact) Step(p *point, _ *step.Ctx) {
	for c := range r.others.candidates(p.X, 0, 0, 1) {
		if d := r.others.at[c.Index] - c.X; d*d <= 1 {
			p.Force += d / (1 + 3/(1+5/(1+7/(1+9/float32(math.Sqrt(float64(d*d)))))))
		}
	}
}

type commute struct{ others line }

func (r *commute) Step(p *point, _ *step.Ctx) {
	for c := range r.others.candidates(p.X, 0, 0, 1) {
		p.Force *= r.others.at[c.Index] - c.X
	}
}

//shoal:table old
func stream(next, old []float32, width int32) {
	for i := range next {
		next[i] = old[int32(i)+1] - old[int32(i)+width]
	}
}

type locate struct {
	others line
	ahead  float32
}

func (r *locate) Step(p *point, _ *step.Ctx) {
	if p.X > 0 {
		for c := range r.others.candidates(p.X+r.ahead, 2*p.Force, 0, 1) {
			p.Force += r.others.at[c.Index]
		}
	}
}

func pair(x []float32) {
	for i := range x {
		for x[i] > 1 {
			x[i] /= 3
		}
	}
}
