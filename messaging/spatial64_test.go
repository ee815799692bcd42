package messaging_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// survey returns n points at map coordinates, about one to a square metre. Float32 has steps of half a metre there.
func survey(n int) (p messaging.Points64) {
	r, side := rand.New(rand.NewPCG(uint64(n), 0)), math.Sqrt(float64(n))
	messaging.Gather2D64(&p, make([]struct{}, n), func(*struct{}) (x, y float64) {
		return 500_000 + float64(side*r.Float64()), 4_649_776 + float64(side*r.Float64())
	})
	return p
}

func surveyed(p messaging.Points64, options ...messaging.Option64) *messaging.Spatial2D64[int32] {
	l := made(messaging.NewSpatial2D64[int32](1, options...))
	for row := range p.X {
		l.Output(int32(row), p.X[row], p.Y[row])
	}
	return l
}

func rowsNear(l *messaging.Spatial2D64[int32], x, y, r float64) []int32 {
	rows := []int32{}
	for row := range l.ReadNearby(x, y, r) {
		rows = append(rows, *row)
	}
	return rows
}

func TestCountsAtMapCoordinatesAreRight(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	p := survey(40_000) // Enough for several workers.
	l, s := surveyed(p), made(messaging.NewSearch2D64(1))
	s.Pool = pool
	var lists messaging.Neighbours64
	require.NoError(t, l.Seal(&step.Scope{Pool: pool}))
	require.NoError(t, s.Build(p))
	require.NoError(t, s.Neighbours(&lists, messaging.Within64(1.5).WithDistances()))
	counts := made(s.Counts(nil, messaging.Within64(1.5)))
	for i := 0; i < len(p.X); i += 199 {
		var rows []int32
		var d2 []float64
		for j := range p.X {
			if dx, dy := p.X[j]-p.X[i], p.Y[j]-p.Y[i]; float64(dx*dx)+float64(dy*dy) <= 1.5*1.5 {
				rows, d2 = append(rows, int32(j)), append(d2, float64(dx*dx)+float64(dy*dy))
			}
		}
		require.Len(t, rows, int(counts[i]))
		require.ElementsMatch(t, rows, lists.Of(i))
		require.ElementsMatch(t, d2, lists.D2Of(i))
		require.Equal(t, lists.Of(i), rowsNear(l, p.X[i], p.Y[i], 1.5))
	}
}

func TestFloat64InputIsCheckedInFloat64(t *testing.T) {
	_, err := messaging.NewSpatial2D64[int](1e-60)
	require.ErrorContains(t, err, "invalid radius: 1e-60")
	_, err = messaging.NewSearch2D64(1e-60)
	require.ErrorIs(t, err, messaging.ErrInvalidRadius)
	_, err = messaging.NewSearch3D64(1, messaging.Periodic64(1, 1))
	require.ErrorIs(t, err, messaging.ErrInvalidBox)
	_, err = messaging.NewSpatial3D64[int](1, messaging.PeriodicAxis64(2, 1e18, 1))
	require.ErrorIs(t, err, messaging.ErrInvalidBox)

	p, inf := survey(9), math.Inf(1)
	l, s := surveyed(p, messaging.Periodic64(9, 9)), made(messaging.NewSearch2D64(0))
	require.NoError(t, s.Build(p))
	before := [][]byte{stateOf(t, l), stateOf(t, s)}
	spoilt := messaging.Points64{X: []float64{1, 1}, Y: []float64{1, inf}}
	require.ErrorContains(t, l.TryOutput(0, 1, inf), "y is +Inf")
	require.ErrorContains(t, l.OutputAll([]int32{1, 2}, spoilt.X, spoilt.Y), "message 1: invalid position")
	require.ErrorIs(t, l.OutputAll([]int32{1}, spoilt.X, spoilt.Y), asm.ErrLength)
	require.ErrorContains(t, script(l.Out(), func(to *messaging.Out2D64[int32], c *step.Ctx) {
		to.Emit(c, 0, 1/float64(c.ID()-2), 0)
	}).run(0, 3, nil), "agent 2: its message has an invalid position: x is +Inf")
	require.ErrorIs(t, panicOf(func() { rowsNear(l, 0, 0, 1) }), messaging.ErrNotFinalized)
	require.ErrorContains(t, s.Build(spoilt), "point 1: invalid position")
	for q, want := range map[*messaging.Query64]error{
		new(messaging.Within64(-1e-300)):          messaging.ErrInvalidRadius,
		new(messaging.Within64(1).Of(spoilt)):     messaging.ErrInvalidPosition,
		new(messaging.WithinEach64([]float64{1})): asm.ErrLength,
	} {
		require.ErrorIs(t, s.Nearest(new(messaging.Neighbours64), 1, *q), want)
	}
	require.NoError(t, s.Pairs(9, func(messaging.Pairs64) bool {
		assert.ErrorIs(t, s.Build(p), messaging.ErrSearchBusy)
		return false
	}))
	after := [][]byte{stateOf(t, l), stateOf(t, s)}
	require.Equal(t, before, after)

	l.Finalize()
	for query, want := range map[[3]float64]error{
		{inf, 0, 1}: messaging.ErrInvalidPosition, {0, 0, inf}: messaging.ErrInvalidRadius, {0, 0, -1e-300}: messaging.ErrInvalidRadius,
	} {
		_, err := l.TryReadNearby(query[0], query[1], query[2])
		require.ErrorIs(t, err, want)
		require.ErrorIs(t, script(l.In(), func(in *messaging.In2D64[int32], _ *step.Ctx) {
			in.Near(query[0], query[1], query[2])(nil)
		}).run(0, 1, nil), want)
	}
}

func TestFloat64StatesReadBack(t *testing.T) {
	p, box := survey(300), messaging.PeriodicAxis64(1, 4_649_776.1, 9.7)
	saved, savedSearch := surveyed(p, box), made(messaging.NewSearch2D64(0, box))
	saved.Finalize()
	require.NoError(t, savedSearch.Build(p))
	for _, l := range []*messaging.Spatial2D64[int32]{surveyed(survey(5), box), surveyed(survey(5)), {}} {
		state := copyState(t, l, saved)
		require.ErrorIs(t, l.LoadState(bytes.NewReader(append(state[:len(state)-2], 255, 255))), codec.ErrCorrupt)
		require.Equal(t, rowsNear(saved, p.X[0], p.Y[0], 6), rowsNear(l, p.X[0], p.Y[0], 6))
	}
	var s messaging.Search64
	var want, got messaging.Neighbours64
	copyState(t, &s, savedSearch)
	require.NoError(t, savedSearch.Neighbours(&want, messaging.Within64(2).WithDistances()))
	require.NoError(t, s.Neighbours(&got, messaging.Within64(2).WithDistances()))
	require.Equal(t, want, got)
}

func TestFloat64QueriesAllocateNothing(t *testing.T) {
	p := survey(500)
	l, s, found := surveyed(p), made(messaging.NewSearch2D64(0)), 0
	var lists messaging.Neighbours64
	var counts []int32
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		l.Clear()
		for row := range p.X {
			l.Output(1, p.X[row], p.Y[row])
		}
		l.Finalize()
		for m := range l.ReadNearby(p.X[0], p.Y[0], 2) {
			found += int(*m)
		}
		q := messaging.Within64(2).Of(p).WithDistances()
		made(0, s.Build(p))
		counts = made(s.Counts(counts, q))
		made(0, s.Neighbours(&lists, q))
		made(0, s.Nearest(&lists, 4, q))
		made(0, s.Pairs(2, func(messaging.Pairs64) bool { return true }))
	}))
	assert.Equal(t, 4*int(counts[0]), found)
}
