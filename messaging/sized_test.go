package messaging_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// ballRadii returns n radii, of which one in 50 is wide.
func ballRadii(n int) (radii []float32) {
	for i := range n {
		radii = append(radii, 0.4+2*float32(max(1-i%50, 0)))
	}
	return radii
}

func balls(p messaging.Points, options ...messaging.Option) *messaging.Sized3D[int32] {
	l := made(messaging.NewSized3D[int32](0, options...))
	for row, radius := range ballRadii(len(p.X)) {
		l.Output(int32(row), p.X[row], p.Y[row], p.Z[row], radius)
	}
	return l
}

func touched(l *messaging.Sized3D[int32], x, y, z, r float32) []int32 {
	rows := []int32{}
	for row := range l.ReadNearby(x, y, z, r) {
		rows = append(rows, *row)
	}
	return rows
}

func TestManyBallsOnSeveralWorkers(t *testing.T) {
	pool := parallel.NewPool(64) // Each worker gets a small share of the budget.
	defer pool.Close()
	p, radii := cloud(20_000), ballRadii(20_000)
	l, s := balls(p), made(messaging.NewSizedSearch3D(0))
	s.Pool = pool
	var lists messaging.Neighbours
	require.NoError(t, l.Seal(&step.Scope{Pool: pool}))
	require.NoError(t, s.Build(p, radii))
	require.NoError(t, s.Neighbours(&lists, messaging.WithinEach(radii)))
	for i := 0; i < len(p.X); i += 175 {
		var want []int32
		for j := range p.X {
			dx, dy, dz, reach := p.X[j]-p.X[i], p.Y[j]-p.Y[i], p.Z[j]-p.Z[i], radii[i]+radii[j]
			if float32(dx*dx)+float32(dy*dy)+float32(dz*dz) <= reach*reach {
				want = append(want, int32(j))
			}
		}
		require.ElementsMatch(t, want, lists.Of(i))
		require.Equal(t, lists.Of(i), touched(l, p.X[i], p.Y[i], p.Z[i], radii[i]))
	}

	const crowd = 2000
	require.NoError(t, s.Build(oneSpot(crowd), ballRadii(crowd)))
	require.NoError(t, s.Neighbours(&lists, messaging.Within(0)))
	require.Len(t, lists.Rows, crowd*crowd)
	require.Equal(t, lists.Of(0), lists.Of(crowd-1))
}

func TestBadRadiiAreRefusedAndChangeNothing(t *testing.T) {
	p, nan := cloud(60), float32(math.NaN())
	l, s := balls(p), made(messaging.NewSizedSearch3D(1))
	require.NoError(t, s.Build(p, ballRadii(60)))
	before, counts := [][]byte{stateOf(t, l), stateOf(t, s)}, made(s.Counts(nil, messaging.Within(1)))
	two := []float32{1, 1}
	for _, radius := range []float32{-1, nan, float32(math.Inf(1))} {
		require.ErrorIs(t, l.TryOutput(0, 0, 0, 0, radius), messaging.ErrInvalidRadius)
		require.ErrorContains(t, l.OutputAll([]int32{1, 2}, two, two, two, []float32{1, radius}), "message 1: invalid radius")
		require.ErrorContains(t, s.Build(oneSpot(2), []float32{1, radius}), "point 1: invalid radius")
		require.ErrorIs(t, s.Pairs(radius, nil), messaging.ErrInvalidRadius)
		require.ErrorContains(t, script(l.Out(), func(to *messaging.SizedOut3D[int32], c *step.Ctx) {
			to.Emit(c, 0, 0, 0, 0, []float32{1, radius}[c.ID()-1])
		}).run(0, 2, nil), "agent 2: its message has an invalid radius")
	}
	require.ErrorIs(t, l.TryOutput(0, nan, 0, 0, 1), messaging.ErrInvalidPosition)
	require.ErrorIs(t, s.Build(p, two), asm.ErrLength)
	require.ErrorIs(t, s.Build(messaging.Points{X: two, Y: two, Z: []float32{1, nan}}, []float32{9, 90}), messaging.ErrInvalidPosition)
	after := [][]byte{stateOf(t, l), stateOf(t, s)}
	require.Equal(t, before, after)
	require.Equal(t, counts, made(s.Counts(nil, messaging.Within(1))))

	require.ErrorIs(t, panicOf(func() { touched(l, 0, 0, 0, 1) }), messaging.ErrNotFinalized)
	l.Finalize()
	require.ErrorIs(t, panicOf(func() { touched(l, 0, 0, 0, -0.1) }), messaging.ErrInvalidRadius)
	require.ErrorIs(t, panicOf(func() {
		for row := range l.ReadNearby(0, 0, 0, 99) {
			if *row%50 == 0 { // It is wide, and so not in the main index.
				l.Clear()
				made(0, l.OutputAll(make([]int32, 60), p.X, p.Y, p.Z, ballRadii(60)))
				l.Finalize()
			}
		}
	}), messaging.ErrNotFinalized)
	require.ErrorContains(t, new(messaging.SizedSearch).Build(p, nil), "zero value")
}

func TestSizedStatesReadBack(t *testing.T) {
	p, box := cloud(300), messaging.Periodic(5, 5, 5)
	saved, savedSearch := balls(p, box), made(messaging.NewSizedSearch3D(1, box))
	saved.Finalize()
	for row := range saved.ReadNearby(0, 0, 0, 9) {
		*row += 1000
	}
	require.NoError(t, savedSearch.Build(p, ballRadii(300)))
	used := balls(cloud(200))
	used.Finalize()
	for _, l := range []*messaging.Sized3D[int32]{used, {}} {
		state := copyState(t, l, saved)
		require.ErrorIs(t, l.LoadState(bytes.NewReader(append(state[:len(state)-2], 255, 255))), codec.ErrCorrupt)
		require.Equal(t, touched(saved, 0, 0, 0, 1), touched(l, 0, 0, 0, 1))
		require.Zero(t, l.Radius())
	}
	var s messaging.SizedSearch
	var want, got messaging.Neighbours
	copyState(t, &s, savedSearch)
	require.NoError(t, savedSearch.Neighbours(&want, messaging.Within(1).WithDistances()))
	require.NoError(t, s.Neighbours(&got, messaging.Within(1).WithDistances()))
	require.Equal(t, want, got)
}

func TestSizedQueriesAllocateNothing(t *testing.T) {
	p, radii := cloud(500), ballRadii(500)
	l, s, found := balls(p), made(messaging.NewSizedSearch3D(1)), 0
	var lists messaging.Neighbours
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		l.Clear()
		for row := range p.X {
			l.Output(1, p.X[row], p.Y[row], p.Z[row], radii[row])
		}
		l.Finalize()
		for m := range l.ReadNearby(p.X[0], p.Y[0], p.Z[0], 2) {
			found += int(*m)
		}
		made(0, s.Build(p, radii))
		made(0, s.Neighbours(&lists, messaging.Within(2).WithDistances()))
		made(0, s.Pairs(0, func(messaging.Pairs) bool { return true }))
	}))
	assert.Equal(t, 4*len(lists.Of(0)), found)
}
