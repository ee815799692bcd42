package shoalimpl

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/asm"
)

// LengthError names two parameters of a function whose lengths do not fit.
func LengthError(function, a string, lenA int, b string, lenB int) error {
	return fmt.Errorf("%s: %w: len(%s) is %d, but len(%s) is %d", function, asm.ErrLength, a, lenA, b, lenB)
}

// OverlapError names two parameters of a function that overlap.
func OverlapError(function, a, b string) error {
	return fmt.Errorf("%s: %w: %s and %s", function, asm.ErrOverlap, a, b)
}

// Overlap reports whether a and b share memory.
func Overlap[A, B any](a []A, b []B) bool {
	sizeA, sizeB := uintptr(len(a))*unsafe.Sizeof(a[0]), uintptr(len(b))*unsafe.Sizeof(b[0])
	// The distance from b's start to a's end. It wraps if a lies first, so one test clears most pairs.
	reach := uintptr(unsafe.Pointer(unsafe.SliceData(a))) + sizeA - uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return reach < sizeA+sizeB && reach > 0 && sizeA > 0 && sizeB > 0
}

// Shifted reports whether a and b share memory without starting at the same element.
func Shifted[T any](a, b []T) bool {
	return unsafe.SliceData(a) != unsafe.SliceData(b) && Overlap(a, b)
}
