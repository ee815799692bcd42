package fuzz

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/fuzz/internal/probe"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// seekList is a list of either dimension, and the rules that write and read it.
type seekList struct {
	read  func(a *probe.Seeker) iter.Seq2[*int32, float32]
	rules [2]step.Rule[probe.Seeker]
}

func newSeekList(s *scene) seekList {
	if s.dims == 2 {
		l := made(messaging.NewSpatial2D[int32](s.radius, s.options()...))
		return seekList{
			func(a *probe.Seeker) iter.Seq2[*int32, float32] {
				return l.ReadNearest(a.Around[0], a.Around[1], a.R, a.K)
			},
			[2]step.Rule[probe.Seeker]{&probe.WriteTwice2D{To: l.Out(), Again: l.Out()}, &probe.Seek2D{From: l.In()}},
		}
	}
	l := made(messaging.NewSpatial3D[int32](s.radius, s.options()...))
	return seekList{
		func(a *probe.Seeker) iter.Seq2[*int32, float32] {
			return l.ReadNearest(a.Around[0], a.Around[1], a.Around[2], a.R, a.K)
		},
		[2]step.Rule[probe.Seeker]{&probe.WriteTwice3D{To: l.Out(), Again: l.Out()}, &probe.Seek3D{From: l.In()}},
	}
}

// answer fills in what a seeker finds among messages whose senders' rows are given, and returns the nearest.
func (s *scene) answer(a *probe.Seeker, senders []int32) (nearest []entry) {
	found, others := s.near(a.Around, a.R), a.K
	slices.SortStableFunc(found, func(a, b neighbour) int { return cmp.Compare(a.D2, b.D2) })
	for i, n := range found {
		row, values := senders[n.Row], [5]float32{n.Offset[0], n.Offset[1], n.Offset[2], n.D2}
		if i < a.K {
			a.Nearest.AddFloats(row, values)
			nearest = append(nearest, entry{Row: row, D2: n.D2})
		}
		if others > 0 && row != a.Row {
			a.Others.AddFloats(row, values)
			if others--; row%16 == 0 {
				others = 0
			}
		}
	}
	return nearest
}

// FuzzNearest holds rules on every path, and plain reads, against the oracle.
func FuzzNearest(f *testing.F) {
	addSmallSceneSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64, n uint8) { checkNearest(t, seed, int(n)) })
}

func TestTheNearestFillSeveralBatches(t *testing.T) { checkNearest(t, 1, shoalimpl.MaxHits) }

func checkNearest(t *testing.T, seed uint64, n int) {
	s := newScene(seed, n, nil)
	senders, before := rowsUpTo(n), []probe.Seeker(nil)
	for row, p := range s.points {
		a := probe.Seeker{Row: int32(row), From: p, Twice: s.IntN(4) == 0, K: pick(s.Rand, 0, 1, 1, 3, 7, 40, messaging.MaxNearest)}
		at, r := s.query()
		a.Around, a.R = pick(s.Rand, p, at), pick(s.Rand, r, r, math.MaxFloat32, float32(math.Copysign(0, -1)))
		before = append(before, a)
	}
	for _, a := range before {
		if a.Twice {
			s.add(a.From)
			senders = append(senders, a.Row)
		}
	}
	want, nearest := slices.Clone(before), make([][]entry, n)
	for i := range want {
		nearest[i] = s.answer(&want[i], senders)
	}
	everyPath(func(path string, how layer.RuleOption) {
		list := newSeekList(s)
		requireSame(t, want, tickOver(t, before, func(p *agents.Population[probe.Seeker]) []*layer.Step {
			return []*layer.Step{layer.Each(p, list.rules[0], how), layer.Each(p, list.rules[1], how)}
		}), path)
		for i := range before {
			var got []entry
			for row, d2 := range list.read(&before[i]) {
				got = append(got, entry{Row: *row, D2: d2})
			}
			requireSame(t, nearest[i], got, before[i])
		}
	})
}
