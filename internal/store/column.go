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
	if t.lease != columnLease { // A rule's workers may ask at once, and under its lease there is nothing to change.
		t.exposed = true
		t.Pointers()
	}
	return unsafe.Slice((*T)(t.columns[leaf]), t.rows()), nil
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
