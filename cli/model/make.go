package model

import (
	"unsafe"

	"github.com/shoal/shoal/internal/memory"
)

// Make is make([]T, n) for a slice whose length a parameter sets, such as a value for each cell of a grid. If memory
// cannot hold it, the error matches agents.ErrMemory, where make would end the process.
func Make[T any](n int) ([]T, error) {
	var zero T
	if err := memory.Check(n, unsafe.Sizeof(zero)); err != nil {
		return nil, err
	}
	return make([]T, n), nil
}
