//shoal:shared

package step

// Sum totals what the agents of a step add to it. Its zero value is ready for use as a field of a rule.
//
// Each agent adds in its own order, and the agents' subtotals meet in one fixed tree over the rows, so the result has
// the same bits whatever the CPU or the workers. Integers wrap on overflow.
type Sum[T int64 | float64] struct {
	total reduction[T, adder[T]]
}

// Add adds v to the total. An agent may call it any number of times.
func (s *Sum[T]) Add(c *Ctx, v T) {
	*s.total.rows.At(c) += T(v) //nolint:unconvert // The conversion keeps a caller's product from fusing with this sum.
}

// Value returns the total of the last run of the step that holds s, or zero before the first.
func (s *Sum[T]) Value() T { return s.total.result }

// Ordered is a type that [Min] and [Max] take.
type Ordered interface {
	int32 | int64 | float32 | float64
}

// extreme is the least or greatest value so far. Columns start at zero, so zero has to mean that there is none.
type extreme[T Ordered] struct {
	Value T    `slot:"value"`
	Found bool `slot:"found"`
}

// Min finds the least value that the agents of a step add to it. As with the built-in min, a NaN wins and -0 is below +0.
// Its zero value is ready for use as a field of a rule.
type Min[T Ordered] struct {
	total reduction[extreme[T], least[T]]
}

// Add offers v. An agent may call it any number of times.
func (m *Min[T]) Add(c *Ctx, v T) { *m.total.rows.At(c) = m.total.rows.At(c).lowered(v) }

// Value returns the least value of the last run of the step that holds m, or zero if [Min.IsEmpty].
func (m *Min[T]) Value() T { return m.total.result.Value }

// IsEmpty reports whether no value was added.
func (m *Min[T]) IsEmpty() bool { return !m.total.result.Found }

// Max finds the greatest value that the agents of a step add to it. As with the built-in max, a NaN wins and +0 is above -0.
// Its zero value is ready for use as a field of a rule.
type Max[T Ordered] struct {
	total reduction[extreme[T], greatest[T]]
}

// Add offers v. An agent may call it any number of times.
func (m *Max[T]) Add(c *Ctx, v T) { *m.total.rows.At(c) = m.total.rows.At(c).raised(v) }

// Value returns the greatest value of the last run of the step that holds m, or zero if [Max.IsEmpty].
func (m *Max[T]) Value() T { return m.total.result.Value }

// IsEmpty reports whether no value was added.
func (m *Max[T]) IsEmpty() bool { return !m.total.result.Found }

func (e extreme[T]) lowered(v T) extreme[T] {
	if e.Found {
		v = min(v, e.Value)
	}
	return extreme[T]{v, true}
}

func (e extreme[T]) raised(v T) extreme[T] {
	if e.Found {
		v = max(v, e.Value)
	}
	return extreme[T]{v, true}
}
