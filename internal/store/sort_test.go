package store_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/parallel"
)

type particle struct {
	X, Y float32
	Z    float64
}

func cloud(t *testing.T, n int, outlier func(*particle)) (*agents.Population[particle], *store.Sorter) {
	t.Helper()
	r, side := rand.New(rand.NewPCG(1, 2)), math.Cbrt(float64(n))
	p := agents.New[particle]()
	require.NoError(t, p.Append(n, func(i int, a *particle) {
		if *a = (particle{r.Float32() * float32(side), r.Float32() * float32(side), r.Float64()*side - 7}); i%100 == 0 {
			outlier(a)
		}
	}))
	sorter, err := store.NewSorter(store.TableOf(p), 2, "X", "Y", "Z")
	require.NoError(t, err)
	return p, sorter
}

func TestSortGoesByLayerRowAndBinWithAnyWorkers(t *testing.T) {
	var orders [][]uint64
	for _, workers := range []int{1, 3} {
		pool := parallel.NewPool(workers)
		defer pool.Close()
		p, sorter := cloud(t, 40_000, func(*particle) {})
		before := maps.Collect(p.All())
		sorter.Sort(pool)
		require.True(t, maps.Equal(before, maps.Collect(p.All())))

		var keys [][]float64
		for id, a := range p.All() {
			keys = append(keys, []float64{math.Floor(a.Z / 2), math.Floor(float64(a.Y) / 2), math.Floor(float64(a.X) * 2), float64(id)})
		}
		require.True(t, slices.IsSortedFunc(keys, slices.Compare))
		orders = append(orders, p.IDs())
		assert.Zero(t, testing.AllocsPerRun(3, func() { sorter.Sort(pool) }))
	}
	assert.Equal(t, orders[0], orders[1])
}

func TestOutliersDoNotSpoilTheSort(t *testing.T) {
	for _, far := range []float64{1e30, math.Inf(-1), math.NaN()} {
		p, sorter := cloud(t, 20_000, func(a *particle) { *a = particle{float32(far), float32(far), far} })
		sorter.Sort(nil)
		x, near := agents.Column[float32](p, "X"), 0
		for row := range x[1:] {
			if math.Abs(float64(x[row+1]-x[row])) < 1 {
				near++
			}
		}
		assert.Greater(t, near, 18_000, "outliers at %v", far)
	}
}

func TestSorterNamesBadArguments(t *testing.T) {
	p := agents.New[mixed]()
	for message, axes := range map[string][]string{"0 axes": nil, `no column "X"`: {"X"}, "holds int16": {"Age"}} {
		_, err := store.NewSorter(store.TableOf(p), 1, axes...)
		require.ErrorContains(t, err, message)
	}
	_, err := store.NewSorter(store.TableOf(p), math.NaN(), "Pos.X")
	require.ErrorContains(t, err, "radius NaN")
}
