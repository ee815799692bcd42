// Package buffer reuses the memory of slices, so that a steady tick allocates nothing.
package buffer

import (
	"slices"
	"unsafe"
)

// Resize returns a slice of length n and any contents, in the memory of s if that is enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	if cap(s) < n/4 {
		return make([]T, n)
	}
	// A size that has crept up once will do so again.
	return slices.Grow(s[:0:0], n+n/4)[:n]
}

// Bytes returns the memory of s as bytes.
func Bytes[T bool | float32](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// Int32s returns the memory of a column as integers, so that it can serve as scratch until it is filled.
func Int32s(column []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}
