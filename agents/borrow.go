package agents

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/turn"
)

// Loan is a caller's slice that serves as a column.
type Loan struct {
	name      string
	elem      reflect.Type
	data      unsafe.Pointer
	len, room int
}

// Lend offers values as the column of that name.
func Lend[T any](name string, values []T) Loan {
	return Loan{name, reflect.TypeFor[T](), unsafe.Pointer(unsafe.SliceData(values)), len(values), cap(values)}
}

// Borrow returns a population that lives in the caller's own slices: ids, and a column for each leaf of A, all of one
// length. The ids are distinct, from 1, and below 1<<[turn.IDBits].
//
// Steps change the slices in place, and between steps the caller may write to the columns. Births and deaths move rows
// within them, so reslice to Len afterwards. The population can grow up to the least of their capacities.
func Borrow[A any](ids []uint64, columns []Loan, opts ...Option) (*Population[A], error) {
	p, err := TryNew[A](opts...)
	if err != nil {
		return nil, err
	}
	if len(ids) > p.limit {
		return nil, p.makeRoom(len(ids))
	}
	p.limit = min(p.limit, cap(ids))
	lent := make([]bool, len(p.leaves))
	for _, c := range columns {
		leaf, err := p.leaf(c.name, c.elem)
		switch {
		case err != nil:
			return nil, err
		case lent[leaf]:
			return nil, fmt.Errorf("column %s of %s is given twice", c.name, p.name)
		case c.len != len(ids):
			return nil, fmt.Errorf("column %s of %s has %d values for %d ids", c.name, p.name, c.len, len(ids))
		}
		lent[leaf], p.columns[leaf], p.limit = true, c.data, min(p.limit, c.room)
	}
	if leaf := slices.Index(lent, false); leaf >= 0 {
		return nil, fmt.Errorf("column %s of %s is missing", p.leaves[leaf].Name, p.name)
	}
	if err := checkIDs(ids, 1<<turn.IDBits); err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	if len(ids) > 0 {
		p.nextID = slices.Max(ids) + 1
	}
	p.roster.ids, p.columnRoom, p.borrowed = ids, p.limit, true
	return p, nil
}

// checkIDs fails unless ids are distinct and lie from 1 up to end.
func checkIDs(ids []uint64, end uint64) error {
	ascending, last := true, uint64(0)
	for _, id := range ids {
		if id == 0 || id >= end {
			return fmt.Errorf("id %d is not in 1 to %d", id, end-1)
		}
		ascending, last = ascending && id > last, id
	}
	if ascending {
		return nil
	}
	r := Roster{ids: ids}
	for row, id := range ids {
		if found, _ := r.Row(id); found != row {
			return fmt.Errorf("id %d appears twice", id)
		}
	}
	return nil
}
