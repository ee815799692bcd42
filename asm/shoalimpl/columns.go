package shoalimpl

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/slot"
)

// The instruction sets, so that generated code need import no other package of shoal's.
const (
	AVX2   = asm.AVX2
	AVX512 = asm.AVX512
)

// Active is [asm.Active].
func Active() asm.ISA { return asm.Active() }

// CheckThread is [asm.CheckThread].
func CheckThread() error { return asm.CheckThread() }

// Part locates a number N in a parameter of type T, where generated code may not name the field that holds it.
type Part[T, N any] struct {
	offset uintptr
	Err    error
}

// PartAt returns the part at the end of a path.
func PartAt[T, N any](path string) Part[T, N] {
	offset, _, ok := slot.Number(reflect.TypeFor[T](), path, reflect.TypeFor[N]().Kind())
	if !ok {
		return Part[T, N]{Err: fmt.Errorf("%w: %s is not what it was compiled as; run go generate", asm.ErrStale, reflect.TypeFor[T]())}
	}
	return Part[T, N]{offset: offset}
}

// Of returns the number.
func (p Part[T, N]) Of(whole *T) N { return *(*N)(unsafe.Add(unsafe.Pointer(whole), p.offset)) }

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
