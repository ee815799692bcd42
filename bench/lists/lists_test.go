package lists

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// The sizes are both squares and cubes.
var sizes = []struct{ n, square, cube int }{{729, 27, 9}, {1_000_000, 1000, 100}}

// crowd returns agents that fill a grid of that side in order, and send to and read from random keys among n.
func crowd(n, side, depth int, stride uint64) []agent {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([]agent, n)
	for i := range all {
		all[i] = agent{X: int32(i % side), Y: int32(i / side % side), Z: int32(i / side / side % depth)}
		all[i].To, all[i].From = stride*random.Uint64N(uint64(n)), stride*uint64(i)
	}
	return all
}

// timeRules times a tick of rules, and holds the sum of the values that they leave to want.
func timeRules(b *testing.B, all []agent, want int, rules ...step.Rule[agent]) {
	b.Run("by=rules", func(b *testing.B) {
		bench.EachISA(b, func(b *testing.B) {
			population := agents.New[agent]()
			require.NoError(b, population.Append(len(all), func(i int, a *agent) { *a = all[i] }))
			sim := layer.New(layer.Workers(1))
			for i, rule := range rules {
				sim.Add(fmt.Sprint(i), layer.Each(population, rule))
				bench.RequirePath(b, sim.Timing().Layers[i].Steps[0].Path)
			}
			require.NoError(b, sim.Run(b.Context(), 2))
			b.ResetTimer()
			require.NoError(b, sim.Run(b.Context(), b.N))
			b.StopTimer()
			bench.ReportPer(b, len(all), "agent")
			got := 0
			for _, v := range agents.Column[int32](population, "Value") {
				got += int(v)
			}
			require.Equal(b, want, got)
		})
	})
}

// timeCalls times a round of writing and reading from plain Go, and holds its result to want.
func timeCalls(b *testing.B, by string, n, want int, round func() int) {
	b.Run("by="+by, func(b *testing.B) {
		b.ReportAllocs()
		require.Equal(b, want, round())
		for b.Loop() {
			round()
		}
		bench.ReportPer(b, n, "agent")
	})
}

func BenchmarkGrid2D(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint("agents=", size.n), func(b *testing.B) {
			all := crowd(size.n, size.square, 1, 1)
			grid, err := messaging.NewGrid2D[int32](size.square, size.square, messaging.WrapAll)
			require.NoError(b, err)
			timeCalls(b, "calls", size.n, 9*size.n, func() (total int) {
				grid.Clear()
				for _, a := range all {
					grid.Output(1, a.X, a.Y)
				}
				grid.Finalize()
				for _, a := range all {
					total += int(grid.At(a.X, a.Y))
					for m := range grid.Moore(a.X, a.Y, 1) {
						total += int(*m)
					}
				}
				return total
			})
			timeRules(b, all, 9*size.n, &writeGrid2D{grid.Out()}, &readGrid2D{grid.In()})
		})
	}
}

func BenchmarkGrid3D(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint("agents=", size.n), func(b *testing.B) {
			all := crowd(size.n, size.cube, size.cube, 1)
			grid, err := messaging.NewGrid3D[int32](size.cube, size.cube, size.cube, messaging.WrapAll)
			require.NoError(b, err)
			timeCalls(b, "calls", size.n, 7*size.n, func() (total int) {
				grid.Clear()
				for _, a := range all {
					grid.Output(1, a.X, a.Y, a.Z)
				}
				grid.Finalize()
				for _, a := range all {
					total += int(grid.At(a.X, a.Y, a.Z))
					for m := range grid.VonNeumann(a.X, a.Y, a.Z, 1) {
						total += int(*m)
					}
				}
				return total
			})
			timeRules(b, all, 7*size.n, &writeGrid3D{grid.Out()}, &readGrid3D{grid.In()})
		})
	}
}

func eachKeySet(b *testing.B, f func(b *testing.B, all []agent)) {
	for _, size := range sizes {
		b.Run(fmt.Sprintf("agents=%d/keys=dense", size.n), func(b *testing.B) { f(b, crowd(size.n, size.square, 1, 1)) })
		b.Run(fmt.Sprintf("agents=%d/keys=sparse", size.n), func(b *testing.B) { f(b, crowd(size.n, size.square, 1, 0x9e3779b97f4a7c15)) })
	}
}

// The baseline is a map of slices that keeps its keys and their memory from round to round.
func BenchmarkBuckets(b *testing.B) {
	eachKeySet(b, func(b *testing.B, all []agent) {
		byKey := map[uint64][]int32{}
		timeCalls(b, "map", len(all), len(all), func() (total int) {
			for key, msgs := range byKey {
				byKey[key] = msgs[:0]
			}
			for _, a := range all {
				byKey[a.To] = append(byKey[a.To], 1)
			}
			for _, a := range all {
				for _, m := range byKey[a.From] {
					total += int(m)
				}
			}
			return total
		})
		buckets := messaging.NewBuckets[int32]()
		timeCalls(b, "calls", len(all), len(all), func() (total int) {
			buckets.Clear()
			for _, a := range all {
				buckets.Output(1, a.To)
			}
			buckets.Finalize()
			for _, a := range all {
				for _, m := range buckets.Of(a.From) {
					total += int(m)
				}
			}
			return total
		})
		timeRules(b, all, len(all), &writeBuckets{buckets.Out()}, &readBuckets{buckets.In()})
	})
}

// The baseline is a map of the best bid so far, in which the first of equals wins.
func BenchmarkClaims(b *testing.B) {
	eachKeySet(b, func(b *testing.B, all []agent) {
		type offer struct{ bidder, priority int32 }
		best := map[uint64]offer{}
		round := func() (wins int) {
			clear(best)
			for i, a := range all {
				if rival, ok := best[a.To]; !ok || a.X > rival.priority {
					best[a.To] = offer{int32(i), a.X}
				}
			}
			for i, a := range all {
				if best[a.To].bidder == int32(i) {
					wins++
				}
			}
			return wins
		}
		round()
		timeCalls(b, "map", len(all), len(best), round)
		claims := messaging.NewClaims()
		timeCalls(b, "calls", len(all), len(best), func() (wins int) {
			claims.Clear()
			for i, a := range all {
				claims.Bid(uint64(i), a.To, float32(a.X))
			}
			claims.Finalize(1, 2)
			for i, a := range all {
				if claims.Won(uint64(i), a.To) {
					wins++
				}
			}
			return wins
		})
		timeRules(b, all, len(best), &bid{claims.Out()}, &ask{claims.In()})
	})
}

func BenchmarkTotals(b *testing.B) {
	for _, size := range sizes {
		all := crowd(size.n, size.square, 1, 1)
		b.Run(fmt.Sprint("of=sum/agents=", size.n), func(b *testing.B) { timeRules(b, all, 0, new(sum)) })
		b.Run(fmt.Sprint("of=min-and-max/agents=", size.n), func(b *testing.B) { timeRules(b, all, 0, new(extremes)) })
	}
}
