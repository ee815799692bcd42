package messaging_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

func stateOf(t *testing.T, s step.State) []byte {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, s.SaveState(&b))
	return b.Bytes()
}

func TestALoadedListHasTheBoxOfTheSavedOne(t *testing.T) {
	saved := plane(t, 2, strewn(500, 30), messaging.PeriodicAxis(0, -1, 20))
	for _, l := range []*messaging.Spatial2D[int]{plane(t, 7, strewn(9, 5), messaging.Periodic(5, 5)), plane(t, 1, nil), {}} {
		copyState(t, l, saved)
		assert.InDelta(t, 2, l.Radius(), 0)
		assert.Equal(t, nearby(saved, spot{19, 25}, 4), nearby(l, spot{19, 25}, 4))
		assert.NotEmpty(t, nearby(l, spot{19, 25}, 4))
	}
	require.ErrorContains(t, newLists().Volume.LoadState(bytes.NewReader(stateOf(t, saved))), "a list in 2D")
}

func TestAGridRefusesTheStateOfAnother(t *testing.T) {
	saved := stateOf(t, newBoard(t, 4, 6, messaging.WrapX))
	require.ErrorIs(t, newBoard(t, 6, 4, messaging.WrapX).LoadState(bytes.NewReader(saved)), messaging.ErrInvalidGrid)
	require.ErrorIs(t, newBoard(t, 4, 6, messaging.WrapY).LoadState(bytes.NewReader(saved)), messaging.ErrInvalidGrid)
}

func TestStatesOfFormat1Load(t *testing.T) {
	l := newLists()
	// Each is a finalized list with the message 7 at (2, 3).
	require.NoError(t, l.Plane.LoadState(bytes.NewReader(made(hex.DecodeString("0100000000000000010100000000000000070000000000000000000000010000000000000000000040010000000000000000004040")))))
	require.NoError(t, l.Board.LoadState(bytes.NewReader(made(hex.DecodeString("010000000000000001010000000000000007000000000000000000000001000000000000001d000000")))))
	var found []int32
	for m := range l.Plane.ReadNearby(2, 3, 0) {
		found = append(found, *m)
	}
	assert.Equal(t, []int32{7, 7}, append(found, l.Board.At(2, 3)))
}

func TestALoadedSearchAnswersAsTheSavedOne(t *testing.T) {
	answer := func(s *messaging.Search) (lists messaging.Neighbours) {
		require.NoError(t, s.Neighbours(&lists, messaging.Within(1).WithDistances()))
		return lists
	}
	points := cloud(600)
	for _, radius := range []float32{0, 0.7} {
		saved := made(messaging.NewSearch3D(radius, messaging.PeriodicAxis(1, 0.5, 3)))
		require.NoError(t, saved.Build(points))
		spoilt := oneSpot(100)
		spoilt.X[99] = float32(math.NaN())
		require.Error(t, saved.Build(spoilt))
		for _, s := range []*messaging.Search{made(messaging.NewSearch2D(9)), {}} {
			copyState(t, s, saved)
			require.Equal(t, answer(saved), answer(s))
			require.Greater(t, len(answer(s).Rows), 600)

			again := made(messaging.NewSearch3D(radius, messaging.PeriodicAxis(1, 0.5, 3)))
			require.NoError(t, again.Build(cloud(90)))
			require.NoError(t, s.Build(cloud(90)))
			require.Equal(t, stateOf(t, again), stateOf(t, s), "it picks a radius only if the saved one did")
		}
	}
	s := builtSearch(t, points)
	copyState(t, s, new(messaging.Search))
	require.ErrorContains(t, s.Build(points), "zero value")
}

func TestADamagedStateLeavesASearchAsItWas(t *testing.T) {
	s, saved := builtSearch(t, cloud(5)), stateOf(t, builtSearch(t, cloud(3)))
	before := stateOf(t, s)
	for n := range saved {
		require.Error(t, s.LoadState(bytes.NewReader(saved[:n])))
	}
	nan := slices.Concat(saved[:len(saved)-4], []byte{255, 255, 255, 255})
	require.ErrorIs(t, s.LoadState(bytes.NewReader(nan)), codec.ErrCorrupt)
	require.ErrorIs(t, s.LoadState(bytes.NewReader(saved[8:])), codec.ErrCorrupt)
	require.Equal(t, before, stateOf(t, s))
}

// relay is a model that carries a search, a list and a space from each tick to the next.
type relay struct {
	search *messaging.Search
	list   *messaging.Spatial2D64[int32]
	sea    *space.Continuous[float64, int32]
	seen   []int
}

func (m *relay) turn(_ *faceless, t *layer.Turn[faceless, *relay]) {
	seen, side := len(rowsNear(m.list, 0, 0, 1))+m.sea.Len(), 3+float64(t.Tick())
	if m.search != nil {
		seen += int(slices.Max(made(m.search.Counts(nil, messaging.Within(1)))))
	}
	m.seen = append(m.seen, seen, int(m.sea.Size().X))
	m.search, m.list = made(messaging.NewSearch3D(1)), surveyed(survey(50+seen), messaging.Periodic64(side, side))
	m.sea = made(space.NewContinuous[float64, int32](space.Vec[float64]{X: side, Y: side}, 1))
	m.list.Finalize()
	made(0, errors.Join(m.search.Build(cloud(50+seen)), m.sea.Insert(1, space.Vec[float64]{X: side}, 0)))
}

func TestAResumedModelHasTheSearchAndTheListsThatItMadeOnTheWay(t *testing.T) {
	build := func() (*layer.Simulation, *relay) {
		m := &relay{list: surveyed(survey(1)), sea: made(space.NewContinuous[float64, int32](space.Vec[float64]{X: 1, Y: 1}, 1))}
		m.list.Finalize()
		sim, one := layer.New(), agents.New[faceless]()
		one.Add(faceless{})
		sim.Add("relay", layer.Agents(one, m, func(a *faceless, t *layer.Turn[faceless, *relay]) { t.Model.turn(a, t) }))
		return sim, m
	}
	unbroken, want := build()
	var file bytes.Buffer
	require.NoError(t, unbroken.Run(t.Context(), 2))
	require.NoError(t, unbroken.WriteCheckpoint(&file, layer.Label{}))
	require.NoError(t, unbroken.Run(t.Context(), 2))

	resumed, got := build()
	require.NoError(t, resumed.Restore(made(layer.ReadCheckpoint(&file)), ""))
	require.NoError(t, resumed.Run(t.Context(), 2))
	require.Equal(t, want.seen, got.seen)
}
