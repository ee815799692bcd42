package space_test

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/space"
)

type point = space.Vec[float64]

func TestALoadedSpaceHasTheBoxOfTheSavedOne(t *testing.T) {
	saved := continuous(t, point{X: 20, Y: 20}, 2, space.Periodic())
	require.NoError(t, saved.Insert(1, point{X: 19, Y: 1}, 0))
	for _, s := range []*space.Continuous[float64, int32]{continuous(t, point{X: 30, Y: 30}, 1), {}} {
		require.NoError(t, s.LoadState(bytes.NewReader(save(t, saved))))
		require.NoError(t, s.Insert(2, point{X: 21, Y: 1}, 0))
		ids, _ := near(s, point{Y: 1}, 1)
		assert.ElementsMatch(t, []uint64{1, 2}, ids)
	}
}

func TestAGridRefusesTheStateOfAnother(t *testing.T) {
	saved := save(t, grid(t, cell{4, 6, 0}))
	require.ErrorIs(t, grid(t, cell{6, 6, 0}).LoadState(bytes.NewReader(saved)), space.ErrSize)
	require.ErrorIs(t, grid(t, cell{4, 6, 0}, space.Periodic()).LoadState(bytes.NewReader(saved)), space.ErrSize)
}

func TestStatesOfFormat1Load(t *testing.T) {
	// Each holds agent 5 at (2, 3), with the value 7.
	stored := func(text string) *bytes.Reader {
		state, err := hex.DecodeString(text)
		require.NoError(t, err)
		return bytes.NewReader(state)
	}
	s, g := continuous(t, point{X: 9, Y: 9}, 1), grid(t, cell{9, 9, 0})
	require.NoError(t, s.LoadState(stored("0100000000000000050000000000000000000000000000400000000000000840000000000000000007000000010000000000000000040000")))
	require.NoError(t, g.LoadState(stored("01000000000000000500000000000000020000000300000000000000070100000000000000000000000000000000")))
	at, value, _ := s.Get(5)
	assert.Equal(t, space.Entry[point, int32]{At: point{X: 2, Y: 3}, Value: 7}, space.Entry[point, int32]{At: at, Value: value})
	assert.Equal(t, 1, space.Count(g, cell{2, 3, 0}, 0, 7))
}

// A model holds both, so a checkpoint does, in either order.
func TestATrackedSpaceIsRestoredWithItsPopulation(t *testing.T) {
	saved, savedGrid := board(t, pawn{X: 1}, pawn{X: 2, Team: 1})
	p, g := board(t, pawn{X: 9})
	require.NoError(t, g.LoadState(bytes.NewReader(save(t, savedGrid))))
	requireTogether(t, p, g)
	require.NoError(t, p.LoadState(bytes.NewReader(save(t, saved))))
	require.NoError(t, g.LoadState(bytes.NewReader(save(t, savedGrid))))
	require.NoError(t, p.Set(2, pawn{X: 5}))
	requireTogether(t, p, g)
	assert.Equal(t, 2, g.Len())
}

func TestAZeroValueOrACopyIsRefused(t *testing.T) {
	original := grid(t, cell{4, 4, 0})
	for _, g := range []*space.Grid[uint8]{copyOf(original), {}} {
		for _, err := range []error{
			g.Insert(1, cell{}, 0), g.Move(1, cell{}), space.Track(g, agents.New[pawn](), (*pawn).place),
			g.SaveState(new(bytes.Buffer)),
		} {
			require.ErrorContains(t, err, "a zero value or a copy")
		}
	}
	require.ErrorContains(t, copyOf(original).LoadState(bytes.NewReader(save(t, original))), "a zero value or a copy")
	assert.True(t, original.IsEmpty(cell{}))
	assert.Panics(t, func() { near(copyOf(continuous(t, point{X: 1, Y: 1}, 1)), point{}, 1) })
}

// copyOf does what go vet reports.
func copyOf[T any](v *T) *T { return new(*v) }
