package engine

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
)

// sea has ten neighbours within a radius of 1.
func sea(b *testing.B, n int, r *rng.Stream) *space.Continuous[float64, struct{}] {
	side := math.Sqrt(float64(n) * math.Pi / 10)
	s, err := space.NewContinuous[float64, struct{}](space.Vec[float64]{X: side, Y: side}, 1, space.Periodic())
	require.NoError(b, err)
	for id := range uint64(n) {
		require.NoError(b, s.Insert(id+1, s.Random(r), struct{}{}))
	}
	return s
}

func BenchmarkContinuousNear(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		var r rng.Stream
		s := sea(b, n, &r)
		bench.EachISA(b, func(b *testing.B) {
			found := 0
			for b.Loop() {
				for range s.Near(s.Random(&r), 1) {
					found++
				}
			}
			b.ReportMetric(float64(found)/float64(b.N), "neighbours")
		})
	})
}

func BenchmarkContinuousMove(b *testing.B) {
	eachSize(b, func(b *testing.B, n int) {
		var r rng.Stream
		s := sea(b, n, &r)
		for b.Loop() {
			if err := s.Move(uint64(1+r.IntN(n)), s.Random(&r)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkGrid(b *testing.B) {
	type grid = space.Grid[uint8]
	for _, c := range []struct {
		name string
		do   func(g *grid, id uint64, r *rng.Stream) error
	}{
		{"move-to-empty", func(g *grid, id uint64, r *rng.Stream) error {
			to, _ := g.RandomEmpty(r)
			return g.Move(id, to)
		}},
		{"remove-and-insert", func(g *grid, id uint64, _ *rng.Stream) error {
			at, v, _ := g.Get(id)
			return errors.Join(g.Remove(id), g.Insert(id, at, v))
		}},
		{"count", func(g *grid, _ uint64, r *rng.Stream) error {
			space.Count(g, g.Random(r), 2, 1)
			return nil
		}},
		{"near", func(g *grid, _ uint64, r *rng.Stream) error {
			for e := range g.Near(g.Random(r), 2) {
				if e.ID == 0 {
					return space.ErrID
				}
			}
			return nil
		}},
	} {
		b.Run("call="+c.name, func(b *testing.B) {
			eachSize(b, func(b *testing.B, n int) {
				var r rng.Stream
				side := int32(math.Sqrt(float64(n) / 0.8))
				g, err := space.NewGrid[uint8](space.Cell{X: side, Y: side}, space.Exclusive())
				require.NoError(b, err)
				for id := range uint64(n) {
					at, _ := g.RandomEmpty(&r)
					require.NoError(b, g.Insert(id+1, at, uint8(1+id%2)))
				}
				for b.Loop() {
					if err := c.do(g, uint64(1+r.IntN(n)), &r); err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}
