package messaging

import (
	"github.com/shoal/shoal/internal/bulk"
	"github.com/shoal/shoal/parallel"
)

// Search answers many neighbour queries at once, over the caller's own points and in the caller's row numbers. Distances
// are exactly those of a spatial list, and results are the same on every CPU and with any workers.
//
// A search keeps its memory, so calls of a steady size allocate nothing. It serves one call at a time, and refuses
// another with [ErrSearchBusy]. A call that fails changes neither the search nor the buffers that it was given.
type Search struct {
	// Pool has the workers that share each call. If it is nil, all runs on the caller's goroutine.
	Pool *parallel.Pool

	engine *bulk.Search
}

// NewSearch2D returns a search of the plane that holds no points yet. Queries may have any radius, and are fastest at
// about the one given here. A radius of zero lets each build pick one from the points' spacing, which suits [Anywhere].
// The options are those of [NewSpatial2D].
func NewSearch2D(radius float32, options ...Option) (*Search, error) {
	return newSearch(2, radius, options)
}

// NewSearch3D is [NewSearch2D] with a z.
func NewSearch3D(radius float32, options ...Option) (*Search, error) {
	return newSearch(3, radius, options)
}

func newSearch(dims int, radius float32, options []Option) (*Search, error) {
	c, err := newConfig(dims, options)
	if err != nil {
		return nil, err
	}
	engine, err := bulk.New(c, radius)
	if err != nil {
		return nil, err
	}
	return &Search{engine: engine}, nil
}

// Build replaces the points with a sorted copy of p, so the caller may change p afterwards. It fails with
// [ErrInvalidPosition], [ErrTooManyMessages] or [asm.ErrLength].
func (s *Search) Build(p Points) error { return s.engine.Build(bulk.Points[float32](p), s.Pool) }

// Len returns the number of points.
func (s *Search) Len() int { return s.engine.Len() }

// Counts returns how many points each asker finds, in the memory of counts if that is large enough.
func (s *Search) Counts(counts []int32, q Query) ([]int32, error) {
	return s.engine.Counts(counts, &q.query, s.Pool)
}

// Neighbours sets lists to the points that each asker finds. The order within a list depends only on the points, and on
// the search's radius and options. It fails with [ErrTooManyNeighbours] before it takes the memory for more than
// [MaxNeighbours]: stream those with [Search.Pairs].
func (s *Search) Neighbours(lists *Neighbours, q Query) error {
	return s.engine.Neighbours((*bulk.Lists[float32])(lists), &q.query, s.Pool)
}

// Nearest sets lists to the k nearest of the points that each asker finds, or to all of them if they are fewer. A list is
// ordered by squared distance, and then by row. It fails as [Search.Neighbours] does.
func (s *Search) Nearest(lists *Neighbours, k int, q Query) error {
	return s.engine.Nearest((*bulk.Lists[float32])(lists), k, &q.query, s.Pool)
}

// Pairs streams every pair of different points within a radius of each other, once, until yield returns false. Memory does
// not grow with the number of pairs. Their order depends only on the points, and on the search's radius and options.
//
// Yield runs on the caller's goroutine, as does the whole search. A block is never empty, and is valid until yield returns.
func (s *Search) Pairs(radius float32, yield func(Pairs) bool) error {
	return s.engine.Pairs(radius, func(found bulk.Pairs[float32]) bool { return yield(Pairs(found)) })
}

// Pairs is a block of pairs of points, as columns of one length. In each, I is the lesser row.
type Pairs struct {
	I, J []int32
	D2   []float32
}

// Neighbours holds a list of points for each asker, in compressed sparse rows. Its zero value is ready to be filled, and
// filling it again reuses its memory.
type Neighbours struct {
	Offsets []int32   // Asker i's list is from Offsets[i] up to Offsets[i+1].
	Rows    []int32   // The points' rows.
	D2      []float32 // Their squared distances after [Query.WithDistances], and otherwise empty.
}

// Len returns the number of lists.
func (n *Neighbours) Len() int { return max(len(n.Offsets)-1, 0) }

// Of returns the rows in an asker's list.
func (n *Neighbours) Of(asker int) []int32 { return listOf(n.Rows, n.Offsets, asker) }

// D2Of returns the squared distances in an asker's list, which was made [Query.WithDistances].
func (n *Neighbours) D2Of(asker int) []float32 { return listOf(n.D2, n.Offsets, asker) }

// listOf panics on a column that was not filled, whatever its capacity.
func listOf[T any](column []T, offsets []int32, asker int) []T {
	return column[:len(column):len(column)][offsets[asker]:offsets[asker+1]:offsets[asker+1]]
}
