package messaging

import (
	"math"

	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/parallel"
)

// Search64 is a [Search] of float64 points, such as map coordinates. What a query finds is decided in float64.
type Search64 struct {
	// Pool is [Search.Pool].
	Pool *parallel.Pool

	engine *bulk.Precise
}

// NewSearch2D64 is [NewSearch2D] in float64.
func NewSearch2D64(radius float64, options ...Option64) (*Search64, error) {
	return newSearch64(2, radius, options)
}

// NewSearch3D64 is [NewSearch3D] in float64.
func NewSearch3D64(radius float64, options ...Option64) (*Search64, error) {
	return newSearch64(3, radius, options)
}

func newSearch64(dims int, radius float64, options []Option64) (*Search64, error) {
	c, err := newConfig64(dims, options)
	if err != nil {
		return nil, err
	}
	engine, err := bulk.NewPrecise(c, radius)
	if err != nil {
		return nil, err
	}
	return &Search64{engine: engine}, nil
}

// Build is [Search.Build].
func (s *Search64) Build(p Points64) error { return s.engine.Build(bulk.Points[float64](p), s.Pool) }

// Len returns the number of points.
func (s *Search64) Len() int { return s.engine.Len() }

// Counts is [Search.Counts].
func (s *Search64) Counts(counts []int32, q Query64) ([]int32, error) {
	return s.engine.Counts(counts, &q.query, s.Pool)
}

// Neighbours is [Search.Neighbours].
func (s *Search64) Neighbours(lists *Neighbours64, q Query64) error {
	return s.engine.Neighbours((*bulk.Lists[float64])(lists), &q.query, s.Pool)
}

// Nearest is [Search.Nearest].
func (s *Search64) Nearest(lists *Neighbours64, k int, q Query64) error {
	return s.engine.Nearest((*bulk.Lists[float64])(lists), k, &q.query, s.Pool)
}

// Pairs is [Search.Pairs].
func (s *Search64) Pairs(radius float64, yield func(Pairs64) bool) error {
	return s.engine.Pairs(radius, func(found bulk.Pairs[float64]) bool { return yield(Pairs64(found)) })
}

// Pairs64 is [Pairs] in float64.
type Pairs64 struct {
	I, J []int32
	D2   []float64
}

// Neighbours64 is [Neighbours] in float64.
type Neighbours64 struct {
	Offsets []int32
	Rows    []int32
	D2      []float64
}

// Len returns the number of lists.
func (n *Neighbours64) Len() int { return max(len(n.Offsets)-1, 0) }

// Of returns the rows in an asker's list.
func (n *Neighbours64) Of(asker int) []int32 { return listOf(n.Rows, n.Offsets, asker) }

// D2Of returns the squared distances in an asker's list, which was made [Query64.WithDistances].
func (n *Neighbours64) D2Of(asker int) []float64 { return listOf(n.D2, n.Offsets, asker) }

// Query64 is a [Query] for a [Search64]. It starts from [Within64], [WithinEach64] or [Anywhere64].
type Query64 struct{ query bulk.Query[float64] }

// Within64 is [Within] in float64.
func Within64(radius float64) Query64 { return Query64{bulk.Query[float64]{Radius: radius}} }

// WithinEach64 is [WithinEach] in float64.
func WithinEach64(radii []float64) Query64 {
	return Query64{bulk.Query[float64]{Radii: radii, HasRadii: true}}
}

// Anywhere64 is [Anywhere] in float64.
func Anywhere64() Query64 { return Within64(math.MaxFloat64) }

// Of is [Query.Of].
func (q Query64) Of(askers Points64) Query64 {
	q.query.Askers, q.query.HasAskers = bulk.Points[float64](askers), true
	return q
}

// Others is [Query.Others].
func (q Query64) Others() Query64 {
	q.query.Others = true
	return q
}

// Except is [Query.Except].
func (q Query64) Except(rows []int32) Query64 {
	q.query.Except, q.query.HasExcept = rows, true
	return q
}

// WithDistances is [Query.WithDistances].
func (q Query64) WithDistances() Query64 {
	q.query.Distances = true
	return q
}
