// Package search_test measures each call of a bulk search. The comparison with peers is cmd/versus.
package search_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/bench/points"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
)

type call func(*messaging.Search) error

// measure times a build and a call together, for each point.
func measure(b *testing.B, name string, set func() points.Set, radius float32, ask call) {
	b.Run(name, func(b *testing.B) {
		x, y, z := set().XYZ()
		newSearch := messaging.NewSearch3D
		if z == nil {
			newSearch = messaging.NewSearch2D
		}
		s, err := newSearch(radius)
		require.NoError(b, err)
		once := func() {
			if err = s.Build(messaging.Points{X: x, Y: y, Z: z}); err == nil {
				err = ask(s)
			}
		}
		bench.EachISA(b, func(b *testing.B) {
			for once(); err == nil && b.Loop(); {
				once()
			}
			require.NoError(b, err)
			bench.ReportPer(b, len(x), "point")
		})
	})
}

// uniform measures small and large even spreads, with so many neighbours in 2D and in 3D.
func uniform(b *testing.B, in2D, in3D float64, radius float32, ask call) {
	for i, k := range []float64{in2D, in3D} {
		for _, n := range []int{1e3, 1e5, 1e6} {
			measure(b, fmt.Sprintf("dims=%d/n=%d", i+2, n), func() points.Set { return points.Uniform(i+2, n, k) }, radius, ask)
		}
	}
}

func counts() call {
	var counts []int32
	return func(s *messaging.Search) (err error) {
		counts, err = s.Counts(counts, messaging.Within(1))
		return err
	}
}

func neighbours(q messaging.Query) call {
	var lists messaging.Neighbours
	return func(s *messaging.Search) error { return s.Neighbours(&lists, q) }
}

func nearest(k int, q messaging.Query) call {
	var lists messaging.Neighbours
	return func(s *messaging.Search) error { return s.Nearest(&lists, k, q) }
}

func pairs(s *messaging.Search) error { return s.Pairs(1, func(messaging.Pairs) bool { return true }) }

func BenchmarkBuild(b *testing.B) {
	uniform(b, 10, 30, 1, func(*messaging.Search) error { return nil })
}
func BenchmarkCounts(b *testing.B)     { uniform(b, 10, 30, 1, counts()) }
func BenchmarkPairs(b *testing.B)      { uniform(b, 10, 30, 1, pairs) }
func BenchmarkNeighbours(b *testing.B) { uniform(b, 10, 30, 1, neighbours(messaging.Within(1))) }
func BenchmarkNearest32(b *testing.B)  { uniform(b, 50, 50, 1, nearest(32, messaging.Within(1))) }

func BenchmarkDistances(b *testing.B) {
	uniform(b, 10, 30, 1, neighbours(messaging.Within(1).WithDistances()))
}

func BenchmarkNearest8Anywhere(b *testing.B) {
	uniform(b, 10, 30, 0, nearest(8, messaging.Anywhere().Others()))
}

func BenchmarkTwoWorkers(b *testing.B) {
	pool, ask := parallel.NewPool(2), neighbours(messaging.Within(1))
	defer pool.Close()
	uniform(b, 10, 30, 1, func(s *messaging.Search) error {
		s.Pool = pool
		return ask(s)
	})
}

func BenchmarkShapes(b *testing.B) {
	const n = 1e5
	for _, shape := range []struct {
		name string
		set  func() points.Set
	}{
		{"clumps", func() points.Set { return points.Clumps(n) }},
		{"line", func() points.Set { return points.Flat(1, n, 30) }},
		{"sheet", func() points.Set { return points.Flat(2, n, 30) }},
		{"outliers", func() points.Set { return points.Uniform(3, n, 30).WithOutliers() }},
		{"k1", func() points.Set { return points.Uniform(3, n, 1) }},
		{"k500", func() points.Set { return points.Uniform(3, n, 500) }},
	} {
		measure(b, "shape="+shape.name+"/call=neighbours", shape.set, 1, neighbours(messaging.Within(1)))
		measure(b, "shape="+shape.name+"/call=nearest8", shape.set, 0, nearest(8, messaging.Anywhere()))
	}
}

// BenchmarkGameServer is one frame of the package's example: gather, build, and each player's nearest 32.
func BenchmarkGameServer(b *testing.B) {
	type entity struct{ X, Y, VX, VY, Health float32 }
	for _, players := range []int{2000, 20000} {
		b.Run(fmt.Sprint("players=", players), func(b *testing.B) {
			set := points.Uniform(2, 20000, 50)
			entities := make([]entity, set.Len())
			for i := range entities {
				entities[i] = entity{X: set[0][i], Y: set[1][i]}
			}
			s, err := messaging.NewSearch2D(1)
			require.NoError(b, err)
			var at messaging.Points
			var lists messaging.Neighbours
			sight := slices.Repeat([]float32{1}, players)
			frame := func() {
				messaging.Gather2D(&at, entities, func(e *entity) (x, y float32) { return e.X, e.Y })
				if err = s.Build(at); err == nil {
					err = s.Nearest(&lists, 32, messaging.WithinEach(sight).Of(messaging.Points{X: at.X[:players], Y: at.Y[:players]}))
				}
			}
			bench.EachISA(b, func(b *testing.B) {
				for frame(); err == nil && b.Loop(); {
					frame()
				}
				require.NoError(b, err)
			})
		})
	}
}
