package fuzz

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/flat"
	"github.com/shoal/shoal/kerneltest"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
)

// entry is a member of a list, or a pair.
type entry struct {
	Asker, Row int32
	D2         float32
}

func byRows(a, b entry) int { return cmp.Or(cmp.Compare(a.Asker, b.Asker), cmp.Compare(a.Row, b.Row)) }

// searchCase is a built search and a query of any form, with what the oracle finds for each asker, by row.
type searchCase struct {
	*scene
	search    *messaging.Search
	query     messaging.Query
	distances bool
	want      [][]entry
}

func (s *scene) columns(at [][3]float32) (p messaging.Points) {
	if s.dims == 2 {
		messaging.Gather2D(&p, at, func(v *[3]float32) (x, y float32) { return v[0], v[1] })
	} else {
		messaging.Gather3D(&p, at, func(v *[3]float32) (x, y, z float32) { return v[0], v[1], v[2] })
	}
	return p
}

// drawQuery returns a query with its askers, their radii and the rows that they leave out.
func (s *scene) drawQuery() (q messaging.Query, askers [][3]float32, radii []float32, except []int32) {
	_, radius := s.query()
	own, each := s.IntN(2) == 0, s.IntN(3) == 0
	q = messaging.Within(radius)
	if s.IntN(8) == 0 {
		q, radius = messaging.Anywhere(), math.MaxFloat32
	}
	if askers = s.points; !own {
		askers = make([][3]float32, s.IntN(200))
	}
	radii, except = slices.Repeat([]float32{radius}, len(askers)), slices.Repeat([]int32{-1}, len(askers))
	for i := range askers {
		at, r := s.query()
		if !own {
			askers[i] = at
		}
		if each {
			radii[i] = r
		}
	}
	if each {
		q = messaging.WithinEach(radii)
	}
	if !own {
		q = q.Of(s.columns(askers))
	}
	switch s.IntN(3) {
	case 0:
		for i := range except {
			except[i] = s.Int32N(int32(len(s.points)+1)) - 1
		}
		q = q.Except(except)
	case 1:
		for i := 0; own && i < len(except); i++ {
			q, except[i] = q.Others(), int32(i)
		}
	}
	return q, askers, radii, except
}

func newSearchCase(t *testing.T, s *scene) *searchCase {
	newSearch := map[int]func(float32, ...messaging.Option) (*messaging.Search, error){2: messaging.NewSearch2D, 3: messaging.NewSearch3D}
	search, err := newSearch[s.dims](pick(s.Rand, s.radius, s.radius, 0), s.options()...)
	require.NoError(t, err)
	search.Pool = pick(s.Rand, nil, parallel.NewPool(3))
	t.Cleanup(search.Pool.Close)
	c := s.drawCase()
	c.search = search
	return c
}

// drawCase returns a query and its answer, with no search yet.
func (s *scene) drawCase() *searchCase {
	q, askers, radii, except := s.drawQuery()
	c := &searchCase{s, nil, q, s.IntN(2) == 0, make([][]entry, len(askers))}
	if c.distances {
		c.query = q.WithDistances()
	}
	for i, at := range askers {
		for _, n := range s.near(at, radii[i]) {
			if n.Row != except[i] {
				c.want[i] = append(c.want[i], entry{int32(i), n.Row, n.D2})
			}
		}
	}
	return c
}

// entries flattens lists. Without distances they get the oracle's, so that only their rows are compared.
func (c *searchCase) entries(t *testing.T, lists *messaging.Neighbours) (all []entry) {
	require.Equal(t, len(c.want), lists.Len())
	require.Equal(t, c.distances && len(lists.Rows) > 0, len(lists.D2) > 0)
	for i, want := range c.want {
		for place, row := range lists.Of(i) {
			e := entry{Asker: int32(i), Row: row}
			if c.distances {
				e.D2 = lists.D2Of(i)[place]
			} else if at, found := slices.BinarySearchFunc(want, e, byRows); found {
				e.D2 = want[at].D2
			}
			all = append(all, e)
		}
	}
	return all
}

// fuzzSearch prepares a check once for each input, and runs it on each instruction set, with the same search and buffers.
func fuzzSearch(f *testing.F, prepare func(t *testing.T, c *searchCase) (check func())) {
	for seed := range uint64(60) {
		f.Add(seed, uint16(seed*seed%300), []byte{})
	}
	f.Add(uint64(60), uint16(1100), []byte("twenty-four bytes, three"))
	f.Fuzz(func(t *testing.T, seed uint64, n uint16, data []byte) {
		s := newScene(seed, int(n%1200), flat.FromBytes[float32](data[:min(len(data), 1200)]))
		c := newSearchCase(t, s)
		check := prepare(t, c)
		onEachISA(func() {
			require.NoError(t, c.search.Build(s.columns(s.points)))
			check()
		})
	})
}

func FuzzSearchCounts(f *testing.F) {
	fuzzSearch(f, func(t *testing.T, c *searchCase) func() {
		var want []int32
		for _, list := range c.want {
			want = append(want, int32(len(list)))
		}
		return func() {
			got, err := c.search.Counts(slices.Repeat([]int32{-1}, 100), c.query)
			require.NoError(t, err)
			kerneltest.Equal(t, want, got)
		}
	})
}

func FuzzSearchNeighbours(f *testing.F) {
	fuzzSearch(f, func(t *testing.T, c *searchCase) func() {
		var lists messaging.Neighbours
		var twin []entry
		return func() {
			require.NoError(t, c.search.Neighbours(&lists, c.query))
			got := c.entries(t, &lists)
			if twin == nil {
				twin = got
				kerneltest.Equal(t, slices.Concat(c.want...), slices.SortedFunc(slices.Values(got), byRows))
			}
			kerneltest.Equal(t, twin, got)
			clear(lists.Rows)
			clear(lists.D2)
		}
	})
}

func FuzzSearchNearest(f *testing.F) {
	fuzzSearch(f, func(t *testing.T, c *searchCase) func() {
		k := pick(c.Rand, 0, 1, 2, 8, 32, c.IntN(500), math.MaxInt)
		var want []entry
		for _, list := range c.want {
			list = slices.SortedStableFunc(slices.Values(list), func(a, b entry) int { return cmp.Compare(a.D2, b.D2) })
			want = append(want, list[:min(k, len(list))]...)
		}
		var lists messaging.Neighbours
		return func() {
			require.NoError(t, c.search.Nearest(&lists, k, c.query))
			kerneltest.Equal(t, want, c.entries(t, &lists), kerneltest.Show("k", k))
			clear(lists.Rows)
			clear(lists.D2)
		}
	})
}

func FuzzSearchPairs(f *testing.F) {
	fuzzSearch(f, func(t *testing.T, c *searchCase) func() {
		_, radius := c.scene.query()
		var want, twin []entry
		for i, at := range c.points {
			for _, n := range c.near(at, radius) {
				if int(n.Row) > i {
					want = append(want, entry{int32(i), n.Row, n.D2})
				}
			}
		}
		return func() {
			got := pairsOf(t, c.search.Pairs, radius)
			if twin == nil {
				twin = got
				kerneltest.Equal(t, want, slices.SortedFunc(slices.Values(got), byRows))
			}
			kerneltest.Equal(t, twin, got)
		}
	})
}

func pairsOf(t *testing.T, stream func(float32, func(messaging.Pairs) bool) error, radius float32) (got []entry) {
	require.NoError(t, stream(radius, func(block messaging.Pairs) bool {
		require.NotEmpty(t, block.I)
		for n, i := range block.I {
			got = append(got, entry{i, block.J[n], block.D2[n]})
		}
		return true
	}))
	return got
}
