// Package buffer reuses the memory of slices, so that a steady tick allocates nothing. Where it needs more memory than the
// machine has left, it panics with the error of [memory.Check].
package buffer

import (
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/memory"
)

// Resize returns a slice of length n and any contents, in the memory of s if that is enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	if cap(s) < n/4 {
		return memory.Resize([]T(nil), n)
	}
	// A size that has crept up once will do so again.
	return Grow(s[:0:0], n+n/4)[:n]
}

// Grow returns s with room for n more values.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	if err := memory.Check(max(len(s)+n, cap(s)+cap(s)/4), unsafe.Sizeof(s[0])); err != nil {
		panic(err)
	}
	return slices.Grow(s, n)
}

// Bytes returns the memory of s as bytes.
func Bytes[T bool | float32](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// Int32s returns the memory of a column as integers, so that it can serve as scratch until it is filled.
func Int32s(column []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}
