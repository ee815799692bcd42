package messaging

import (
	"math"

	"github.com/shoal/shoal/internal/bulk"
)

// Query says who asks a [Search], and how far each looks. It starts from [Within], [WithinEach] or [Anywhere]. As they
// return it, each of the search's own points asks, and finds itself too.
type Query struct{ query bulk.Query[float32] }

// Within finds the points whose squared distance is at most radius², which is finite and not negative.
func Within(radius float32) Query { return Query{bulk.Query[float32]{Radius: radius}} }

// WithinEach is [Within] with a radius for each asker.
func WithinEach(radii []float32) Query {
	return Query{bulk.Query[float32]{Radii: radii, HasRadii: true}}
}

// Anywhere finds points at any distance. It is for [Search.Nearest].
func Anywhere() Query { return Within(math.MaxFloat32) }

// Of has the given positions ask, in place of the search's own points. Results are by their rows.
func (q Query) Of(askers Points) Query {
	q.query.Askers, q.query.HasAskers = bulk.Points[float32](askers), true
	return q
}

// Others leaves each point out of its own result. After [Query.Of], use [Query.Except].
func (q Query) Others() Query {
	q.query.Others = true
	return q
}

// Except leaves one point out of each result: rows[i] for asker i, or none where that is -1.
func (q Query) Except(rows []int32) Query {
	q.query.Except, q.query.HasExcept = rows, true
	return q
}

// WithDistances has [Search.Neighbours] and [Search.Nearest] fill in [Neighbours.D2].
func (q Query) WithDistances() Query {
	q.query.Distances = true
	return q
}
