package space_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/space"
)

type pawn struct {
	X    float32
	Team uint8
}

func (p *pawn) place() (cell, uint8) { return cell{X: int32(p.X)}, p.Team }

func board(t *testing.T, pawns ...pawn) (*agents.Population[pawn], *space.Grid[uint8]) {
	t.Helper()
	p, g := agents.New[pawn](), grid(t, cell{40, 1, 0}, space.Exclusive())
	for _, a := range pawns {
		p.Add(a)
	}
	require.NoError(t, space.Track(g, p, (*pawn).place))
	return p, g
}

func requireTogether(t *testing.T, p *agents.Population[pawn], g *space.Grid[uint8]) {
	t.Helper()
	require.Equal(t, p.Len(), g.Len())
	for id, a := range p.All() {
		at, team, _ := g.Get(id)
		require.Equal(t, pawn{float32(at.X), team}, a)
	}
}

func TestPopulationAndSpaceChangeTogetherOrNotAtAll(t *testing.T) {
	p, g := board(t)
	r := rand.New(rand.NewPCG(3, 4))
	sorter, err := store.NewSorter(store.TableOf(p), 1, "X")
	require.NoError(t, err)
	anyPawn := func() pawn { return pawn{float32(r.IntN(44) - 2), uint8(r.Int())} }
	refused := 0
	for range 3000 {
		var err error
		id, before := p.NextID()-r.Uint64N(40), p.Len()
		switch r.IntN(9) {
		case 0:
			_, err = p.TryAdd(anyPawn())
		case 1:
			err = p.Append(3, func(_ int, a *pawn) { *a = anyPawn() })
		case 2:
			err = p.AppendWithIDs([]uint64{p.NextID() + 1, p.NextID()}, func(_ int, a *pawn) { *a = anyPawn() })
		case 3:
			err = p.Set(id, anyPawn())
		case 4, 5:
			if p.Len() > 0 {
				p.Remove(p.ID(r.IntN(p.Len())))
			}
		case 6:
			sorter.Sort(nil)
		case 7:
			x := agents.Column[float32](p, "X")
			r.Shuffle(len(x), func(i, j int) { x[i], x[j] = x[j], x[i] })
			require.NoError(t, p.Sync(), "agents may trade places")
		case 8:
			require.NoError(t, p.LoadState(bytes.NewReader(save(t, p))))
		}
		if err != nil {
			refused++
			require.Equal(t, before, p.Len())
		}
		requireTogether(t, p, g)
	}
	assert.Greater(t, refused, 300)
}

func TestARefusedColumnWriteFailsUntilMended(t *testing.T) {
	p, g := board(t, pawn{X: 1}, pawn{X: 2})
	agents.Column[float32](p, "X")[1] = 1
	require.ErrorIs(t, p.Sync(), space.ErrOccupied)
	require.ErrorContains(t, p.Sync(), "pawn 2")
	require.NoError(t, p.Set(2, pawn{X: 3}))
	require.NoError(t, p.Sync())
	requireTogether(t, p, g)
}

func TestTrackRefusals(t *testing.T) {
	p, g := board(t, pawn{X: 1})
	require.ErrorIs(t, g.Move(1, cell{}), space.ErrTracked)
	require.ErrorIs(t, g.Insert(2, cell{}, 0), space.ErrTracked)
	require.ErrorContains(t, space.Track(g, agents.New[pawn](), (*pawn).place), "follows a population already")
	require.ErrorContains(t, space.Track(grid(t, cell{9, 1, 0}), p, (*pawn).place), "already has a space")

	crowd, small := agents.New[pawn](), grid(t, cell{2, 1, 0})
	crowd.Add(pawn{X: 1})
	crowd.Add(pawn{X: 5})
	require.ErrorIs(t, space.Track(small, crowd, (*pawn).place), space.ErrPosition)
	assert.Zero(t, small.Len())

	// The agents of one population, followed by the space of another.
	other, otherGrid := board(t, pawn{X: 7}, pawn{X: 8})
	spliced := append(bytes.TrimSuffix(save(t, other), save(t, otherGrid)), save(t, g)...)
	require.ErrorIs(t, other.LoadState(bytes.NewReader(spliced)), codec.ErrCorrupt)
	other.Remove(1)
	requireTogether(t, other, otherGrid)
}
