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
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// drawRadii gives the points radii: all alike, a few wide ones, or of every size.
func (s *scene) drawRadii() {
	kind := s.IntN(4)
	s.radii = make([]float32, len(s.points))
	for i := range s.radii {
		r := s.radius / 2
		switch {
		case kind == 1 && s.IntN(10) == 0:
			r *= pick[float32](s.Rand, 0, 8, 7.5, 100)
		case kind == 2:
			r *= float32(math.Exp(2 * s.NormFloat64()))
		case kind == 3:
			r = pick(s.Rand, 0, r, s.nudge(2*r), r*s.Float32(), 3*r, pick(s.Rand, max(s.wild(), 0), math.MaxFloat32))
		}
		s.radii[i] = r
	}
}

// sizedList is a list of either dimension that plain Go has written, and rules that write and read another like it.
type sizedList struct {
	read  func(at [3]float32, r float32) iter.Seq2[*int32, float32]
	rules [2]step.Rule[probe.Toucher]
}

func newSizedList(s *scene, usual float32) sizedList {
	p := s.columns(s.points)
	if s.dims == 2 {
		l := made(messaging.NewSized2D[int32](usual, s.options()...))
		other := made(messaging.NewSized2D[int32](usual, s.options()...))
		for row := range p.X {
			l.Output(int32(row), p.X[row], p.Y[row], s.radii[row])
		}
		l.Finalize()
		return sizedList{
			func(at [3]float32, r float32) iter.Seq2[*int32, float32] { return l.ReadNearby(at[0], at[1], r) },
			[2]step.Rule[probe.Toucher]{&probe.WriteSized2D{To: other.Out()}, &probe.ReadSized2D{From: other.In()}},
		}
	}
	l := made(messaging.NewSized3D[int32](usual, s.options()...))
	other := made(messaging.NewSized3D[int32](usual, s.options()...))
	made(0, l.OutputAll(rowsUpTo(len(p.X)), p.X, p.Y, p.Z, s.radii))
	l.Finalize()
	return sizedList{
		func(at [3]float32, r float32) iter.Seq2[*int32, float32] { return l.ReadNearby(at[0], at[1], at[2], r) },
		[2]step.Rule[probe.Toucher]{&probe.WriteSized3D{To: other.Out()}, &probe.ReadSized3D{From: other.In()}},
	}
}

// FuzzSized holds plain reads against the oracle, and rules on every path against both.
func FuzzSized(f *testing.F) {
	addSmallSceneSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint8) {
		s := newScene(seed, int(n), nil)
		s.drawRadii()
		usual := pick(s.Rand, 0, s.radius)
		list := newSizedList(s, usual)
		var before, want []probe.Toucher
		for own, p := range s.points {
			a := probe.Toucher{Row: int32(own), From: p, Radius: s.radii[own], Around: p, R: s.radii[own]}
			if s.IntN(2) == 0 {
				a.Around, a.R = s.query()
			}
			before = append(before, a)
			left := s.near(a.Around, a.R)
			for row, d2 := range list.read(a.Around, a.R) {
				i, found := slices.BinarySearchFunc(left, *row, func(n neighbour, row int32) int { return cmp.Compare(n.Row, row) })
				if !found || left[i].D2 != d2 {
					t.Fatalf("%+v finds row %d at %v, and has yet to find %v", a, *row, d2, left)
				}
				contact := [5]float32{left[i].Offset[0], left[i].Offset[1], left[i].Offset[2], d2, s.radii[*row]}
				if a.Near.AddFloats(*row, contact); *row != a.Row {
					a.Others.AddFloats(*row, contact)
				}
				a.First, left = cmp.Or(a.First, *row+1), slices.Delete(left, i, i+1)
			}
			requireSame(t, nil, left, a)
			want = append(want, a)
		}
		everyPath(func(path string, how layer.RuleOption) {
			rules := newSizedList(s, usual).rules
			requireSame(t, want, tickOver(t, before, func(p *agents.Population[probe.Toucher]) []*layer.Step {
				return []*layer.Step{layer.Each(p, rules[0], how), layer.Each(p, rules[1], how)}
			}), path)
		})
	})
}

// FuzzSizedSearch holds each call against the oracle, and its order against that on other instruction sets. One search
// serves two sets of radii in turn.
func FuzzSizedSearch(f *testing.F) {
	addSmallSceneSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint8) {
		s := newScene(seed, int(n), nil)
		search := made([...]func(float32, ...messaging.Option) (*messaging.SizedSearch, error){
			2: messaging.NewSizedSearch2D, 3: messaging.NewSizedSearch3D,
		}[s.dims](pick(s.Rand, 0, s.radius), s.options()...))
		search.Pool = pick(s.Rand, nil, parallel.NewPool(2))
		defer search.Pool.Close()
		for range 2 {
			s.drawRadii()
			c, gap := s.drawCase(), pick(s.Rand, 0, s.radius)
			var wantPairs, firstOrder []entry
			for i, at := range s.points {
				for _, n := range s.near(at, min(s.radii[i]+gap, math.MaxFloat32)) {
					if int(n.Row) > i {
						wantPairs = append(wantPairs, entry{int32(i), n.Row, n.D2})
					}
				}
			}
			onEachISA(func() {
				var lists messaging.Neighbours
				require.NoError(t, search.Build(s.columns(s.points), s.radii))
				require.NoError(t, search.Neighbours(&lists, c.query))
				got, pairs := c.entries(t, &lists), pairsOf(t, search.Pairs, gap)
				requireSame(t, slices.Concat(c.want...), slices.SortedFunc(slices.Values(got), byRows), "lists")
				requireSame(t, wantPairs, slices.SortedFunc(slices.Values(pairs), byRows), "pairs")
				for i, count := range made(search.Counts(nil, c.query)) {
					require.Len(t, c.want[i], int(count))
				}
				if firstOrder == nil {
					firstOrder = slices.Concat(got, pairs)
				}
				requireSame(t, firstOrder, slices.Concat(got, pairs), "the order")
			})
		}
	})
}
