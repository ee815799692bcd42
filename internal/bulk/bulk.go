// Package bulk answers many neighbour queries at once, in the caller's row numbers. It is the engine of messaging.Search.
//
// A query is a pass over its askers in the index's order. Each tile of them collects its candidates once, and matches
// each of its askers against those. The workers stage the lists as they come, and a collation puts them in row order.
package bulk

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/parallel"
)

// The errors, besides those of the index.
var (
	ErrTooManyNeighbours = errors.New("too many neighbours")
	ErrInvalidQuery      = errors.New("invalid query")
	ErrBusy              = errors.New("search is serving another call")
)

// Points are positions, as columns of one length. In 2D, Z is empty.
type Points[F index.Float] struct{ X, Y, Z []F }

func pointsOf[F index.Float](at [3][]F) Points[F] { return Points[F]{at[0], at[1], at[2]} }

func (p Points[F]) columns(dims int) ([3][]F, error) {
	if dims == 2 && len(p.Z) == 0 && len(p.Y) == len(p.X) {
		return [3][]F{p.X, p.Y}, nil
	}
	if dims == 3 && len(p.Z) == len(p.X) && len(p.Y) == len(p.X) {
		return [3][]F{p.X, p.Y, p.Z}, nil
	}
	return [3][]F{}, fmt.Errorf("%w: %d values of x, %d of y and %d of z, for a search in %dD",
		asm.ErrLength, len(p.X), len(p.Y), len(p.Z), dims)
}

// Search holds points, and the memory of the queries over them. A nil one refuses every call.
type Search struct {
	gate
	points    index.Index
	askers    index.Index // Sorts queries that are not the points themselves.
	automatic bool        // Each build picks its own radius.

	pass      pass
	collation collation
}

// New returns a search that holds no points. A radius of zero lets each build pick one.
func New(c index.Config, radius float32) (*Search, error) {
	s := &Search{automatic: radius == 0}
	if s.automatic {
		radius = 1
	}
	if err := s.points.Init(c, radius); err != nil {
		return nil, err
	}
	c.Capacity = 0
	if err := errors.Join(s.askers.Init(c, radius), s.Build(Points[float32]{}, nil)); err != nil {
		return nil, err
	}
	return s, nil
}

// Restore returns a search like the one whose index had this radius and these points.
func Restore(c index.Config, radius float32, automatic bool, p Points[float32]) (*Search, error) {
	s, err := New(c, radius)
	if err != nil {
		return nil, err
	}
	if err := s.Build(p, nil); err != nil {
		return nil, err
	}
	s.automatic = automatic
	return s, nil
}

// Inspect shows the index of the points to read, and whether each build picks its radius.
func (s *Search) Inspect(read func(ix *index.Index, automatic bool) error) error {
	if err := s.acquire(); err != nil {
		return err
	}
	defer s.end()
	if !s.isWhole() {
		return errHalfBuilt
	}
	return read(&s.points, s.automatic)
}

// Build replaces the points with a sorted copy of p.
func (s *Search) Build(p Points[float32], pool *parallel.Pool) error {
	if err := s.acquire(); err != nil {
		return err
	}
	defer s.end()
	columns, err := p.columns(s.points.Dims)
	if err != nil {
		return err
	}
	radius := s.points.Radius
	if s.automatic {
		s.points.Tune(spacing(&columns))
	}
	if err = s.points.Build(columns, pool); err != nil {
		s.points.Tune(radius)
	}
	return err
}

// Len returns the number of points.
func (s *Search) Len() int {
	if s == nil {
		return 0
	}
	return s.points.Len()
}

var (
	errNotMade   = errors.New("the search is a zero value: make it with a constructor, such as NewSearch2D")
	errHalfBuilt = errors.New("the search's last build ran out of memory: build it again")
)

func (s *Search) acquire() error {
	if s == nil {
		return errNotMade
	}
	return s.enter()
}

// isWhole reports whether the last build that changed anything was finished.
func (s *Search) isWhole() bool {
	return s.points.Built() && (s.pass.tiers == nil || len(s.pass.tiers.List) > 0)
}

// begin takes the search for a query, and readies the pass. Unless it fails, end must follow.
func (s *Search) begin(q *Query[float32], pool *parallel.Pool) (p *pass, err error) {
	if err := s.acquire(); err != nil {
		return nil, err
	}
	defer func() {
		if p == nil {
			s.end()
		}
	}()
	if !s.isWhole() {
		return nil, errHalfBuilt
	}
	askers := &s.points
	if q.HasAskers {
		askers = &s.askers
		askers.Tune(s.points.RowHeight)
		columns, err := q.Askers.columns(askers.Dims)
		if err == nil {
			err = askers.Build(columns, pool)
		}
		if err != nil {
			return nil, fmt.Errorf("askers: %w", err)
		}
	}
	if err := q.check(askers.Len(), s.Len()); err != nil {
		return nil, err
	}
	s.pass.prepare(q, &s.points, askers, pool)
	return &s.pass, nil
}

// end lets go of the query's slices, and of the search.
func (s *Search) end() {
	s.pass.Query, s.pass.counts = Query[float32]{}, nil
	s.leave()
}
