package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// Column returns one field of every agent, by row, for a modeller to keep and change.
func Column[T any](t *Table, name string) ([]T, error) {
	leaf, err := t.leaf(name, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	if t.halfWritten {
		return nil, t.errHalfWritten()
	}
	return unsafe.Slice((*T)(t.Lend(leaf)), t.rows()), nil
}

// lent is the slice that a modeller was last given for a column.
type lent struct {
	at  unsafe.Pointer
	len int
}

// Lend returns a column's memory, with its present values, for a modeller to keep and change.
func (t *Table) Lend(leaf int) unsafe.Pointer {
	if t.lease != columnLease { // A rule's workers may ask at once, and under its lease there is nothing to change.
		if t.exposed = true; t.lent == nil {
			t.lent = make([]lent, len(t.leaves))
		}
		t.lent[leaf] = lent{t.Pointers()[leaf], t.rows()}
	}
	return t.columns[leaf]
}

// Lent finds the column that a slice was last given for, even if the column has moved since.
func (t *Table) Lent(slice reflect.Value) (leaf int, ok bool) {
	leaf = slices.Index(t.lent, lent{slice.UnsafePointer(), slice.Len()})
	return leaf, leaf >= 0 && !slice.IsNil() && t.leaves[leaf].Type == slice.Type().Elem()
}

// IsCurrent reports whether a slice has a column's present place and length.
func (t *Table) IsCurrent(leaf int, slice reflect.Value) bool {
	return !t.inRecords && t.columns[leaf] == slice.UnsafePointer() && t.rows() == slice.Len()
}

// leaf finds a column by name, and checks its type unless want is nil.
func (t *Table) leaf(name string, want reflect.Type) (int, error) {
	i := slices.IndexFunc(t.leaves, func(l layout.Leaf) bool { return l.Name == name })
	if i < 0 {
		names := make([]string, len(t.leaves))
		for i, leaf := range t.leaves {
			names[i] = leaf.Name
		}
		return 0, fmt.Errorf("%s has no column %q, only %s", t.name, name, strings.Join(names, ", "))
	}
	if got := t.leaves[i].Type; want != nil && got != want {
		return 0, fmt.Errorf("column %s of %s holds %s, not %s", name, t.name, got, want)
	}
	return i, nil
}
