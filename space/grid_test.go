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
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
)

type cell = space.Cell

func grid(t *testing.T, size cell, opts ...space.Option) *space.Grid[uint8] {
	t.Helper()
	g, err := space.NewGrid[uint8](size, opts...)
	require.NoError(t, err)
	return g
}

// plainGrid is a grid by the book.
type plainGrid struct {
	size                cell
	periodic, exclusive bool
	agents              map[uint64]space.Entry[cell, uint8]
	cells               map[cell][]uint64
}

func (p *plainGrid) put(id uint64, at cell, v uint8) error {
	in := cell{(at.X%p.size.X + p.size.X) % p.size.X, (at.Y%p.size.Y + p.size.Y) % p.size.Y, (at.Z%p.size.Z + p.size.Z) % p.size.Z}
	switch old, known := p.agents[id]; {
	case in != at && !p.periodic:
		return space.ErrPosition
	case known && old.At == in:
	case p.exclusive && len(p.cells[in]) > 0:
		return space.ErrOccupied
	default:
		p.remove(id)
		p.cells[in] = append(p.cells[in], id)
	}
	p.agents[id] = space.Entry[cell, uint8]{id, in, v}
	return nil
}

func (p *plainGrid) remove(id uint64) {
	at := p.agents[id].At
	p.cells[at] = slices.DeleteFunc(p.cells[at], func(other uint64) bool { return other == id })
	delete(p.agents, id)
}

func (p *plainGrid) within(a, b cell, r int) bool {
	gap := func(a, b, n int32) int {
		d := max(a-b, b-a)
		if p.periodic {
			d = min(d%n, n-d%n)
		}
		return int(d)
	}
	return max(gap(a.X, b.X, p.size.X), gap(a.Y, b.Y, p.size.Y), gap(a.Z, b.Z, p.size.Z)) <= r
}

func (p *plainGrid) check(t *testing.T, g *space.Grid[uint8], at cell, r int) {
	t.Helper()
	var want []space.Entry[cell, uint8]
	var shown [4]int
	for id, e := range p.agents {
		at2, v, _ := g.Get(id)
		require.True(t, at2 == e.At && v == e.Value)
		if p.within(e.At, at, r) {
			if want = append(want, e); p.cells[e.At][0] == id {
				shown[e.Value]++
			}
		}
	}
	require.Equal(t, len(p.agents), g.Len())
	require.ElementsMatch(t, want, slices.Collect(g.Near(at, r)))
	rows := slices.Concat(slices.Collect(g.Rows(at, r))...)
	for v := range uint8(4) {
		require.Equal(t, bytes.Count(rows, []byte{v}), space.Count(g, at, r, v))
		require.True(t, v == 0 || shown[v] == space.Count(g, at, r, v))
	}
	in, _ := g.Wrap(at)
	var ids []uint64
	for id := range g.In(at) {
		ids = append(ids, id)
	}
	require.True(t, slices.Equal(p.cells[in], ids))
	require.Equal(t, len(ids) == 0, g.IsEmpty(at))
}

func TestGridMatchesAMap(t *testing.T) {
	for _, size := range []cell{{7, 5, 1}, {4, 3, 3}, {1, 2, 1}, {21, 3, 1}} {
		for flags := range uint64(4) {
			p := &plainGrid{size, flags&1 != 0, flags&2 != 0, map[uint64]space.Entry[cell, uint8]{}, map[cell][]uint64{}}
			t.Run(fmt.Sprint(size, p.periodic, p.exclusive), func(t *testing.T) { matchPlainGrid(t, p, rand.New(rand.NewPCG(flags, 0))) })
		}
	}
}

func matchPlainGrid(t *testing.T, p *plainGrid, r *rand.Rand) {
	var opts []space.Option
	if p.periodic {
		opts = append(opts, space.Periodic())
	}
	if p.exclusive {
		opts = append(opts, space.Exclusive())
	}
	g, twin := grid(t, p.size, opts...), grid(t, p.size, opts...)
	for change := range uint64(600) {
		id, v := 1+r.Uint64N(50), uint8(1+r.IntN(3))
		at := cell{r.Int32N(p.size.X+2) - 1, r.Int32N(p.size.Y+2) - 1, r.Int32N(p.size.Z)}
		switch old, known := p.agents[id]; {
		case !known:
			require.ErrorIs(t, errors.Join(g.Insert(id, at, v), twin.Insert(id, at, v)), p.put(id, at, v))
		case r.IntN(4) == 0:
			require.NoError(t, errors.Join(g.Remove(id), twin.Remove(id)))
			p.remove(id)
		case r.IntN(3) == 0:
			require.NoError(t, errors.Join(g.Set(id, v), twin.Set(id, v), p.put(id, old.At, v)))
		default:
			require.ErrorIs(t, errors.Join(g.Move(id, at), twin.Move(id, at)), p.put(id, at, old.Value))
		}
		if change%8 == 0 {
			p.check(t, g, at, []int{0, 1, 1, 2, 4, math.MaxInt}[r.IntN(6)])
		}
		if change%100 == 0 {
			require.NoError(t, twin.LoadState(bytes.NewReader(save(t, g))))
		}
		if change > 300 {
			a, b := rng.Key{}.Stream(change), rng.Key{}.Stream(change)
			empty, ok := g.RandomEmpty(&a)
			twinEmpty, _ := twin.RandomEmpty(&b)
			require.Equal(t, empty, twinEmpty, "a loaded grid goes on as the original")
			require.Equal(t, ok, len(p.cells[empty]) == 0)
		}
	}
}

// requireUniform draws from n outcomes, and allows each 5 standard deviations.
func requireUniform[T comparable](t *testing.T, n int, draw func(r *rng.Stream) T) []T {
	t.Helper()
	const each = 2000
	r, counts := rng.NewKey(1, 2, 3).Stream(4), map[T]int{}
	for range n * each {
		counts[draw(&r)]++
	}
	require.Len(t, counts, n)
	for outcome, count := range counts {
		require.InDelta(t, each, count, 5*math.Sqrt(each), "%v", outcome)
	}
	return slices.Collect(maps.Keys(counts))
}

func TestGridDrawsAreUniform(t *testing.T) {
	g := grid(t, cell{3, 3, 0})
	for id, at := range []cell{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {2, 1, 0}} {
		require.NoError(t, g.Insert(uint64(id+1), at, 1))
	}
	requireUniform(t, 9, g.Random)
	requireUniform(t, 7, func(r *rng.Stream) cell { at, _ := g.RandomEmpty(r); return at })
	requireUniform(t, 3, func(r *rng.Stream) uint64 { id, _ := g.RandomAgent(cell{}, r); return id })

	for _, c := range []struct {
		g    *space.Grid[uint8]
		from cell
		ways int
	}{
		{g, cell{1, 1, 0}, 8}, {g, cell{0, 1, 0}, 5}, {g, cell{2, 2, 0}, 3},
		{grid(t, cell{3, 3, 0}, space.Periodic()), cell{}, 8},
		{grid(t, cell{3, 3, 3}), cell{1, 1, 1}, 26}, {grid(t, cell{3, 3, 3}), cell{}, 7},
	} {
		assert.NotContains(t, requireUniform(t, c.ways, func(r *rng.Stream) cell { return c.g.RandomNeighbor(c.from, r) }), c.from)
	}
	assert.Equal(t, cell{}, grid(t, cell{1, 1, 0}).RandomNeighbor(cell{}, new(rng.Stream)))
}

func TestGridRefusesBadInput(t *testing.T) {
	for _, size := range []cell{{0, 1, 0}, {1, 1, -1}, {1 << 16, 1 << 16, 0}, {math.MaxInt32, math.MaxInt32, math.MaxInt32}} {
		_, err := space.NewGrid[uint8](size)
		require.ErrorIs(t, err, space.ErrSize)
	}
	g := grid(t, cell{2, 2, 0})
	require.NoError(t, g.Insert(1, cell{}, 1))
	g.RandomEmpty(new(rng.Stream))
	assert.PanicsWithError(t, "invalid radius: -1", func() { g.Near(cell{}, -1) })
	assert.Panics(t, func() { g.RandomNeighbor(cell{X: 9}, new(rng.Stream)) })

	bad := save(t, g)
	bad[len(bad)-4] = 0 // Lists the occupied cell as empty.
	require.ErrorIs(t, g.LoadState(bytes.NewReader(bad)), codec.ErrCorrupt)
	assert.Panics(t, func() {
		for id := range g.In(cell{}) {
			require.NoError(t, g.Move(id, cell{X: 1}))
		}
	})
}

func TestAGridThatNoMachineHoldsIsRefused(t *testing.T) {
	_, err := space.NewGrid[[1 << 15]byte](cell{1 << 14, 1 << 14, 0})
	require.ErrorIs(t, err, agents.ErrMemory)
}
