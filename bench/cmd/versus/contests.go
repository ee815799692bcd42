package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/bench/entry"
	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/bench/points"
)

// rounding is how far searches may differ: peers fuse products or work in float64, which moves pairs at the very radius.
const rounding = 5e-4

var (
	isas = asm.Supported()
	best = isas[len(isas)-1]
)

// density is an even spread of points with k neighbours each.
type density struct{ dims, k int }

var densities = []density{{2, 10}, {2, 50}, {3, 30}}

func (d density) String() string { return fmt.Sprintf("%dD-k%d", d.dims, d.k) }

func (d density) job(work peers.Work, n int) func() peers.Job {
	return search(work, func() points.Set { return points.Uniform(d.dims, n, float64(d.k)) })
}

func search(work peers.Work, set func() points.Set) func() peers.Job {
	return func() peers.Job {
		at := set()
		return peers.Job{Work: work, Points: at, Readers: at.Len(), K: 32}
	}
}

func circlesJob(n, steps int) func() peers.Job {
	return func() peers.Job {
		side := math.Cbrt(float64(n))
		return peers.Job{Work: peers.Circles, Points: points.Cube(3, n, -side/2, side), Steps: steps}
	}
}

// power writes a power of ten as 1e5.
func power(n int) string { return fmt.Sprintf("1e%.0f", math.Log10(float64(n))) }

// shoal enters shoal with one worker on each instruction set from the best down to least, under that set's name.
func shoal(least asm.ISA) (all []entrant) {
	for _, isa := range slices.Backward(isas) {
		if isa >= least || isa == best {
			all = append(all, entrant{name: isa.String(), peer: entry.Shoal(isa, 1)})
		}
	}
	return all
}

// beats is a target for shoal on the best instruction set.
func beats(slow string, factor float64) target { return target{best.String(), slow, factor} }

// planner lays out the contests.
type planner struct {
	kit peers.Kit
	settings
}

func contests(kit peers.Kit, s settings) []contest {
	p := planner{kit, s}
	return slices.Concat(p.circles(), p.sums(), p.melt(), p.scaling(), p.shapes(), p.bulk())
}

func (p planner) nanoflann() entrant { return entrant{name: "nanoflann", peer: p.kit.Nanoflann} }

// cellLists enters the C++ cell lists. The baseline's own points make its answer differ by chance, less so the more there are.
func (p planner) cellLists(n, k int) []entrant {
	chance := 0.01 + 8/math.Sqrt(float64(n))
	return []entrant{
		{name: "cells-native", peer: p.kit.Cells("native")},
		{name: "cells-avx2", peer: p.kit.Cells("haswell")},
		{name: "baseline-native", peer: p.kit.Baseline(p.baseline, "native", k), tolerance: chance},
		{name: "baseline-avx2", peer: p.kit.Baseline(p.baseline, "haswell", k), tolerance: chance},
	}
}

// againstCellLists holds shoal against both cell lists, and our cell list against the baseline.
func againstCellLists(native, avx2 float64) []target {
	return []target{
		beats("cells-native", native), beats("baseline-native", native),
		{"avx2", "cells-avx2", avx2}, {"avx2", "baseline-avx2", avx2},
		{"cells-native", "baseline-native", 1}, {"cells-avx2", "baseline-avx2", 1},
	}
}

// steps returns how many steps of Circles n agents take: 200, or as many as fit a budget of agent-steps.
func (p planner) steps(n int) int {
	budget := 20_000_000
	if p.quick {
		budget = min(20*n+200_000, 5_000_000)
	}
	return min(max(budget/n, 3), 200)
}

// least returns the least instruction set to enter for a job as heavy as a search of n points.
func (p planner) least(n int) asm.ISA {
	if n > 1e6 || n > 1e5 && p.quick {
		return asm.AVX2
	}
	return asm.Portable
}

func (p planner) circles() (all []contest) {
	for _, n := range []int{1e3, 1e4, 1e5, 1e6} {
		// The model is chaotic, so rounding grows over the steps. A small population averages less of it away.
		all = append(all, contest{
			"Circles", power(n), circlesJob(n, p.steps(n)), perAgentStep, 4 / math.Sqrt(float64(n)),
			slices.Concat(p.cellLists(n, 0), shoal(p.least(n*10))), againstCellLists(2, 2),
		})
	}
	return all
}

func (p planner) sums() (all []contest) {
	const n = 1e5
	inGo := []entrant{p.nanoflann(), {name: "gonum", peer: peers.KDTree}, {name: "go-cells", peer: peers.GoCells}}
	targets := append(againstCellLists(1.3, 0), beats("nanoflann", 40), beats("gonum", 0), beats("go-cells", 0), target{"portable", "go-cells", 1})
	for _, d := range densities {
		all = append(all, contest{
			"Sum", d.String(), d.job(peers.Sum, n), perPoint, rounding,
			slices.Concat(p.cellLists(n, d.k), inGo, shoal(asm.Portable)), targets,
		})
	}
	for _, d := range densities {
		all = append(all, p.duel("Read", d.String(), d.job(peers.Read, n), p.nanoflann(), 5, asm.Portable))
	}
	return all
}

// duel is a search by one peer and by shoal.
func (planner) duel(group, input string, job func() peers.Job, peer entrant, factor float64, least asm.ISA) contest {
	return contest{group, input, job, perPoint, rounding, append([]entrant{peer}, shoal(least)...), []target{beats(peer.name, factor)}}
}

func (p planner) melt() []contest {
	steps := 100
	if p.quick {
		steps = 60
	}
	return []contest{{
		"Melt", "32000", func() peers.Job { return entry.MeltJob(steps) }, perAgentStep, 2e-3,
		append([]entrant{{name: "gromacs", peer: p.kit.Gromacs}, {name: "lammps", peer: p.kit.Lammps}}, shoal(asm.AVX2)...),
		[]target{beats("gromacs", 2), {"avx2", "gromacs", 0}, beats("lammps", 0)},
	}}
}

func (p planner) scaling() (all []contest) {
	one, two := entry.Shoal(best, 1), entry.Shoal(best, 2)
	for _, n := range []int{1e2, 1e5, 1e6} {
		gain := 1.8
		if n < 1e5 {
			gain = 1
		}
		all = append(all, contest{
			"Workers", power(n), circlesJob(n, p.steps(n)), perAgentStep, 0,
			[]entrant{{name: "one", peer: one}, {name: "two", peer: two}}, []target{{"two", "one", gain}},
		})
	}
	steps := p.steps(1e7)
	return append(all, contest{
		"Scale", "circles", circlesJob(1e5, steps), perAgentStep, 0,
		[]entrant{{name: "1e5", peer: one}, {name: "1e7", peer: one, ownJob: circlesJob(1e7, steps)}},
		[]target{{"1e7", "1e5", 1 / 1.5}},
	})
}

func (p planner) shapes() (all []contest) {
	const n = 1e5
	uniform := density{3, 30}.job(peers.Sum, n)
	clumps := search(peers.Sum, func() points.Set { return points.Clumps(n) })
	for _, shape := range []struct {
		name string
		job  func() peers.Job
	}{
		{"clumps", clumps},
		{"line", search(peers.Sum, func() points.Set { return points.Flat(1, n, 30) })},
		{"sheet", search(peers.Sum, func() points.Set { return points.Flat(2, n, 30) })},
		{"k1", density{3, 1}.job(peers.Sum, n)},
		{"k500", density{3, 500}.job(peers.Sum, n/5)},
		{"outliers", search(peers.Sum, func() points.Set { return uniform().Points.WithOutliers() })},
		{"tiny-box", func() peers.Job {
			return peers.Job{Work: peers.Sum, Points: points.Cube(3, 100, 0, 2.5), Readers: 100, Box: 2.5}
		}},
		{"few-readers", func() peers.Job { return peers.Job{Work: peers.Sum, Points: uniform().Points, Readers: 100} }},
	} {
		all = append(all, p.duel("Shape", shape.name, shape.job, p.nanoflann(), 1, asm.AVX2))
	}
	one := entry.Shoal(best, 1)
	return append(all, contest{
		"Candidates", "clumps", uniform, perCandidate, 0,
		[]entrant{{name: "uniform", peer: one}, {name: "clumps", peer: one, ownJob: clumps}}, []target{{"clumps", "uniform", 1 / 1.5}},
	})
}

func (p planner) bulk() (all []contest) {
	for _, kind := range []struct {
		group     string
		peer      entrant
		factor    float64
		densities []density
	}{
		{"Lists", p.nanoflann(), 10, []density{{2, 10}, {3, 30}}},
		{"Pairs", entrant{name: "scipy", peer: p.kit.Scipy}, 10, []density{{2, 10}, {3, 30}}},
		{"Nearest", p.nanoflann(), 3, []density{{2, 50}, {3, 50}}},
	} {
		work := peers.Work(strings.ToLower(kind.group))
		for _, d := range kind.densities {
			for _, n := range []int{1e3, 1e5, 1e6} {
				all = append(all, p.duel(kind.group, d.String()+"-"+power(n), d.job(work, n), kind.peer, kind.factor, p.least(n)))
			}
			// A branch predictor learns one small set by heart, so a hundred different ones are measured as well.
			fresh := func() peers.Job {
				job := search(work, func() points.Set { return points.Several(100, d.dims, 1e3, float64(d.k)) })()
				job.Sets = 100
				return job
			}
			all = append(all, p.duel(kind.group, d.String()+"-100x1e3", fresh, kind.peer, kind.factor, asm.AVX2))
		}
	}
	return all
}
