package messaging

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/parallel"
)

// MaxNeighbours is the most entries that the lists of a [Neighbours] hold together.
const MaxNeighbours = math.MaxInt32

// The errors of a [Search], besides those of lists.
var (
	ErrTooManyNeighbours = errors.New("too many neighbours")
	ErrInvalidQuery      = errors.New("invalid query")
	ErrSearchBusy        = errors.New("search is streaming pairs")
)

// Points are positions, as columns of one length. In 2D, Z is empty. A point's row is its place in them.
type Points struct{ X, Y, Z []float32 }

// Gather2D sets p to the positions of a slice of structs, or of anything else. It writes into the memory that p has.
func Gather2D[T any](p *Points, items []T, position func(*T) (x, y float32)) {
	x, y := resize(p.X, len(items)), resize(p.Y, len(items))
	for i := range items {
		x[i], y[i] = position(&items[i])
	}
	*p = Points{x, y, p.Z[:0]}
}

// Gather3D is [Gather2D] with a z.
func Gather3D[T any](p *Points, items []T, position func(*T) (x, y, z float32)) {
	x, y, z := resize(p.X, len(items)), resize(p.Y, len(items)), resize(p.Z, len(items))
	for i := range items {
		x[i], y[i], z[i] = position(&items[i])
	}
	*p = Points{x, y, z}
}

func (p Points) columns(dims int) ([3][]float32, error) {
	if dims == 2 && len(p.Z) == 0 && len(p.Y) == len(p.X) {
		return [3][]float32{p.X, p.Y}, nil
	}
	if dims == 3 && len(p.Z) == len(p.X) && len(p.Y) == len(p.X) {
		return [3][]float32{p.X, p.Y, p.Z}, nil
	}
	return [3][]float32{}, fmt.Errorf("%w: %d values of x, %d of y and %d of z, for a search in %dD",
		asm.ErrLength, len(p.X), len(p.Y), len(p.Z), dims)
}

// Search answers many neighbour queries at once, over the caller's own points and in the caller's row numbers. Distances
// are exactly those of a spatial list, and results are the same on every CPU and with any workers.
//
// A search keeps its memory, so calls of a steady size allocate nothing. It serves one call at a time. A call that fails
// changes neither the search nor the buffers that it was given.
type Search struct {
	// Pool has the workers that share each call. If it is nil, all runs on the caller's goroutine.
	Pool *parallel.Pool

	points    index
	askers    index // Sorts queries that are not the points themselves.
	automatic bool  // Each build picks its own radius.
	streaming bool

	pass      pass
	collation collation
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
	s := &Search{automatic: radius == 0}
	if s.automatic {
		radius = 1
	}
	if err := s.points.init(c, radius); err != nil {
		return nil, err
	}
	c.capacity = 0
	if err := errors.Join(s.askers.init(c, radius), s.Build(Points{})); err != nil {
		return nil, err
	}
	return s, nil
}

// Build replaces the points with a sorted copy of p, so the caller may change p afterwards. It fails with
// [ErrInvalidPosition], [ErrTooManyMessages] or [asm.ErrLength].
func (s *Search) Build(p Points) error {
	if s.streaming {
		return ErrSearchBusy
	}
	columns, err := p.columns(s.points.dims)
	if err != nil {
		return err
	}
	if s.automatic {
		must(s.points.setRadius(spacing(&columns)))
	}
	return s.points.build(columns, s.Pool)
}

// Len returns the number of points.
func (s *Search) Len() int { return s.points.Len() }

// spacing returns a valid radius that holds some fifty points where they are dense. Unlike a figure from the bounding box,
// it is not fooled by clumps, sheets or outliers. It errs on the small side, which costs far less than the other.
func spacing(at *[3][]float32) float32 {
	var buffer [16]float32
	spans, n := buffer[:0], uint64(len(at[0]))
	for i := range uint32(min(n/8, uint64(len(buffer)))) {
		// Steps of the golden ratio fall in with no pattern in the rows.
		if d2 := eighth(at, pointAt(at, int(uint64((i+1)*0x9e3779b9)*n>>32))); d2 > 0 {
			spans = append(spans, d2)
		}
	}
	if len(spans) == 0 {
		return 1
	}
	slices.Sort(spans)
	return min(max(float32(math.Sqrt(float64(spans[len(spans)/16]))), minLength), maxLength)
}

// eighth returns the squared distance to the eighth nearest of every seventh point, or to the last if there are fewer. It
// passes over those at the centre itself.
func eighth(at *[3][]float32, centre [3]float32) float32 {
	var buffer [8]float32
	nearest, bar := buffer[:0], infinity()
	for i := 0; i < len(at[0]); i += 7 {
		dx, dy, dz := at[0][i]-centre[0], at[1][i]-centre[1], float32(0)
		if at[2] != nil {
			dz = at[2][i] - centre[2]
		}
		if d2 := float32(dx*dx) + float32(dy*dy) + float32(dz*dz); d2 < bar && d2 > 0 {
			place, _ := slices.BinarySearch(nearest, d2)
			if nearest = slices.Insert(nearest[:min(len(nearest), len(buffer)-1)], place, d2); len(nearest) == len(buffer) {
				bar = nearest[len(buffer)-1]
			}
		}
	}
	return buffer[max(len(nearest)-1, 0)]
}
