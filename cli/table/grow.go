package table

import (
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/memory"
)

// grow returns s with room for n more values, or fails for want of memory.
func grow[T any](s []T, n int) ([]T, error) {
	if n <= cap(s)-len(s) {
		return s, nil
	}
	n = max(n, len(s)) // Doubling copies a third of what append's own growth would.
	if err := memory.Check(len(s)+n, unsafe.Sizeof(s[0])); err != nil {
		return s, err
	}
	return slices.Grow(s, n), nil
}
