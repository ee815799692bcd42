package messaging

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/parallel"
)

// shape gives a coordinate of point i, of n. In each shape a point has at most about 30 others within a distance of 1.
type shape func(r *rand.Rand, i, n, axis int) float64

func evenly(r *rand.Rand, _, n, _ int) float64 { return r.Float64() * math.Cbrt(float64(n)/7) }

var shapes = map[string]shape{
	"even":   evenly,
	"sparse": func(r *rand.Rand, i, n, axis int) float64 { return 1000 * evenly(r, i, n, axis) },
	"sorted": func(r *rand.Rand, i, n, axis int) float64 {
		if axis == 2 {
			return float64(i) / float64(n) * math.Cbrt(float64(n)/7)
		}
		return evenly(r, i, n, axis)
	},
	"outliers": func(r *rand.Rand, i, n, axis int) float64 {
		if i%100 == 0 {
			return r.NormFloat64() * math.Pow(10, float64(i/100%38))
		}
		return evenly(r, i, n, axis)
	},
	"clumps": func(r *rand.Rand, i, n, axis int) float64 {
		return float64((i%(n/500)*(7+6*axis))%97*300) + 1.3*r.NormFloat64()
	},
	"diagonal": func(_ *rand.Rand, i, _, _ int) float64 { return float64(i) / 20 },
	"far":      func(r *rand.Rand, _, _, _ int) float64 { return 1e10 * (1 + r.Float64()) },
	"farRow":   func(_ *rand.Rand, i, _, axis int) float64 { return 1e10 * math.Pow(1.0001, float64(i*(axis%2))) },
}

func (s shape) columns(n int) (at [3][]float32) {
	r := rand.New(rand.NewPCG(1, 2))
	for axis := range at {
		at[axis] = make([]float32, n)
		for i := range n {
			at[axis][i] = float32(s(r, i, n, axis))
		}
	}
	return at
}

func indexOf(t *testing.T, at [3][]float32, pool *parallel.Pool) *index {
	c, err := newConfig(3-int(flag(at[2] == nil)), nil)
	require.NoError(t, err)
	ix := new(index)
	require.NoError(t, ix.init(c, 1))
	require.NoError(t, ix.build(at, pool))
	return ix
}

func TestEveryWayOfSortingGivesOneOrder(t *testing.T) {
	pool := parallel.NewPool(7)
	defer pool.Close()
	for name, n := range map[string]int{"even": inCache + 1001, "sorted": inCache + 1, "outliers": 40_003, "clumps": 35_000} {
		solid := shapes[name].columns(n)
		for _, at := range [][3][]float32{solid, {solid[0], solid[2]}} {
			ix, shared := indexOf(t, at, nil), indexOf(t, at, pool)
			require.True(t, slices.Equal(ix.order, shared.order) && slices.Equal(ix.starts, shared.starts), name)
			for axis := range ix.dims {
				want := make([]float32, n)
				gather(want, at[axis], ix.order)
				require.True(t, slices.Equal(want, ix.At[axis]) && slices.Equal(want, shared.At[axis]), name)
			}
			if ix.grid.Bins() > 0 {
				shared.sortAtOnce(nil)
				inGrid := ix.starts[ix.grid.Bins()]
				require.True(t, slices.Equal(ix.order[:inGrid], shared.order[:inGrid]) && slices.Equal(ix.starts, shared.starts), name)
			}
		}
	}
}

// examined returns how many points a query at each of the points looks at, on average.
func examined(ix *index) float64 {
	total := 0
	for i := range ix.Len() {
		var c cursor
		for ix.aim(&c, ix.At[0][i], ix.At[1][i], ix.At[2][i], 1); !c.done(); ix.advance(&c) {
			for _, r := range c.ranges.At[:c.ranges.Len] {
				total += int(r.Hi - r.Lo)
			}
		}
	}
	return float64(total) / float64(ix.Len())
}

func TestNoShapeCostsMuchMoreThanAnEvenOne(t *testing.T) {
	const n = 10_000
	even := examined(indexOf(t, shapes["even"].columns(n), nil))
	require.Less(t, even, 150.0)
	for name, s := range shapes {
		at := s.columns(n)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		ix := indexOf(t, at, nil)
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(150*n), name)
		require.Less(t, examined(ix), 1.5*even, name)
	}
}

func TestOrderTakesAnyReaders(t *testing.T) {
	at := shapes["even"].columns(500)
	ix := indexOf(t, at, nil)
	require.Same(t, &ix.order[0], &ix.Order(slices.Clone(at[0]), at[1], at[2], nil).Rows[0], "senders need no second sort")

	odd := slices.Clone(at[0])
	odd[7], odd[9] = float32(math.NaN()), infinity()
	for _, readers := range [][3][]float32{{odd, at[1], at[2]}, {at[0], at[1]}, {odd[:9], at[1][:9], at[2][:9]}, {}} {
		order := ix.Order(readers[0], readers[1], readers[2], nil)
		require.Len(t, slices.Compact(slices.Sorted(slices.Values(order.Rows))), len(readers[0]))
		for axis, column := range order.At {
			for i, v := range column {
				require.Equal(t, math.Float32bits(readers[axis][order.Rows[i]]), math.Float32bits(v))
			}
		}
	}
}

func TestScannerNamesABadLane(t *testing.T) {
	s := indexOf(t, shapes["even"].columns(500), nil).NewScanner()
	for _, active := range []uint32{1, 0b101} {
		tile := &shoalimpl.Tile{Active: active, Fresh: 1, Width: uint32(asm.Active().Lanes())}
		tile.X[1] = float32(math.NaN())
		require.NoError(t, s.Next(tile), "lane 1 does not ask")
		tile.R[0] = -1
		require.ErrorIs(t, s.Next(tile), ErrInvalidRadius)
		tile.R[0], tile.Z[0] = 1, infinity()
		require.ErrorIs(t, s.Next(tile), ErrInvalidPosition)
	}
}
