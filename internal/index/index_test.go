package index

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/countsort"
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

func indexOf(t *testing.T, at [3][]float32, pool *parallel.Pool) *Index {
	ix := new(Index)
	require.NoError(t, ix.Init(Unbounded(3-int(shoalimpl.Bit(at[2] == nil))), 1))
	require.NoError(t, ix.Build(at, pool))
	return ix
}

func TestEveryWayOfSortingGivesOneOrder(t *testing.T) {
	pool := parallel.NewPool(7)
	defer pool.Close()
	for name, n := range map[string]int{"even": inCache + 1001, "sorted": inCache + 1, "outliers": 40_003, "clumps": 35_000} {
		columns := shapes[name].columns(n)
		for _, at := range [][3][]float32{columns, {columns[0], columns[2]}} {
			ix, shared := indexOf(t, at, nil), indexOf(t, at, pool)
			require.True(t, slices.Equal(ix.Order, shared.Order) && slices.Equal(ix.starts, shared.starts), name)
			for axis := range ix.Dims {
				want := make([]float32, n)
				countsort.Gather(want, at[axis], ix.Order)
				require.True(t, slices.Equal(want, ix.At[axis]) && slices.Equal(want, shared.At[axis]), name)
			}
			if ix.grid.Bins() > 0 {
				shared.sortAtOnce(nil)
				inGrid := ix.starts[ix.grid.Bins()]
				require.True(t, slices.Equal(ix.Order[:inGrid], shared.Order[:inGrid]) && slices.Equal(ix.starts, shared.starts), name)
			}
		}
	}
}

// examined returns how many points a query at each of the points looks at, on average.
func examined(ix *Index) float64 {
	total := 0
	for i := range ix.Len() {
		var c Cursor
		for ix.Aim(&c, ix.At[0][i], ix.At[1][i], ix.At[2][i], 1); !c.Done(); ix.Advance(&c) {
			for _, r := range c.Ranges.At[:c.Ranges.Len] {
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
