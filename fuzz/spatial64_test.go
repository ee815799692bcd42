package fuzz

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/fuzz/internal/probe"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

func addSmallSceneSeeds(f *testing.F) {
	for seed := range testmode.Size(40, 600) {
		f.Add(uint64(seed), uint8(seed*37))
	}
}

func made[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rowsUpTo(n int) []int32 {
	rows := make([]int32, n)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

// list64 is a list of either dimension that plain Go has written, and rules that write and read another like it.
type list64 struct {
	read  func(at [3]float64, r float64) iter.Seq2[*int32, float64]
	rules [2]step.Rule[probe.Asker64]
}

func newList64(t *testing.T, s *scene64) list64 {
	p := s.columns(s.points)
	if s.dims == 2 {
		l := made(messaging.NewSpatial2D64[int32](s.spacing, s.options()...))
		other := made(messaging.NewSpatial2D64[int32](s.spacing, s.options()...))
		for row := range p.X {
			l.Output(int32(row), p.X[row], p.Y[row])
		}
		l.Finalize()
		return list64{
			func(at [3]float64, r float64) iter.Seq2[*int32, float64] { return l.ReadNearby(at[0], at[1], r) },
			[2]step.Rule[probe.Asker64]{&probe.Write2D64{To: other.Out()}, &probe.Read2D64{From: other.In()}},
		}
	}
	l := made(messaging.NewSpatial3D64[int32](s.spacing, s.options()...))
	other := made(messaging.NewSpatial3D64[int32](s.spacing, s.options()...))
	require.NoError(t, l.OutputAll(rowsUpTo(len(p.X)), p.X, p.Y, p.Z))
	l.Finalize()
	return list64{
		func(at [3]float64, r float64) iter.Seq2[*int32, float64] {
			return l.ReadNearby(at[0], at[1], at[2], r)
		},
		[2]step.Rule[probe.Asker64]{&probe.Write3D64{To: other.Out()}, &probe.Read3D64{From: other.In()}},
	}
}

// FuzzSpatial64 holds plain reads against the oracle, and rules on every path against both.
func FuzzSpatial64(f *testing.F) {
	addSmallSceneSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint8) {
		s := newScene64(seed, int(n))
		list := newList64(t, s)
		var before, want []probe.Asker64
		for own, p := range s.points {
			a := probe.Asker64{Row: int32(own), From: p, Around: pick(s.Rand, p, s.position())}
			a.R = s.radius(a.Around)
			before = append(before, a)
			var found []neighbour64
			for row, d2 := range list.read(a.Around, a.R) {
				offset := s.offset(a.Around, s.points[*row])
				if a.Near.AddOffset(*row, offset); *row != a.Row {
					a.Others.Add(*row)
				}
				offset[3] = d2
				found = append(found, neighbour64{*row, offset})
			}
			slices.SortFunc(found, func(a, b neighbour64) int { return cmp.Compare(a.row, b.row) })
			requireSame(t, s.near(a.Around, a.R), found, a)
			want = append(want, a)
		}
		everyPath(func(path string, how layer.RuleOption) {
			rules := newList64(t, s).rules
			requireSame(t, want, tickOver(t, before, func(p *agents.Population[probe.Asker64]) []*layer.Step {
				return []*layer.Step{layer.Each(p, rules[0], how), layer.Each(p, rules[1], how)}
			}), path)
		})
	})
}

// requireSame is require.Equal, but quick while the slices are equal.
func requireSame[T comparable, C any](t *testing.T, want, got []T, context C) {
	if !slices.Equal(want, got) {
		require.Equal(t, want, got, "%v", context)
	}
}

type entry64 struct {
	row int32
	d2  float64
}

func entriesOf(lists *messaging.Neighbours64, asker int) (entries []entry64) {
	for k, row := range lists.Of(asker) {
		entries = append(entries, entry64{row, lists.D2Of(asker)[k]})
	}
	return entries
}

// query returns a query with any of its options, and what each asker finds, by row.
func (s *scene64) query() (q messaging.Query64, want [][]entry64) {
	askers, elsewhere := s.points, s.IntN(2) == 0
	if elsewhere {
		askers = nil
		for range s.IntN(60) {
			askers = append(askers, s.position())
		}
	}
	shared, each := s.radius(s.position()), s.IntN(2) == 0
	if q = messaging.Within64(shared); s.IntN(8) == 0 {
		q, shared = messaging.Anywhere64(), math.MaxFloat64
	}
	radii, except := slices.Repeat([]float64{shared}, len(askers)), slices.Repeat([]int32{-1}, len(askers))
	if each {
		for i, at := range askers {
			radii[i] = s.radius(at)
		}
		q = messaging.WithinEach64(radii)
	}
	if elsewhere {
		q = q.Of(s.columns(askers))
	}
	switch choice := s.IntN(3); {
	case choice == 0:
		for i := range except {
			except[i] = int32(s.IntN(len(s.points)+1) - 1)
		}
		q = q.Except(except)
	case choice == 1 && !elsewhere:
		for i := range except {
			except[i] = int32(i)
		}
		q = q.Others()
	}
	want = make([][]entry64, len(askers))
	for i, at := range askers {
		for _, n := range s.near(at, radii[i]) {
			if n.row != except[i] {
				want[i] = append(want[i], entry64{n.row, n.offset[3]})
			}
		}
	}
	return q.WithDistances(), want
}

// FuzzSearch64 holds each call of a search against the oracle, and its order against that on other instruction sets.
func FuzzSearch64(f *testing.F) {
	addSmallSceneSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint8) {
		s := newScene64(seed, int(n))
		q, want := s.query()
		radius, k, pairRadius := pick(s.Rand, 0, s.spacing), pick(s.Rand, 0, 1, 5, 300), s.radius(s.position())
		pool := parallel.NewPool(1 + s.IntN(2))
		defer pool.Close()
		var orders [][]int32
		onEachISA(func() {
			search, err := [...]func(float64, ...messaging.Option64) (*messaging.Search64, error){
				2: messaging.NewSearch2D64, 3: messaging.NewSearch3D64,
			}[s.dims](radius, s.options()...)
			require.NoError(t, err)
			search.Pool = pool
			require.NoError(t, search.Build(s.columns(s.points)))
			var all, nearest messaging.Neighbours64
			counts, err := search.Counts(nil, q)
			require.NoError(t, cmp.Or(err, search.Neighbours(&all, q), search.Nearest(&nearest, k, q)))
			require.Equal(t, [3]int{len(want), len(want), len(want)}, [3]int{len(counts), all.Len(), nearest.Len()})
			for i, entries := range want {
				got := entriesOf(&all, i)
				slices.SortFunc(got, func(a, b entry64) int { return cmp.Compare(a.row, b.row) })
				requireSame(t, entries, got, i)
				requireSame(t, []int32{int32(len(entries))}, counts[i:i+1], i)
				slices.SortStableFunc(got, func(a, b entry64) int { return cmp.Compare(a.d2, b.d2) })
				requireSame(t, got[:min(k, len(got))], entriesOf(&nearest, i), i)
			}
			orders = append(orders, append(all.Rows, checkPairs64(t, s, search, pairRadius)...))
			requireSame(t, orders[0], orders[len(orders)-1], "the order")
		})
	})
}

// checkPairs64 returns the rows of the pairs, in the order in which they came.
func checkPairs64(t *testing.T, s *scene64, search *messaging.Search64, radius float64) (order []int32) {
	got := make([][]entry64, len(s.points))
	require.NoError(t, search.Pairs(radius, func(block messaging.Pairs64) bool {
		for k, i := range block.I {
			got[i], order = append(got[i], entry64{block.J[k], block.D2[k]}), append(order, i, block.J[k])
		}
		return true
	}))
	for i, p := range s.points {
		var want []entry64
		for _, n := range s.near(p, radius) {
			if int(n.row) > i {
				want = append(want, entry64{n.row, n.offset[3]})
			}
		}
		slices.SortFunc(got[i], func(a, b entry64) int { return cmp.Compare(a.row, b.row) })
		requireSame(t, want, got[i], i)
	}
	return order
}
