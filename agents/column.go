package agents

import "github.com/shoal/shoal/internal/store"

// Column returns one field of every agent, by row, to read and write. The name is the field's path, such as "Pos.X" or
// "Memory[2]". It panics with the error that [TryColumn] returns.
//
// The slice is the population's own memory until an agent is added or removed, or an agent step runs over it.
// In a field of a rule it stays the column, since the engine renews it before the rule runs.
func Column[T any](s Store, name string) []T { return must(TryColumn[T](s, name)) }

// TryColumn is [Column], but fails unless the agent has such a field, of type T.
func TryColumn[T any](s Store, name string) ([]T, error) {
	return store.Column[T](store.TableOf(s), name)
}

// Loan is a caller's slice that serves as a column.
type Loan struct{ loan store.Loan }

// Lend offers values as the column of that name.
func Lend[T any](name string, values []T) Loan { return Loan{store.Lend(name, values)} }

// Borrow returns a population that lives in the caller's own slices: ids, and a column for each number of A, all of one
// length. The ids are distinct, from 1, and below 2⁴⁸.
//
// Steps change the slices in place, and between steps the caller may write to the columns. Births and deaths move rows
// within them, so reslice to Len afterwards. The population can grow up to the least of their capacities.
func Borrow[A any](ids []uint64, columns []Loan, opts ...Option) (*Population[A], error) {
	p, err := TryNew[A](opts...)
	if err != nil {
		return nil, err
	}
	loans := make([]store.Loan, len(columns))
	for i, column := range columns {
		loans[i] = column.loan
	}
	if err := p.store().Borrow(ids, loans); err != nil {
		return nil, err
	}
	return p, nil
}
