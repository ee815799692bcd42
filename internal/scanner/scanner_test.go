package scanner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
)

// cloud returns a source of 500 points in a cube, and their columns.
func cloud(t *testing.T) (s *Source, at [3][]float32) {
	r := rand.New(rand.NewPCG(1, 2))
	for axis := range at {
		for range 500 {
			at[axis] = append(at[axis], 4*r.Float32())
		}
	}
	s = new(Source)
	require.NoError(t, s.Index.Init(index.Unbounded(3), 1))
	require.NoError(t, s.Index.Build(at, nil))
	return s, at
}

func TestOrderTakesAnyReaders(t *testing.T) {
	s, at := cloud(t)
	require.Same(t, &s.Index.Order[0], &s.Order(slices.Clone(at[0]), at[1], at[2], nil).Rows[0], "senders need no second sort")

	odd := slices.Clone(at[0])
	odd[7], odd[9] = float32(math.NaN()), float32(math.Inf(1))
	for _, readers := range [][3][]float32{{odd, at[1], at[2]}, {at[0], at[1]}, {odd[:9], at[1][:9], at[2][:9]}, {}} {
		order := s.Order(readers[0], readers[1], readers[2], nil)
		require.Len(t, slices.Compact(slices.Sorted(slices.Values(order.Rows))), len(readers[0]))
		for axis, column := range order.At {
			for i, v := range column {
				require.Equal(t, math.Float32bits(readers[axis][order.Rows[i]]), math.Float32bits(v))
			}
		}
	}
}

func TestScannerNamesABadLane(t *testing.T) {
	source, _ := cloud(t)
	s := source.NewScanner()
	for _, active := range []uint32{1, 0b101} {
		tile := &shoalimpl.Tile{Active: active, Fresh: 1, Width: uint32(asm.Active().Lanes())}
		tile.X[1] = float32(math.NaN())
		require.NoError(t, s.Next(tile), "lane 1 does not ask")
		tile.R[0] = -1
		require.ErrorIs(t, s.Next(tile), index.ErrInvalidRadius)
		tile.R[0], tile.Z[0] = 1, float32(math.Inf(1))
		require.ErrorIs(t, s.Next(tile), index.ErrInvalidPosition)
	}
}
