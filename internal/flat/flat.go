// Package flat lets tests treat a value that holds only numbers and bools as bits.
package flat

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Scalar is a number or bool inside a flat type.
type Scalar struct {
	Kind         reflect.Kind
	offset, Size uintptr
}

// Scalars lists what a flat type holds, without its padding. It panics on any other type, since guarded memory is hidden
// from the garbage collector.
func Scalars(t reflect.Type) []Scalar {
	known, ok := layouts.Load(t)
	if !ok {
		known, _ = layouts.LoadOrStore(t, findScalars(t))
	}
	return known.([]Scalar)
}

// layouts holds the scalars of each type, which a sweep asks for thousands of times.
var layouts sync.Map

func findScalars(t reflect.Type) []Scalar {
	var all []Scalar
	add := func(part reflect.Type, offset uintptr) {
		for _, s := range Scalars(part) {
			all = append(all, Scalar{s.Kind, offset + s.offset, s.Size})
		}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for f := range t.Fields() {
			add(f.Type, f.Offset)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			add(t.Elem(), i*t.Elem().Size())
		}
	case kind >= reflect.Bool && kind <= reflect.Float64:
		return []Scalar{{kind, 0, t.Size()}}
	default:
		panic(fmt.Sprintf("%v is not a number, a bool, or a struct or array of those", t))
	}
	return all
}

// In returns the bytes of the scalar within a value.
func (s Scalar) In(value unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(value, s.offset)), s.Size)
}

func (s Scalar) isNaN(b []byte) bool {
	switch s.Kind {
	case reflect.Float32:
		return math.IsNaN(float64(math.Float32frombits(binary.NativeEndian.Uint32(b))))
	case reflect.Float64:
		return math.IsNaN(math.Float64frombits(binary.NativeEndian.Uint64(b)))
	}
	return false
}

// Store writes the low bits of v, of which a bool takes one.
func (s Scalar) Store(b []byte, v uint64) {
	switch {
	case s.Kind == reflect.Bool:
		b[0] = byte(v & 1)
	case s.Size == 1:
		b[0] = byte(v)
	case s.Size == 2:
		binary.NativeEndian.PutUint16(b, uint16(v))
	case s.Size == 4:
		binary.NativeEndian.PutUint32(b, uint32(v))
	default:
		binary.NativeEndian.PutUint64(b, v)
	}
}

// FromBytes reads a fuzzer's data as whole values of T, and ignores the rest. Bools are made valid.
func FromBytes[T any](data []byte) []T {
	t := reflect.TypeFor[T]()
	size, parts := max(int(t.Size()), 1), Scalars(t)
	values := make([]T, len(data)/size)
	for i := range values {
		for _, s := range parts {
			b := s.In(unsafe.Pointer(&values[i]))
			copy(b, data[i*size+int(s.offset):])
			if s.Kind == reflect.Bool {
				b[0] &= 1
			}
		}
	}
	return values
}

// Same reports whether a and b have the same bits, padding aside. So 0 and −0 differ, but any NaN equals any NaN.
func Same[T any](a, b T) bool { return Difference([]T{a}, []T{b}) < 0 }

// Difference returns the first index at which two equally long slices are not the [Same], or -1.
func Difference[T any](a, b []T) int {
	parts := Scalars(reflect.TypeFor[T]())
	for i := range a {
		if slices.ContainsFunc(parts, func(s Scalar) bool {
			x, y := s.In(unsafe.Pointer(&a[i])), s.In(unsafe.Pointer(&b[i]))
			return !bytes.Equal(x, y) && (!s.isNaN(x) || !s.isNaN(y))
		}) {
			return i
		}
	}
	return -1
}
