package store_test

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/store"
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
		sorter, err := store.NewSorter(store.TableOf(p), 0.1, "Pos.X", "Pos.Y")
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
				store.Of[mixed](p).LeaseRecords()
				for range 30 {
					change()
				}
				require.Equal(t, want, maps.Collect(p.All()))
				require.NoError(t, store.Of[mixed](p).Release(nil))
			case 1:
				store.Of[mixed](p).LeaseColumns(true)
				dead := make([]bool, p.Len())
				for row, id := range p.IDs() {
					if dead[row] = r.IntN(8) == 0; dead[row] {
						delete(want, id)
					}
				}
				require.NoError(t, store.Of[mixed](p).Release(dead))
			case 2:
				sorter.Sort(nil)
			case 3:
				saved := save(t, p)
				p.Clear()
				require.NoError(t, p.LoadState(bytes.NewReader(saved)))
			case 4:
				for row, age := range agents.Column[int16](p, "Age") {
					require.Equal(t, want[p.ID(row)].Age, age)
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
	require.NoError(t, p.Append(1, func(int, *mixed) {}))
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
		first := p.ID(0)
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
	store.Of[struct{}](empty).LeaseRecords()
	empty.Remove(7)
	require.NoError(t, store.Of[struct{}](empty).Release(nil))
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
	require.ErrorContains(t, p.Append(-1, nil), "-1 agents")
	require.ErrorContains(t, p.AppendWithIDs([]uint64{5, 1}, nil), "id 1 may have been used")
	require.ErrorContains(t, p.AppendWithIDs([]uint64{5, 5}, nil), "id 5 appears twice")
	assert.Equal(t, map[uint64]mixed{1: {Age: 3}}, maps.Collect(p.All()))
}

func TestAStepKeepsItsPopulation(t *testing.T) {
	p := agents.New[mixed]()
	id := p.Add(mixed{})
	store.Of[mixed](p).LeaseColumns(true)
	_, err := p.TryAdd(mixed{})
	require.ErrorIs(t, err, agents.ErrBusy)
	require.ErrorIs(t, p.Set(id, mixed{}), agents.ErrBusy)
	require.ErrorIs(t, p.SaveState(new(bytes.Buffer)), agents.ErrBusy)
	assert.Panics(t, func() { p.Remove(id) })
	assert.Panics(t, func() { p.Get(id) }, "its columns are half written")
	assert.Panics(t, store.Of[mixed](p).LeaseRecords)
	require.NoError(t, store.Of[mixed](p).Release(nil))

	store.Of[mixed](p).LeaseRecords()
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
		"columns overlap":              {ids, []agents.Loan{agents.Lend("Y", x), agents.Lend("X", x)}},
		"holds float32, not int":       {nil, []agents.Loan{agents.Lend[int]("X", nil)}},
		"id 5 appears twice":           {[]uint64{5, 5}, columns},
		"id 0 is not in":               {[]uint64{1, 0}, columns},
	} {
		_, err := agents.Borrow[point](bad.ids, bad.columns)
		require.ErrorContains(t, err, message)
	}
}

func TestGivenIDsAreKeptAndNeverReused(t *testing.T) {
	p := agents.New[int]()
	require.NoError(t, p.AppendWithIDs([]uint64{9, 4}, func(i int, a *int) { *a = i }))
	p.Add(2)
	require.NoError(t, p.SkipIDs(20))
	p.Add(3)
	p.IDs()[0] = 4 // It is a copy.
	assert.Equal(t, map[uint64]int{9: 0, 4: 1, 10: 2, 20: 3}, maps.Collect(p.All()))
}

func TestBorrowedPartsOfOneSliceDoNotGrowIntoEachOther(t *testing.T) {
	type point struct{ X, Y float32 }
	both := []float32{1, 2, 3, 4, 0, 0}
	p, err := agents.Borrow[point](append(make([]uint64, 0, 3), 1, 2), []agents.Loan{agents.Lend("X", both[:2]), agents.Lend("Y", both[2:4])})
	require.NoError(t, err)
	_, err = p.TryAdd(point{5, 6})
	require.ErrorIs(t, err, agents.ErrFull)
	assert.Equal(t, []float32{1, 2, 3, 4, 0, 0}, both)
}

func TestMoreAgentsThanMemoryHoldsAreRefused(t *testing.T) {
	if runtime.GOOS != "linux" || strconv.IntSize < 64 {
		t.Skip("the limit is reached by other means here")
	}
	p := agents.New[[4096]float64]()
	require.ErrorIs(t, p.Append(1<<30, nil), agents.ErrMemory)
	assert.Zero(t, p.Len())
}
