package space_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

type vec = space.Vec[float64]

func save(t *testing.T, s step.State) []byte {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, s.SaveState(&b))
	return b.Bytes()
}

func continuous[F space.Float](t *testing.T, size space.Vec[F], spacing F, opts ...space.Option) *space.Continuous[F, int32] {
	t.Helper()
	s, err := space.NewContinuous[F, int32](size, spacing, opts...)
	require.NoError(t, err)
	return s
}

func near[F space.Float](s *space.Continuous[F, int32], at space.Vec[F], r F) (ids []uint64, offsets map[uint64]space.Offset[F]) {
	offsets = map[uint64]space.Offset[F]{}
	for e, o := range s.Near(at, r) {
		ids, offsets[e.ID] = append(ids, e.ID), o
	}
	return ids, offsets
}

func TestContinuousMatchesAMap(t *testing.T) {
	for i, c := range []struct {
		size             vec
		spacing, spread  float64 // Agents keep within spread of the origin, on either side if periodic.
		changes, biggest int
	}{
		{vec{20, 12, 0}, 2, 20, 600, 200},
		{vec{9, 7, 8}, 1.5, 9, 600, 200},
		{vec{4, 4, 0}, 4, 4, 600, 200},
		{vec{1, 1, 0}, 0.05, 1, 600, 200},
		{vec{1e5, 1e4, 0}, 1, 16, 5000, 1200}, // Folded, and planned anew as it grows and shrinks.
	} {
		for _, periodic := range []bool{false, true} {
			t.Run(fmt.Sprint(c.size, periodic), func(t *testing.T) {
				m := churn{rand.New(rand.NewPCG(uint64(i), 0)), c.size, c.spacing, c.spread, periodic, c.changes, c.biggest}
				matchMap[float32](t, m)
				matchMap[float64](t, m)
			})
		}
	}
}

type churn struct {
	*rand.Rand
	size             vec
	spacing, spread  float64
	periodic         bool
	changes, biggest int
}

// coordinate is often on a lattice, so that distances fall exactly on radii and positions on the edges of bins.
func (c churn) coordinate(side float64) float64 {
	v := c.Float64() * min(side, c.spread)
	if c.IntN(2) == 0 {
		v = min(math.Round(v/c.spacing*2)*c.spacing/2, side)
	}
	if c.periodic && c.IntN(2) == 0 {
		return -v
	}
	return v
}

func matchMap[F space.Float](t *testing.T, c churn) {
	var opts []space.Option
	if c.periodic {
		opts = append(opts, space.Periodic())
	}
	size := space.Vec[F]{F(c.size.X), F(c.size.Y), F(c.size.Z)}
	anywhere := func() space.Vec[F] {
		return space.Vec[F]{F(c.coordinate(c.size.X)), F(c.coordinate(c.size.Y)), F(c.coordinate(c.size.Z))}
	}
	s, twin := continuous(t, size, F(c.spacing), opts...), continuous(t, size, F(c.spacing), opts...)
	want, ids := map[uint64]space.Entry[space.Vec[F], int32]{}, []uint64(nil)
	for change := range c.changes {
		at, i, growing := anywhere(), c.IntN(max(len(ids), 1)), change < c.changes/2 && len(ids) < c.biggest
		switch kind := c.IntN(8); {
		case len(ids) == 0 || kind < 5 && growing:
			id := c.Uint64() | 1
			require.NoError(t, errors.Join(s.Insert(id, at, 1), twin.Insert(id, at, 1)))
			ids, want[id] = append(ids, id), space.Entry[space.Vec[F], int32]{id, s.Wrap(at), 1}
		case kind < 5:
			require.NoError(t, errors.Join(s.Remove(ids[i]), twin.Remove(ids[i])))
			delete(want, ids[i])
			ids[i], ids = ids[len(ids)-1], ids[:len(ids)-1]
		default:
			id, v := ids[i], c.Int32()
			require.NoError(t, errors.Join(s.Move(id, at), s.Set(id, v), twin.Move(id, at), twin.Set(id, v)))
			want[id] = space.Entry[space.Vec[F], int32]{id, s.Wrap(at), v}
		}
		if change%(c.changes/40) != 0 {
			continue
		}
		from, r := anywhere(), F([]float64{0, 0.5, 1, 1, 1, 2.5, 1e5}[c.IntN(7)]*c.spacing)
		origin := s.Wrap(from)
		if !c.periodic && c.IntN(4) == 0 {
			from.X = -from.X
			origin = from
		}
		inReach := map[uint64]space.Offset[F]{}
		for id, e := range want {
			at, v, ok := s.Get(id)
			if !ok || at != e.At || v != e.Value {
				require.Failf(t, "wrong entry", "want %v, got %v %v", e, at, v)
			}
			if o := s.Offset(origin, at); o.D2 <= r*r {
				inReach[id] = o
			}
		}
		order, found := near(s, from, r)
		require.True(t, maps.Equal(inReach, found), "from %v within %v", from, r)
		require.Len(t, order, len(found))
		require.Equal(t, len(want), s.Len())
		for _, isa := range asm.Supported() {
			restore := asm.Use(isa)
			twinOrder, _ := near(twin, from, r)
			restore()
			require.Equal(t, order, twinOrder, "a loaded space on %v goes on as the original", isa)
		}
		if c.IntN(5) == 0 {
			require.NoError(t, twin.LoadState(bytes.NewReader(save(t, s))))
		}
	}
}

func TestEdgesAndSeams(t *testing.T) {
	type v32 = space.Vec[float32]
	s := continuous(t, v32{400, 7, 0}, 1, space.Periodic())
	assert.Equal(t, v32{0, 4, 0}, s.Wrap(v32{-1e-9, 1e10, 0}))
	assert.Equal(t, v32{0, 6, 0}, s.Wrap(v32{400, -8, 0}))

	require.NoError(t, s.Insert(1, v32{2, 1, 0}, 0))
	ids, _ := near(s, v32{0.99999994, 1, 0}, 1)
	assert.Len(t, ids, 1, "dx rounds to 1")

	torus := continuous(t, vec{100, 100, 0}, 5, space.Periodic())
	assert.Equal(t, space.Offset[float64]{-2, -2, 0, 8}, torus.Offset(vec{51, 51, 0}, vec{49, 49, 0}))
	assert.Equal(t, space.Offset[float64]{2, -2, 0, 8}, torus.Offset(vec{99, 1, 0}, vec{1, 99, 0}))

	walled := continuous(t, vec{10, 10, 0}, 5)
	assert.Equal(t, vec{10, 0, 0}, walled.Wrap(vec{12, -3, 0}))
	assert.Equal(t, space.Offset[float64]{-8, 0, 0, 64}, walled.Offset(vec{9, 1, 0}, vec{1, 1, 0}))
}

func TestACrowdOnOneSpotComesInOrder(t *testing.T) {
	s, want := continuous(t, vec{10, 10, 10}, 1), []uint64(nil)
	for id := uint64(1); id <= 20_000; id++ {
		require.NoError(t, s.Insert(id, vec{5, 5, 5}, 0))
		want = append(want, id)
	}
	ids, _ := near(s, vec{5, 5, 5}, 0)
	assert.True(t, slices.Equal(want, ids))
}

func TestContinuousRefusesBadInputAndChangesNothing(t *testing.T) {
	for _, size := range []vec{{0, 1, 0}, {1, math.NaN(), 0}, {1, 1, -1}, {math.Inf(1), 1, 1}} {
		_, err := space.NewContinuous[float64, int32](size, 1)
		require.ErrorIs(t, err, space.ErrSize)
	}
	_, err := space.NewContinuous[float64, int32](vec{1, 1, 0}, 0)
	require.ErrorIs(t, err, space.ErrRadius)

	s := continuous(t, vec{10, 10, 0}, 1)
	require.NoError(t, s.Insert(1, vec{10, 10, 0}, 7))
	good := save(t, s)
	for _, at := range []vec{{math.NaN(), 0, 0}, {0, math.Inf(1), 0}, {1, 1, 1}, {11, 0, 0}} {
		require.ErrorIs(t, s.Insert(2, at, 0), space.ErrPosition)
		require.ErrorContains(t, s.Move(1, at), fmt.Sprint(at))
	}
	require.ErrorIs(t, s.Insert(1, vec{}, 0), space.ErrID)
	require.ErrorIs(t, s.Insert(0, vec{}, 0), space.ErrID)
	require.ErrorIs(t, s.Remove(2), agents.ErrNoAgent)
	for n := range good {
		require.Error(t, s.LoadState(bytes.NewReader(good[:n])))
	}
	assert.PanicsWithError(t, "invalid radius: -1", func() { near(s, vec{}, -1) })
	assert.PanicsWithError(t, "invalid position: {NaN 0 0} is not finite", func() { near(s, vec{X: math.NaN()}, 1) })
	assert.Equal(t, good, save(t, s))

	assert.Panics(t, func() {
		for e := range s.Near(vec{10, 10, 0}, 1) {
			require.NoError(t, s.Remove(e.ID))
		}
	})
}

func TestMovesAndQueriesAllocateNothing(t *testing.T) {
	s, r := continuous(t, vec{30, 30, 0}, 3, space.Periodic()), rand.New(rand.NewPCG(1, 1))
	for id := range uint64(500) {
		require.NoError(t, s.Insert(id+1, vec{}, 0))
	}
	found := 0
	wander := func() {
		for id := range uint64(500) {
			at := vec{X: 30 * r.Float64(), Y: 30 * r.Float64()}
			require.NoError(t, s.Move(id+1, at))
			for range s.Near(at, 3) {
				found++
			}
		}
	}
	for range 20 {
		wander()
	}
	assert.Zero(t, testing.AllocsPerRun(20, wander))
	assert.Greater(t, found, 40*500)
}

func TestALoopCannotSpoilTheSpace(t *testing.T) {
	t.Run("float32", loopCannotSpoil[float32])
	t.Run("float64", loopCannotSpoil[float64])
}

func loopCannotSpoil[F space.Float](t *testing.T) {
	type entry = space.Entry[space.Vec[F], int32]
	s, at := continuous(t, space.Vec[F]{X: 9, Y: 9, Z: 9}, 3), space.Vec[F]{X: 1, Y: 2, Z: 0.5}
	for id := range uint64(3) {
		require.NoError(t, s.Insert(id+1, at, 0))
	}
	turns := 0
	loop := func(body func(e *entry)) func() {
		return func() {
			turns = 0
			for e := range s.Near(at, 1) {
				turns++
				body(e)
			}
		}
	}
	before := save(t, s)
	require.Panics(t, loop(func(e *entry) { e.ID++ }))
	require.Panics(t, loop(func(e *entry) { e.At.Z = 8 }))
	require.Equal(t, before, save(t, s))

	require.Panics(t, loop(func(e *entry) { require.NoError(t, s.Remove(e.ID)) }))
	require.Equal(t, 1, turns, "no turn saw the changed space")
	loop(func(e *entry) { require.NoError(t, s.Set(e.ID, 1)) })()
	require.Equal(t, 2, turns)
	for e := range s.Near(at, 1) {
		require.NoError(t, s.Remove(e.ID))
		break
	}
	require.Equal(t, 1, s.Len())
}

func TestOffsetsFromFarOutsideTheBox(t *testing.T) {
	torus, open := continuous(t, point{X: 10, Y: 10}, 1, space.Periodic()), continuous(t, point{X: 10, Y: 10}, 1)
	assert.Equal(t, space.Offset[float64]{DX: -3, DY: 4, D2: 25}, torus.Offset(point{X: 1, Y: 36}, point{X: 28}))
	assert.Equal(t, space.Offset[float64]{DX: 27, DY: -36, D2: 2025}, open.Offset(point{X: 1, Y: 36}, point{X: 28}))
}
