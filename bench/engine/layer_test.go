package engine

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

type mote struct{ X, Y, Z, Age float32 }

type moteTurn = layer.Turn[mote, struct{}]

// eachSize runs f for a population that fits the cache, and one that does not.
func eachSize(b *testing.B, f func(b *testing.B, n int)) {
	for _, n := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint("agents=", n), func(b *testing.B) {
			b.ReportAllocs()
			f(b, n)
		})
	}
}

// scatter returns n agents in a cube, one to a unit of volume.
func scatter(b *testing.B, n int) *agents.Population[mote] {
	p, side := agents.New[mote](), float32(math.Cbrt(float64(n)))
	require.NoError(b, layer.Populate(layer.New(), p, n, func(_ int, m *mote, r *rng.Stream) {
		m.X, m.Y, m.Z = side*r.Float32(), side*r.Float32(), side*r.Float32()
	}))
	return p
}

// tick times b.N ticks of one layer, after a few that bring it to its steady state.
func tick(b *testing.B, steps ...*layer.Step) {
	sim := layer.New(layer.Workers(1))
	sim.Add("layer", steps...)
	require.NoError(b, sim.Run(context.Background(), 3))
	b.ResetTimer()
	require.NoError(b, sim.Run(context.Background(), b.N))
}

func BenchmarkTick(b *testing.B) {
	idle := layer.Model(func(*layer.Context) error { return nil })
	for _, c := range []struct {
		name  string
		steps []*layer.Step
	}{{"empty", nil}, {"model", []*layer.Step{idle}}} {
		for _, timed := range []bool{false, true} {
			for _, run := range []string{"long", "single"} {
				b.Run(fmt.Sprintf("layer=%s/timing=%t/run=%s", c.name, timed, run), func(b *testing.B) {
					ctx, cancel := context.WithCancel(context.Background())
					defer cancel()
					sim, ticks := layer.New(), 1
					sim.Add("layer", c.steps...)
					if sim.SetTiming(timed); run == "long" {
						ticks = b.N
					}
					b.ReportAllocs()
					for range b.N / ticks {
						if err := sim.Run(ctx, ticks); err != nil {
							b.Fatal(err)
						}
					}
					require.EqualValues(b, b.N, sim.Tick())
				})
			}
		}
	}
}

func BenchmarkTurn(b *testing.B) {
	for _, order := range []layer.Order{layer.Sequential, layer.ShuffledChunks, layer.ShuffledRows, layer.Uniform} {
		b.Run("order="+strings.ReplaceAll(order.String(), " ", "-"), func(b *testing.B) {
			eachSize(b, func(b *testing.B, n int) {
				tick(b, layer.Agents(scatter(b, n), struct{}{}, func(m *mote, _ *moteTurn) { m.Age++ }).In(order))
				bench.ReportPer(b, n, "agent")
			})
		})
	}
}

func BenchmarkTurnThatDraws(b *testing.B) {
	bench.EachISA(b, func(b *testing.B) {
		const n = 1000
		tick(b, layer.Agents(scatter(b, n), struct{}{}, func(m *mote, t *moteTurn) { m.Age = t.Float32() }))
		bench.ReportPer(b, n, "agent")
	})
}

// BenchmarkMixedSteps changes the population's layout twice a tick.
func BenchmarkMixedSteps(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		p := scatter(b, n)
		tick(b, layer.Agents(p, struct{}{}, func(m *mote, _ *moteTurn) { m.Age++ }),
			layer.Batch(p, func(p *agents.Population[mote], _ *layer.Context) error {
				clear(agents.Column[float32](p, "Age"))
				return nil
			}))
		bench.ReportPer(b, n, "agent")
	})
}

type replace struct{ Young deferred.Births[mote] }

func (r *replace) Step(m *mote, c *step.Ctx) {
	c.Die()
	r.Young.Add(c, *m)
}

// BenchmarkBirthAndDeath reports one of each, with the turn that asks for them.
func BenchmarkBirthAndDeath(b *testing.B) {
	b.Run("by=rule", func(b *testing.B) {
		eachSize(b, func(b *testing.B, n int) {
			p := scatter(b, n)
			tick(b, layer.Each(p, &replace{deferred.Into(p)}))
			bench.ReportPer(b, n, "pair")
		})
	})
	b.Run("by=turn", func(b *testing.B) {
		eachSize(b, func(b *testing.B, n int) {
			tick(b, layer.Agents(scatter(b, n), struct{}{}, func(m *mote, t *moteTurn) {
				t.Remove(t.ID())
				t.Insert(*m)
			}))
			bench.ReportPer(b, n, "pair")
		})
	})
	// The victim is any agent at all, so at a million this one also pays for cache misses.
	b.Run("by=id", func(b *testing.B) {
		eachSize(b, func(b *testing.B, n int) {
			p, d := scatter(b, n), newDice(1)
			p.Remove(p.Add(mote{}))
			for b.Loop() {
				p.Remove(p.ID(d.below(n)))
				p.Add(mote{})
			}
			bench.ReportPer(b, 1, "pair")
		})
	})
}

func BenchmarkGet(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		p, d := scatter(b, n), newDice(1)
		p.Get(1)
		for b.Loop() {
			p.Get(uint64(1 + d.below(n)))
		}
	})
}

func BenchmarkAll(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		p, sum := scatter(b, n), float32(0)
		for b.Loop() {
			for _, m := range p.All() {
				sum += m.X
			}
		}
		require.Positive(b, sum)
		bench.ReportPer(b, n, "agent")
	})
}

func BenchmarkPopulate(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		for b.Loop() {
			scatter(b, n)
		}
		bench.ReportPer(b, n, "agent")
	})
}

// BenchmarkSort sorts agents that have each drifted by up to a quarter of the radius since the last sort.
func BenchmarkSort(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			eachSize(b, func(b *testing.B, n int) {
				p, pool, d := scatter(b, n), parallel.NewPool(workers), newDice(1)
				defer pool.Close()
				sorter, err := store.NewSorter(store.TableOf(p), 2, "X", "Y", "Z")
				require.NoError(b, err)
				sorter.Sort(pool)
				var drifted [3][]float32
				for i, name := range []string{"X", "Y", "Z"} {
					for _, v := range agents.Column[float32](p, name) {
						drifted[i] = append(drifted[i], v+float32(d.unit())-0.5)
					}
				}
				for b.Loop() {
					for i, name := range [...]string{"X", "Y", "Z"} {
						copy(agents.Column[float32](p, name), drifted[i])
					}
					sorter.Sort(pool)
				}
				bench.ReportPer(b, n, "agent")
			})
		})
	}
}
