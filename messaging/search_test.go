package messaging_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
)

// cloud returns n points in a cube, about one to each unit of volume.
func cloud(n int) (p messaging.Points) {
	r, side := rand.New(rand.NewPCG(uint64(n), 0)), float32(math.Cbrt(float64(n)))
	messaging.Gather3D(&p, make([]struct{}, n), func(*struct{}) (x, y, z float32) {
		return side * r.Float32(), side * r.Float32(), side * r.Float32()
	})
	return p
}

func oneSpot(n int) messaging.Points {
	zeros := make([]float32, n)
	return messaging.Points{X: zeros, Y: zeros, Z: zeros}
}

func builtSearch(t *testing.T, p messaging.Points) *messaging.Search {
	s, err := messaging.NewSearch3D(1.5)
	require.NoError(t, err)
	require.NoError(t, s.Build(p))
	return s
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestSearchGivesTheSameOrderOnEveryPathAndWithAnyWorkers(t *testing.T) {
	type results struct {
		counts       []int32
		all, nearest messaging.Neighbours
		pairs        []int32
	}
	points := cloud(40_000)
	run := func(isa asm.ISA, workers int) (got results) {
		defer asm.Use(isa)()
		s := builtSearch(t, messaging.Points{})
		s.Pool = parallel.NewPool(workers)
		defer s.Pool.Close()
		require.NoError(t, s.Build(points))
		q := messaging.Within(1.2).WithDistances()
		var err error
		got.counts, err = s.Counts(nil, q)
		require.NoError(t, err)
		require.NoError(t, s.Neighbours(&got.all, q))
		require.NoError(t, s.Nearest(&got.nearest, 3, q))
		require.NoError(t, s.Pairs(1, func(block messaging.Pairs) bool {
			for n, i := range block.I {
				got.pairs = append(got.pairs, i, block.J[n])
			}
			return true
		}))
		return got
	}
	want := run(asm.Portable, 1)
	require.Greater(t, len(want.all.Rows), 5*len(points.X))
	for i, isa := range asm.Supported() {
		require.True(t, assert.ObjectsAreEqual(want, run(isa, 7-2*i)), "%s", isa)
	}
}

func TestSearchAllocatesNothingAndStartsNoGoroutine(t *testing.T) {
	points, askers := cloud(3000), cloud(500)
	goroutines := runtime.NumGoroutine()
	s, err := messaging.NewSearch3D(0)
	require.NoError(t, err)
	var counts []int32
	var lists messaging.Neighbours
	var errs [5]error
	require.Zero(t, testing.AllocsPerRun(3, func() {
		errs[0] = s.Build(points)
		counts, errs[1] = s.Counts(counts, messaging.Within(1))
		errs[2] = s.Neighbours(&lists, messaging.Within(2).WithDistances())
		errs[3] = s.Nearest(&lists, 8, messaging.Anywhere().Of(askers))
		seen := 0
		errs[4] = s.Pairs(1, func(messaging.Pairs) bool {
			seen = max(seen, runtime.NumGoroutine())
			return seen <= goroutines
		})
		if seen == 0 || seen > goroutines {
			t.Errorf("%d goroutines during the search, and %d before", seen, goroutines)
		}
	}))
	require.Equal(t, [5]error{}, errs)
}

func TestSearchKeepsItsOwnCopyOfThePoints(t *testing.T) {
	points := cloud(100)
	s := builtSearch(t, points)
	for i := range points.X {
		points.X[i] += 100
	}
	counts, err := s.Counts(nil, messaging.Within(2).Of(points))
	require.NoError(t, err)
	require.Equal(t, make([]int32, 100), counts)
}

func TestSearchRefusesBadInputAndChangesNothing(t *testing.T) {
	nan := float32(math.NaN())
	s := builtSearch(t, cloud(3))
	var lists, again messaging.Neighbours
	require.NoError(t, s.Neighbours(&lists, messaging.Anywhere()))
	lost := messaging.Points{X: []float32{0, 1}, Y: []float32{0, nan}, Z: []float32{0, 0}}
	flat := messaging.Points{X: []float32{0}, Y: []float32{0}}
	ask := func(q messaging.Query) error { return s.Neighbours(&lists, q) }
	_, errRadius := messaging.NewSearch2D(-1)
	for _, c := range []struct {
		err, kind error
		text      string
	}{
		{errRadius, messaging.ErrInvalidRadius, "-1"},
		{s.Build(lost), messaging.ErrInvalidPosition, "point 1: invalid position: y is NaN"},
		{s.Build(flat), asm.ErrLength, "0 of z, for a search in 3D"},
		{ask(messaging.Within(1).Of(lost)), messaging.ErrInvalidPosition, "askers: point 1"},
		{ask(messaging.Within(-2)), messaging.ErrInvalidRadius, "-2"},
		{ask(messaging.WithinEach([]float32{1, 1, nan})), messaging.ErrInvalidRadius, "asker 2"},
		{ask(messaging.WithinEach(nil)), asm.ErrLength, "0 radii for 3 askers"},
		{ask(messaging.Within(1).Except([]int32{0})), asm.ErrLength, "1 rows to leave out"},
		{ask(messaging.Within(1).Except([]int32{-1, 2, 3})), messaging.ErrInvalidQuery, "row 3, of 3"},
		{ask(messaging.Within(1).Of(cloud(3)).Others()), messaging.ErrInvalidQuery, "Except"},
		{s.Nearest(&lists, -1, messaging.Anywhere()), messaging.ErrInvalidQuery, "k is -1"},
		{s.Pairs(nan, nil), messaging.ErrInvalidRadius, "NaN"},
	} {
		require.ErrorIs(t, c.err, c.kind)
		require.ErrorContains(t, c.err, c.text)
	}
	require.NoError(t, s.Neighbours(&again, messaging.Anywhere()))
	require.Len(t, again.Rows, 9)
	require.Equal(t, again, lists)
}

func TestNobodyAsks(t *testing.T) {
	var lists messaging.Neighbours
	require.NoError(t, builtSearch(t, cloud(10)).Nearest(&lists, 2, messaging.Anywhere().Of(messaging.Points{})))
	require.Zero(t, lists.Len())
}

func TestPairsStreamInMemoryThatTheirNumberDoesNotChange(t *testing.T) {
	const n = 6000
	s, pairs := builtSearch(t, oneSpot(n)), 0
	taken := allocatedBy(func() {
		require.NoError(t, s.Pairs(0, func(block messaging.Pairs) bool {
			pairs += len(block.I)
			return true
		}))
	})
	require.Equal(t, n*(n-1)/2, pairs)
	require.Less(t, taken, uint64(1<<20), "the pairs themselves take 200 MB")
}

func TestPairsStopOnRequestAndRefuseNestedCalls(t *testing.T) {
	s, blocks := builtSearch(t, cloud(5000)), 0
	require.NoError(t, s.Pairs(2, func(messaging.Pairs) bool {
		blocks++
		require.ErrorIs(t, s.Build(cloud(1)), messaging.ErrSearchBusy)
		require.ErrorIs(t, s.Pairs(1, nil), messaging.ErrSearchBusy)
		return false
	}))
	require.Equal(t, 1, blocks)
	require.Panics(t, func() { _ = s.Pairs(2, func(messaging.Pairs) bool { panic("from yield") }) })
	require.NoError(t, s.Build(cloud(1)))
}

func TestListsTooLargeForTheirOffsetsAreAnError(t *testing.T) {
	s, lists := builtSearch(t, oneSpot(50_000)), messaging.Neighbours{Offsets: []int32{0, 1}, Rows: []int32{7}}
	require.ErrorIs(t, s.Nearest(&lists, 45_000, messaging.Anywhere()), messaging.ErrTooManyNeighbours)
	if !testmode.IsExhaustive() || asm.Active() == asm.Portable {
		return // The rest counts 2^31 neighbours.
	}
	taken := allocatedBy(func() {
		require.ErrorIs(t, s.Neighbours(&lists, messaging.Within(1)), messaging.ErrTooManyNeighbours)
		require.ErrorIs(t, s.Nearest(&lists, 45_000, messaging.Within(1)), messaging.ErrTooManyNeighbours)
	})
	require.Less(t, taken, uint64(1<<30), "the lists would take 10 GB")
	require.Equal(t, []int32{7}, lists.Of(0))
}

func TestListsThatOutgrowTheirBudgetAreStillComplete(t *testing.T) {
	const n = 2000
	s := builtSearch(t, oneSpot(n))
	s.Pool = parallel.NewPool(256) // Each worker gets a small share of the budget.
	defer s.Pool.Close()
	var lists messaging.Neighbours
	require.NoError(t, s.Neighbours(&lists, messaging.Within(0)))
	require.Len(t, lists.Rows, n*n)
	require.True(t, slices.IsSorted(lists.Of(n-1)))
	require.EqualValues(t, n-1, lists.Rows[n*n-1])
}
