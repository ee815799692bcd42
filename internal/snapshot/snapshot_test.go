package snapshot_test

import (
	"bytes"
	"container/list"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/snapshot"
)

// graphOf starts a graph with one root.
func graphOf[T any](tb testing.TB, root *T, parts ...snapshot.Named) *snapshot.Graph {
	g := new(snapshot.Graph)
	g.Add(named("root", root))
	require.NoError(tb, g.Start(parts))
	return g
}

func named[T any](name string, v *T) snapshot.Named {
	return snapshot.Named{Name: name, Region: reach.RegionOf(reflect.ValueOf(v))}
}

func save(tb testing.TB, g *snapshot.Graph, parts ...snapshot.Named) []byte {
	var saved bytes.Buffer
	require.NoError(tb, g.State(parts).SaveState(&saved))
	return saved.Bytes()
}

// resumed builds a model twice, changes one, and loads it into the other.
func resumed[T any](t *testing.T, build func() *T, change func(*T)) (changed, loaded *T) {
	changed, loaded = build(), build()
	from, to := graphOf(t, changed), graphOf(t, loaded)
	change(changed)
	saved := save(t, from)
	require.NoError(t, to.State(nil).LoadState(bytes.NewReader(saved)))
	require.True(t, bytes.Equal(saved, save(t, to)), "what was loaded saves to the same bytes")
	return changed, loaded
}

type celsius float32

type node struct {
	Value int
	Next  *node
	Cells [2]struct {
		On   bool
		Heat [3]float32
	}
}

type stringer interface{ String() string }

type label struct {
	text  string
	inner stringer
}

func (l label) String() string { return l.text }

// zoo has a field of every kind that can be saved.
type zoo struct {
	Number   complex64
	Text     string
	Bytes    []byte
	Nil      []int
	Empty    []int
	Units    []struct{}
	Rows     [][]float32
	Window   *[2]float32
	Warmth   *celsius
	Head     *node
	Inside   *float32
	ByName   map[string][]int
	ByNode   map[*node]struct{}
	ByFloat  map[float64]int8
	Same     map[string][]int
	Boxed    stringer
	Big      *big.Int
	Queue    *list.List
	Builder  strings.Builder
	Random   *rand.Rand
	Day      time.Time
	Callback func() `shoal:"-"`
}

func newZoo() *zoo {
	return &zoo{
		Nil: []int{1}, Head: &node{}, ByName: map[string][]int{"gone": nil}, ByFloat: map[float64]int8{math.NaN(): 1},
		Big: big.NewInt(3), Queue: list.New(), Random: rand.New(rand.NewPCG(1, 2)),
	}
}

func (z *zoo) change() {
	flat := []float32{1, 2, 3, 4, 5}
	z.Number, z.Text, z.Bytes, z.Nil, z.Empty, z.Units = 1i, "é\x00", make([]byte, 2, 9), nil, []int{}, make([]struct{}, 3)
	z.Rows, z.Window, z.Warmth = [][]float32{flat[:3:3], flat[2:]}, (*[2]float32)(flat[1:]), (*celsius)(&flat[2])
	z.Head.Next = &node{Value: -7, Next: z.Head}
	z.Inside = &z.Head.Next.Cells[1].Heat[2]
	delete(z.ByName, "gone")
	z.ByName["new"], z.Same, z.ByNode = []int{4}, z.ByName, map[*node]struct{}{z.Head: {}, {Value: 5}: {}}
	z.Boxed = label{"outer", label{"inner", time.Second}}
	z.Big.Lsh(z.Big, 200)
	z.Queue.PushBack("first")
	z.Builder.WriteString("so far")
	z.Random.Uint64()
	z.Day = time.Date(2020, 3, 1, 0, 0, 0, 5, time.FixedZone("east", 3600))
}

func TestEveryKindOfValueComesBack(t *testing.T) {
	want, got := resumed(t, newZoo, (*zoo).change)
	assert.Equal(t, want.Random.Uint64(), got.Random.Uint64())
	assert.Equal(t, want.Day.String(), got.Day.String())
	assert.Contains(t, got.ByNode, got.Head)
	assert.Equal(t, [3]int{2, 1, 9}, [3]int{len(got.ByNode), len(got.ByFloat), cap(got.Bytes)})
	got.Day, got.ByNode, got.ByFloat, want.ByFloat = want.Day, want.ByNode, nil, nil
	assert.True(t, reflect.DeepEqual(want, got))

	got.Rows[0][2], *got.Inside, got.Same["added"] = 9, 8, nil
	assert.Equal(t, [4]float32{9, 9, 9, 8}, [4]float32{got.Rows[1][0], got.Window[1], float32(*got.Warmth), got.Head.Next.Cells[1].Heat[2]})
	assert.Contains(t, got.ByName, "added")
	assert.Same(t, got.Head, got.Head.Next.Next)
	assert.NotPanics(t, func() { got.Builder.WriteString("!") }, "it points to itself")
}

// web is a random tangle of references.
type web struct {
	Nodes  []*node
	Blocks [][]node
	Heats  [][]float32
	ByID   map[int]*node
}

// mutate makes one random change. Its effect depends on which of the references share memory.
func (w *web) mutate(r *rand.Rand) {
	a, b := w.Nodes[r.IntN(len(w.Nodes))], w.Nodes[r.IntN(len(w.Nodes))]
	block, heat := &w.Blocks[r.IntN(len(w.Blocks))], &w.Heats[r.IntN(len(w.Heats))]
	switch r.IntN(9) {
	case 0:
		w.Nodes = append(w.Nodes, &(*block)[r.IntN(len(*block))])
	case 1:
		*block = append(*block, node{Next: a})
	case 2:
		w.Blocks = append(w.Blocks, (*block)[r.IntN(len(*block)):len(*block):len(*block)])
	case 3:
		w.Heats = append(w.Heats, a.Cells[r.IntN(2)].Heat[r.IntN(3):])
	case 4:
		*heat = append(*heat, r.Float32())
	case 5:
		(*heat)[0] += b.Cells[1].Heat[2] + 1
	case 6:
		a.Next, w.ByID[r.IntN(4)], w.Nodes[r.IntN(len(w.Nodes))] = b, a, new(node)
	default:
		a.Value += b.Value + (*block)[0].Value + 1
	}
}

func TestRandomTanglesCarryOnAlike(t *testing.T) {
	for seed := range uint64(150) {
		evolve := func(w *web, stream uint64, changes int) {
			r := rand.New(rand.NewPCG(seed, stream))
			for range changes {
				w.mutate(r)
			}
		}
		want, got := resumed(t, func() *web {
			w := &web{[]*node{{}}, [][]node{{{}, {}}}, [][]float32{{0}}, map[int]*node{}}
			evolve(w, 0, 20)
			return w
		}, func(w *web) { evolve(w, 1, int(seed)) })
		evolve(want, 2, 100)
		evolve(got, 2, 100)
		require.True(t, reflect.DeepEqual(want, got), "seed %d", seed)
	}
}

func TestALongListIsSaved(t *testing.T) {
	_, got := resumed(t, func() *node { return new(node) }, func(n *node) {
		for i := range 20_000 {
			n.Next = &node{Value: i, Next: n.Next}
		}
	})
	assert.Equal(t, 19_998, got.Next.Next.Value)
}

func TestWhatIsLeftOutKeepsItsValue(t *testing.T) {
	type ward struct {
		Beds int
		Rate func() int `shoal:"-"`
	}
	type hospital struct {
		Wards  []ward
		ByName map[string]ward
	}
	rate := func() int { return 7 }
	_, got := resumed(t, func() *hospital { return &hospital{[]ward{{1, rate}}, map[string]ward{"a": {1, rate}}} }, func(h *hospital) {
		h.Wards[0].Beds, h.ByName["a"] = 2, ward{3, rate}
	})
	assert.Equal(t, [4]int{2, 7, 3, 7}, [4]int{got.Wards[0].Beds, got.Wards[0].Rate(), got.ByName["a"].Beds, got.ByName["a"].Rate()})
}

func TestFieldsAreMatchedByName(t *testing.T) {
	saved := func() []byte {
		type rule struct {
			Dropped []string
			Beta    float32
		}
		return save(t, graphOf(t, &rule{[]string{"x"}, 2}))
	}()
	{
		type rule struct{ Added, Beta float32 }
		got := rule{5, 0}
		require.NoError(t, graphOf(t, &got).State(nil).LoadState(bytes.NewReader(saved)))
		assert.Equal(t, rule{5, 2}, got)
	}
	type rule struct{ Beta float64 }
	require.ErrorContains(t, graphOf(t, &rule{}).State(nil).LoadState(bytes.NewReader(saved)), "rule.Beta is of kind float32")
	require.ErrorContains(t, graphOf(t, new(node)).State(nil).LoadState(bytes.NewReader(saved)), "the model has it in 1 of type snapshot_test.node")
}

// counter saves itself, though its fields could not be saved.
type counter struct {
	n    byte
	tell chan int
}

func (c *counter) SaveState(w io.Writer) error {
	_, err := w.Write([]byte{c.n})
	return err
}

func (c *counter) LoadState(r io.Reader) error {
	_, err := io.ReadFull(r, unsafe.Slice(&c.n, 1))
	return err
}

func TestAStateSavesItselfUnlessItIsAPart(t *testing.T) {
	type model struct {
		Own, Part *counter
		Table     []int64
	}
	build := func(n byte) (*model, []snapshot.Named) {
		m := &model{&counter{n, make(chan int)}, &counter{n: n}, make([]int64, 1000)}
		return m, []snapshot.Named{named("part", m.Part), named("table", (*[1000]int64)(m.Table))}
	}
	m, parts := build(3)
	g := graphOf(t, m, parts...)
	saved := save(t, g, parts...)
	assert.Less(t, len(saved), 1000, "the table is not saved twice")
	got, theirs := build(0)
	require.NoError(t, graphOf(t, got, theirs...).State(theirs).LoadState(bytes.NewReader(saved)))
	assert.Equal(t, [2]byte{3, 0}, [2]byte{got.Own.n, got.Part.n})
	assert.NotNil(t, got.Own.tell)

	m.Own = new(counter)
	require.ErrorContains(t, g.State(parts).SaveState(io.Discard), "root.Own is a snapshot_test.counter that a newly built model")
}

func TestMemorySeenAsTwoTypesIsRefused(t *testing.T) {
	floats := make([]float32, 4)
	g := new(snapshot.Graph)
	g.Add(named("root", &struct {
		Floats []float32
		Bits   *uint32
	}{floats, (*uint32)(unsafe.Pointer(&floats[1]))}))
	require.ErrorIs(t, g.Start(nil), snapshot.ErrUnsavable)
}

// Whatever the bytes, loading fails or leaves values of the right types, which can be saved again.
func FuzzLoad(f *testing.F) {
	z := newZoo()
	g := graphOf(f, z)
	z.change()
	saved := save(f, g)
	f.Add(saved)
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		altered := bytes.Clone(saved)
		altered[r.IntN(len(altered))] += byte(1 + r.IntN(3))
		f.Add(altered)
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		g := graphOf(t, newZoo())
		if g.State(nil).LoadState(bytes.NewReader(saved)) == nil {
			assert.NotEmpty(t, save(t, g))
		}
	})
}
