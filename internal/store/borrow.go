package store

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/roster"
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

// Borrow makes an empty population live in the caller's slices.
func (t *Table) Borrow(ids []uint64, columns []Loan) error {
	if len(ids) > t.limit {
		return t.makeRoom(len(ids))
	}
	t.limit = min(t.limit, cap(ids))
	lent := make([]bool, len(t.leaves))
	for _, c := range columns {
		leaf, err := t.leaf(c.name, c.elem)
		switch {
		case err != nil:
			return err
		case lent[leaf]:
			return fmt.Errorf("column %s of %s is given twice", c.name, t.name)
		case c.len != len(ids):
			return fmt.Errorf("column %s of %s has %d values for %d ids", c.name, t.name, c.len, len(ids))
		}
		lent[leaf], t.columns[leaf], t.limit = true, c.data, min(t.limit, c.room)
	}
	if leaf := slices.Index(lent, false); leaf >= 0 {
		return fmt.Errorf("column %s of %s is missing", t.leaves[leaf].Name, t.name)
	}
	if err := t.keepApart(append(slices.Clip(columns), Lend("of ids", ids))); err != nil {
		return err
	}
	if err := checkIDs(ids, 1<<turn.IDBits); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	if len(ids) > 0 {
		t.nextID = slices.Max(ids) + 1
	}
	t.roster.IDs, t.columnRoom, t.borrowed = ids, t.limit, true
	t.exposed = true
	return nil
}

// keepApart fails if two loans share memory, and otherwise stops each from growing into the next, as the parts of one
// large slice would.
func (t *Table) keepApart(loans []Loan) error {
	slices.SortFunc(loans, func(a, b Loan) int { return cmp.Compare(uintptr(a.data), uintptr(b.data)) })
	for i, next := range loans[1:] {
		l := loans[i]
		t.limit = int(min(uintptr(t.limit), (uintptr(next.data)-uintptr(l.data))/l.elem.Size()))
		if t.limit < l.len {
			return fmt.Errorf("%s: %w: column %s and column %s", t.name, asm.ErrOverlap, l.name, next.name)
		}
	}
	return nil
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
	r := roster.Roster{IDs: ids}
	for row, id := range ids {
		if found, _ := r.Row(id); found != row {
			return fmt.Errorf("id %d appears twice", id)
		}
	}
	return nil
}
