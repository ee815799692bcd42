package agents

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// Column returns one field of every agent, by row, to read and write. The name is the field's path, such as "Pos.X" or
// "Memory[2]". It panics with the error that [TryColumn] returns.
//
// The slice is valid until an agent is added or removed, or another step starts. Ask again in each step.
func Column[T any](s Store, name string) []T { return must(TryColumn[T](s, name)) }

// TryColumn is [Column], but fails unless the agent has such a field, of type T.
func TryColumn[T any](s Store, name string) ([]T, error) {
	t := s.core()
	leaf, err := t.leaf(name, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*T)(t.Pointers()[leaf]), t.rows()), nil
}

// leaf finds a column by name, and checks its type unless want is nil.
func (t *table) leaf(name string, want reflect.Type) (int, error) {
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
