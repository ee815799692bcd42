package trial

import (
	"bytes"
	"math"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/kerneltest"
)

// IsNumber reports whether t is a bool, an integer or a float.
func IsNumber(t reflect.Type) bool { return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Float64 }

// IsFlat reports whether t holds only numbers, so that it may lie where the garbage collector does not look.
func IsFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return IsFlat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !IsFlat(field.Type) {
				return false
			}
		}
		return true
	}
	return IsNumber(t)
}

// Open lets an addressable value be set, even if it was reached through an unexported field.
func Open(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

// Parts visits the fields of an addressable struct, or the elements of an array or a slice.
func Parts(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			visit(Open(v.Field(i)))
		}
	}
}

// Numbers visits the numbers in v, without following pointers.
func Numbers(v reflect.Value, visit func(reflect.Value)) {
	if IsNumber(v.Type()) {
		visit(v)
	} else {
		Parts(v, func(part reflect.Value) { Numbers(part, visit) })
	}
}

// Bytes returns the memory of a slice.
func Bytes(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// Clone copies a slice.
func Clone(slice reflect.Value) reflect.Value {
	clone := reflect.MakeSlice(slice.Type(), slice.Len(), slice.Len())
	reflect.Copy(clone, slice)
	return clone
}

// Guard copies a slice of flat values to a guard page. Unless it is written, the case fails if it changes.
func Guard(c *kerneltest.Case, slice reflect.Value, written bool) reflect.Value {
	place := [...]func(*kerneltest.Case, []byte, bool) unsafe.Pointer{
		1: guard[uint8], 2: guard[uint16], 4: guard[uint32], 8: guard[uint64],
	}[slice.Type().Elem().Align()]
	return reflect.SliceAt(slice.Type().Elem(), place(c, Bytes(slice), written), slice.Len()).Convert(slice.Type())
}

func guard[T any](c *kerneltest.Case, memory []byte, written bool) unsafe.Pointer {
	place := kerneltest.Input[T]
	if written {
		place = kerneltest.Copy[T]
	}
	words := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), uintptr(len(memory))/unsafe.Sizeof(*new(T)))
	return unsafe.Pointer(unsafe.SliceData(place(c, words)))
}

// Difference returns the first index at which two equally long slices of numbers have different bits, or -1.
// Any NaN equals any NaN.
func Difference(want, got reflect.Value) int {
	a, b, size := Bytes(want), Bytes(got), int(want.Type().Elem().Size())
	if bytes.Equal(a, b) {
		return -1
	}
	for i := range want.Len() {
		if !bytes.Equal(a[i*size:][:size], b[i*size:][:size]) && (!IsNaN(want.Index(i)) || !IsNaN(got.Index(i))) {
			return i
		}
	}
	return -1
}

// IsNaN reports whether v is a float that is not a number.
func IsNaN(v reflect.Value) bool { return v.CanFloat() && math.IsNaN(v.Float()) }

// NumbersOf lists the numbers in v, without following pointers.
func NumbersOf(v reflect.Value) (all []reflect.Value) {
	Numbers(v, func(number reflect.Value) { all = append(all, number) })
	return all
}
