package agents_test

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/step"
)

// mixed has a leaf of every size, nesting, and padding.
type mixed struct {
	Alive  bool
	Pos    struct{ X, Y float32 }
	Age    int16
	Memory [2]uint64
	Wave   complex128
	Count  int
}

func anyMixed(r *rand.Rand) mixed {
	m := mixed{Alive: r.IntN(2) == 0, Age: int16(r.Int()), Memory: [2]uint64{r.Uint64(), r.Uint64()}, Count: r.Int()}
	m.Pos.X, m.Pos.Y, m.Wave = r.Float32(), r.Float32(), complex(r.Float64(), r.Float64())
	return m
}

func save(t *testing.T, s step.State) []byte {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, s.SaveState(&b))
	return b.Bytes()
}

func TestRandomChangesMatchAMap(t *testing.T) {
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 0))
		p, want := agents.New[mixed](), map[uint64]mixed{}
		sorter, err := agents.NewSorter(p, 0.1, "Pos.X", "Pos.Y")
		require.NoError(t, err)
		var newest uint64
		change := func() {
			id, a := newest-r.Uint64N(min(newest, 300)+1), anyMixed(r)
			_, known := want[id]
			switch r.IntN(4) {
			case 0:
				id = p.Add(a)
				require.Greater(t, id, newest)
				newest, want[id] = id, a
			case 1:
				require.Equal(t, known, p.Remove(id))
				delete(want, id)
			case 2:
				if err := p.Set(id, a); known {
					require.NoError(t, err)
					want[id] = a
				} else {
					require.ErrorIs(t, err, agents.ErrNoAgent)
				}
			}
			got, ok := p.Get(id)
			_, known = want[id]
			require.True(t, ok == known && got == want[id] && p.Len() == len(want), "seed %d, id %d", seed, id)
		}
		for range 60 {
			for range 30 {
				change()
			}
			switch r.IntN(5) {
			case 0:
				p.LeaseRecords()
				for range 30 {
					change()
				}
				require.Equal(t, want, maps.Collect(p.All()))
				require.NoError(t, p.Release(nil))
			case 1:
				p.LeaseColumns()
				dead := make([]bool, p.Len())
				for row, id := range p.IDs() {
					if dead[row] = r.IntN(8) == 0; dead[row] {
						delete(want, id)
					}
				}
				require.NoError(t, p.Release(dead))
			case 2:
				sorter.Sort(nil)
			case 3:
				saved := save(t, p)
				p.Clear()
				require.NoError(t, p.LoadState(bytes.NewReader(saved)))
			case 4:
				for row, age := range agents.Column[int16](p, "Age") {
					require.Equal(t, want[p.IDs()[row]].Age, age)
				}
			}
			require.Equal(t, want, maps.Collect(p.All()))
			require.Len(t, p.IDs(), len(want))
		}
	}
}

func TestANewbornHasAFreshIDAndNoOldValues(t *testing.T) {
	p := agents.New[mixed]()
	old := p.Add(anyMixed(rand.New(rand.NewPCG(1, 1))))
	require.NotZero(t, old)
	p.Remove(old)
	require.NoError(t, p.Extend(1, nil))
	assert.Equal(t, map[uint64]mixed{old + 1: {}}, maps.Collect(p.All()))
}

func TestALoopMayRemoveTheAgentAtHandButNoEarlierOne(t *testing.T) {
	p := agents.New[int]()
	require.NoError(t, p.Append(10, func(i int, a *int) { *a = i }))
	visits := 0
	for id, a := range p.All() {
		if visits++; a%3 == 0 {
			p.Remove(id)
		}
	}
	assert.Equal(t, 10, visits)
	assert.ElementsMatch(t, []int{1, 2, 4, 5, 7, 8}, agents.Column[int](p, ""))

	assert.Panics(t, func() {
		first := p.IDs()[0]
		for id := range p.All() {
			if id != first {
				p.Remove(first)
			}
		}
	})
}

func TestAnAgentMayBeEmptyOrANumber(t *testing.T) {
	empty := agents.New[struct{}]()
	require.NoError(t, empty.Append(100, func(int, *struct{}) {}))
	empty.LeaseRecords()
	empty.Remove(7)
	require.NoError(t, empty.Release(nil))
	require.NoError(t, empty.LoadState(bytes.NewReader(save(t, empty))))
	assert.Equal(t, 99, empty.Len())

	numbers := agents.New[float32]()
	numbers.Add(2)
	assert.Equal(t, []float32{2}, agents.Column[float32](numbers, ""))
}

func TestBadRequestsAreNamedAndChangeNothing(t *testing.T) {
	_, err := agents.TryNew[struct{ Name string }]()
	require.ErrorContains(t, err, `"Name" is a string`)
	_, err = agents.TryNew[mixed](agents.Capacity(math.MaxInt))
	require.ErrorIs(t, err, agents.ErrFull)

	p := agents.New[mixed](agents.Named("cod"))
	p.Add(mixed{Age: 3})
	_, err = agents.TryColumn[float32](p, "X")
	require.ErrorContains(t, err, `cod has no column "X", only Alive, Pos.X`)
	_, err = agents.TryColumn[float64](p, "Pos.X")
	require.ErrorContains(t, err, "holds float32, not float64")
	require.ErrorIs(t, p.Append(agents.MaxAgents, nil), agents.ErrFull)
	require.ErrorContains(t, p.Extend(-1, nil), "-1 agents")
	cause := errors.New("bad row")
	require.ErrorIs(t, p.Extend(5, func(int) error { return cause }), cause)
	require.ErrorContains(t, p.Admit(agents.Ticket{}, mixed{}), "not reserved")
	assert.Equal(t, map[uint64]mixed{1: {Age: 3}}, maps.Collect(p.All()))
}

func TestAStepKeepsItsPopulation(t *testing.T) {
	p := agents.New[mixed]()
	id := p.Add(mixed{})
	p.LeaseColumns()
	_, err := p.TryAdd(mixed{})
	require.ErrorIs(t, err, agents.ErrBusy)
	require.ErrorIs(t, p.Set(id, mixed{}), agents.ErrBusy)
	require.ErrorIs(t, p.SaveState(new(bytes.Buffer)), agents.ErrBusy)
	assert.Panics(t, func() { p.Remove(id) })
	assert.Panics(t, p.LeaseRecords)
	require.NoError(t, p.Release(nil))

	p.LeaseRecords()
	assert.Panics(t, func() { agents.Column[int16](p, "Age") })
}

func TestManyGoroutinesMayLookUpAtOnce(t *testing.T) {
	p := agents.New[mixed]()
	require.NoError(t, p.Append(5000, func(i int, a *mixed) { a.Count = i + 1 }))
	var readers sync.WaitGroup
	for id := range 8 {
		readers.Go(func() {
			a, _ := p.Get(uint64(id + 1))
			assert.Equal(t, id+1, a.Count)
		})
	}
	readers.Wait()
}

func TestDamagedStateIsRefusedWhole(t *testing.T) {
	type cell struct{ On bool }
	p := agents.New[cell]()
	p.Add(cell{true})
	p.Add(cell{})
	good := save(t, p)
	for n := range good {
		require.Error(t, p.LoadState(bytes.NewReader(good[:n])))
	}
	const nextID, firstID, secondID = 8, 24, 32
	for at, value := range map[int]byte{nextID: 2, firstID: 0, secondID: 1, len(good) - 1: 7} {
		bad := bytes.Clone(good)
		bad[at] = value
		require.ErrorIs(t, p.LoadState(bytes.NewReader(bad)), codec.ErrCorrupt, "byte %d", at)
	}
	assert.Equal(t, good, save(t, p))
}

func TestBorrowWorksInTheCallersSlices(t *testing.T) {
	type point struct{ X, Y float32 }
	ids, x, y := append(make([]uint64, 0, 3), 40, 7), append(make([]float32, 0, 3), 1, 2), append(make([]float32, 0, 9), 3, 4)
	columns := []agents.Loan{agents.Lend("Y", y), agents.Lend("X", x)}
	p, err := agents.Borrow[point](ids, columns)
	require.NoError(t, err)
	assert.EqualValues(t, 41, p.Add(point{5, 6}))
	_, err = p.TryAdd(point{})
	require.ErrorIs(t, err, agents.ErrFull)
	p.Remove(40)
	require.NoError(t, p.LoadState(bytes.NewReader(save(t, p))))
	require.NoError(t, p.Set(7, point{8, 9}))
	assert.Equal(t, []uint64{41, 7}, ids)
	assert.Equal(t, [][]float32{{5, 8}, {6, 9}}, [][]float32{x, y})

	for message, bad := range map[string]struct {
		ids     []uint64
		columns []agents.Loan
	}{
		"column X of point is missing": {ids, columns[:1]},
		"given twice":                  {ids, append(columns, columns[0])},
		"2 values for 1 ids":           {ids[:1], columns},
		"holds float32, not int":       {nil, []agents.Loan{agents.Lend[int]("X", nil)}},
		"id 5 appears twice":           {[]uint64{5, 5}, columns},
		"id 0 is not in":               {[]uint64{1, 0}, columns},
	} {
		_, err := agents.Borrow[point](bad.ids, bad.columns)
		require.ErrorContains(t, err, message)
	}
}
