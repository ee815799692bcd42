package bulk

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/parallel"
)

// Precise is a [Search] of float64 points. It runs one over their coarse forms, whose workers decide each match in
// float64. A nil one refuses every call.
type Precise struct {
	gate
	coarse *Search
	exact  exact

	at, askersAt       [3][]float64 // Wrapped, by row.
	coarseAt, coarseOf [3][]float32 // Of the points, and of the askers.
	lists              Lists[float64]
}

// exact is the float64 side of a pass.
type exact struct {
	precise.Points
	askers *[3][]float64 // Wrapped, by row.
	radius float64
	radii  []float64
}

// NewPrecise returns a search that holds no points. A radius of zero lets each build pick one.
func NewPrecise(c precise.Config, radius float64) (*Precise, error) {
	if radius != 0 {
		if err := index.CheckRadius(radius); err != nil {
			return nil, err
		}
	}
	coarse, err := New(c.Coarse, float32(radius))
	if err != nil {
		return nil, err
	}
	s := &Precise{coarse: coarse}
	s.exact.Init(c)
	coarse.pass.exact = &s.exact
	return s, nil
}

// RestorePrecise is [Restore] in float64.
func RestorePrecise(c precise.Config, radius float64, automatic bool, p Points[float64]) (*Precise, error) {
	s, err := NewPrecise(c, radius)
	if err != nil {
		return nil, err
	}
	if err := s.Build(p, nil); err != nil {
		return nil, err
	}
	s.coarse.automatic = automatic
	return s, nil
}

func (s *Precise) acquire() error {
	if s == nil {
		return errNotMade
	}
	return s.enter()
}

// end lets go of the caller's slices, and of the search.
func (s *Precise) end() {
	s.exact.radii, s.lists = nil, Lists[float64]{}
	s.leave()
}

// Inspect shows the box, the radius and the wrapped points to read, and whether each build picks its radius.
func (s *Precise) Inspect(read func(p *precise.Points, radius float64, automatic bool, at *[3][]float64) error) error {
	if err := s.acquire(); err != nil {
		return err
	}
	defer s.end()
	return s.coarse.Inspect(func(ix *index.Index, automatic bool) error {
		return read(&s.exact.Points, float64(ix.Radius), automatic, &s.at)
	})
}

// Build replaces the points with a sorted copy of p.
func (s *Precise) Build(p Points[float64], pool *parallel.Pool) error {
	if err := s.acquire(); err != nil {
		return err
	}
	defer s.end()
	if err := s.copyIn(&s.at, p); err != nil {
		return err
	}
	// If memory runs out on the way, the two halves of the search do not match.
	s.coarse.points.Invalidate()
	s.exact.Centre(&s.at)
	s.exact.Coarsen(&s.coarseAt, &s.at, pool)
	for axis := range s.exact.Dims {
		s.exact.Sorted[axis] = buffer.Resize(s.exact.Sorted[axis], len(p.X))
	}
	if err := s.coarse.Build(pointsOf(s.coarseAt), pool); err != nil {
		return err
	}
	s.exact.Arrange(&s.at, s.coarse.points.Order, pool)
	return nil
}

func (s *Precise) copyIn(to *[3][]float64, p Points[float64]) error {
	columns, err := p.columns(s.exact.Dims)
	if err != nil {
		return err
	}
	return s.exact.Copy(to, &columns)
}

// Len returns the number of points.
func (s *Precise) Len() int {
	if s == nil {
		return 0
	}
	return s.coarse.Len()
}

// begin takes the search for a query, and returns that for the coarse search. Unless it fails, end must follow.
func (s *Precise) begin(q *Query[float64], pool *parallel.Pool) (coarse Query[float32], err error) {
	if err := s.acquire(); err != nil {
		return coarse, err
	}
	ready := false
	defer func() {
		if !ready {
			s.end()
		}
	}()
	s.exact.askers, s.exact.radius, s.exact.radii = &s.at, q.Radius, q.Radii
	if q.HasAskers {
		if err := s.copyIn(&s.askersAt, q.Askers); err != nil {
			return coarse, fmt.Errorf("askers: %w", err)
		}
		s.exact.askers = &s.askersAt
		s.exact.Coarsen(&s.coarseOf, &s.askersAt, pool)
	}
	if err := q.check(len(s.exact.askers[0]), s.Len()); err != nil {
		return coarse, err
	}
	// The workers set each asker's reach, so the coarse radius only tells whether there is a limit at all.
	coarse = Query[float32]{Askers: pointsOf(s.coarseOf), HasAskers: q.HasAskers, Except: q.Except, HasExcept: q.HasExcept, Others: q.Others}
	if !precise.Finite(q.Radius * q.Radius) {
		coarse.Radius = math.MaxFloat32
	}
	ready = true
	return coarse, nil
}

// Counts is [Search.Counts] in float64.
func (s *Precise) Counts(counts []int32, q *Query[float64], pool *parallel.Pool) ([]int32, error) {
	coarse, err := s.begin(q, pool)
	if err != nil {
		return counts, err
	}
	defer s.end()
	return s.coarse.Counts(counts, &coarse, pool)
}

// Neighbours is [Search.Neighbours] in float64.
func (s *Precise) Neighbours(lists *Lists[float64], q *Query[float64], pool *parallel.Pool) error {
	return s.list(lists, q, pool, func(rows Lists[float32], coarse Query[float32]) (Lists[float32], error) {
		err := s.coarse.Neighbours(&rows, &coarse, pool)
		return rows, err
	})
}

// Nearest is [Search.Nearest] in float64.
func (s *Precise) Nearest(lists *Lists[float64], k int, q *Query[float64], pool *parallel.Pool) error {
	return s.list(lists, q, pool, func(rows Lists[float32], coarse Query[float32]) (Lists[float32], error) {
		err := s.coarse.Nearest(&rows, k, &coarse, pool)
		return rows, err
	})
}

// list has the coarse search find the rows, and then adds their distances.
func (s *Precise) list(
	lists *Lists[float64], q *Query[float64], pool *parallel.Pool, find func(Lists[float32], Query[float32]) (Lists[float32], error),
) error {
	coarse, err := s.begin(q, pool)
	if err != nil {
		return err
	}
	defer s.end()
	rows, err := find(Lists[float32]{Offsets: lists.Offsets, Rows: lists.Rows}, coarse)
	if err != nil {
		return err
	}
	*lists = Lists[float64]{rows.Offsets, rows.Rows, lists.D2[:0]}
	if q.Distances {
		lists.D2 = buffer.Resize(lists.D2, len(lists.Rows))
		s.lists = *lists
		pool.Do(block.Count(len(s.exact.askers[0])), (*distanceJob)(s))
	}
	return nil
}

// distanceJob sets the distances of the lists.
type distanceJob Precise

func (s *distanceJob) Task(_, task int) {
	for i := range block.Of(s.exact.askers[0], task) {
		asker := task*block.Size + i
		var q precise.Query
		q.X, q.Y, q.Z = index.PointAt(s.exact.askers, asker)
		for at := s.lists.Offsets[asker]; at < s.lists.Offsets[asker+1]; at++ {
			s.lists.D2[at] = s.exact.SquaredDistance(&q, &s.at, s.lists.Rows[at], true)
		}
	}
}

// Pairs is [Search.Pairs] in float64.
func (s *Precise) Pairs(radius float64, yield func(Pairs[float64]) bool) error {
	coarse, err := s.begin(&Query[float64]{Radius: radius}, nil)
	if err != nil {
		return err
	}
	defer s.end()
	return s.coarse.eachTile(&coarse, func(w *worker) bool { return w.pairExactly(yield) }, func(w *worker) { w.flushExactly(yield) })
}
