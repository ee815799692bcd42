package messaging

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
)

// Query says who asks a [Search], and how far each looks. It starts from [Within], [WithinEach] or [Anywhere]. As they
// return it, each of the search's own points asks, and finds itself too.
type Query struct {
	radius float32
	radii  []float32
	at     Points
	except []int32

	// Whether the slices above are in use: an empty one is valid, when nobody asks.
	hasRadii, hasAt, hasExcept bool
	others, distances          bool
}

// Within finds the points whose squared distance is at most radius², which is finite and not negative.
func Within(radius float32) Query { return Query{radius: radius} }

// WithinEach is [Within] with a radius for each asker.
func WithinEach(radii []float32) Query { return Query{radii: radii, hasRadii: true} }

// Anywhere finds points at any distance. It is for [Search.Nearest].
func Anywhere() Query { return Within(math.MaxFloat32) }

// Of has the given positions ask, in place of the search's own points. Results are by their rows.
func (q Query) Of(askers Points) Query {
	q.at, q.hasAt = askers, true
	return q
}

// Others leaves each point out of its own result. After [Query.Of], use [Query.Except].
func (q Query) Others() Query {
	q.others = true
	return q
}

// Except leaves one point out of each result: rows[i] for asker i, or none where that is -1.
func (q Query) Except(rows []int32) Query {
	q.except, q.hasExcept = rows, true
	return q
}

// WithDistances has [Search.Neighbours] and [Search.Nearest] fill in [Neighbours.D2].
func (q Query) WithDistances() Query {
	q.distances = true
	return q
}

// check reports what is wrong with all but the askers' positions.
func (q *Query) check(askers, points int) error {
	switch {
	case q.others && (q.hasAt || q.hasExcept):
		return fmt.Errorf("%w: Others goes with neither Of nor Except; give Except each asker's own row", ErrInvalidQuery)
	case q.hasRadii && len(q.radii) != askers:
		return fmt.Errorf("%w: %d radii for %d askers", asm.ErrLength, len(q.radii), askers)
	case q.hasExcept && len(q.except) != askers:
		return fmt.Errorf("%w: %d rows to leave out, for %d askers", asm.ErrLength, len(q.except), askers)
	}
	for i, r := range q.radii {
		if !validQuery(0, 0, 0, r) {
			return fmt.Errorf("asker %d: %w", i, checkQuery(0, 0, 0, r))
		}
	}
	for i, row := range q.except {
		if row < -1 || int(row) >= points {
			return fmt.Errorf("%w: asker %d leaves out row %d, of %d points", ErrInvalidQuery, i, row, points)
		}
	}
	return checkQuery(0, 0, 0, q.radius)
}

// prepare checks a query, sorts its askers and readies the pass over them.
func (s *Search) prepare(q Query) (*pass, error) {
	if s.streaming {
		return nil, ErrSearchBusy
	}
	askers := &s.points
	if q.hasAt {
		askers = &s.askers
		askers.radius = min(s.points.pitch, maxLength)
		columns, err := q.at.columns(askers.dims)
		if err == nil {
			err = askers.build(columns, s.Pool)
		}
		if err != nil {
			return nil, fmt.Errorf("askers: %w", err)
		}
	}
	if err := q.check(askers.Len(), s.Len()); err != nil {
		return nil, err
	}
	p := &s.pass
	p.Query, p.points, p.askers, p.pool = q, &s.points, askers, s.Pool
	for lane := range shoalimpl.MaxLanes {
		p.common.radii[lane], p.common.limits[lane], p.common.rows[lane] = q.radius, q.radius*q.radius, -1
	}
	for len(p.finders) < s.Pool.Workers() {
		p.finders = append(p.finders, newFinder(p, len(p.finders)))
	}
	return p, nil
}
