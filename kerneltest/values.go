package kerneltest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"sync"
	"unsafe"
)

// scalar is a number or bool inside a flat type.
type scalar struct {
	kind         reflect.Kind
	offset, size uintptr
}

// scalars lists what a flat type holds, without its padding. It panics on any other type, since guarded memory is hidden
// from the garbage collector.
func scalars(t reflect.Type) []scalar {
	known, ok := layouts.Load(t)
	if !ok {
		known, _ = layouts.LoadOrStore(t, findScalars(t))
	}
	return known.([]scalar)
}

// layouts holds the scalars of each type, which a sweep asks for thousands of times.
var layouts sync.Map

func findScalars(t reflect.Type) []scalar {
	var all []scalar
	add := func(part reflect.Type, offset uintptr) {
		for _, s := range scalars(part) {
			all = append(all, scalar{s.kind, offset + s.offset, s.size})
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
		return []scalar{{kind, 0, t.Size()}}
	default:
		panic(fmt.Sprintf("kerneltest: %v is not a number, a bool, or a struct or array of those", t))
	}
	return all
}

// of returns the bytes of the scalar within a value.
func (s scalar) of(value unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(value, s.offset)), s.size)
}

func (s scalar) isNaN(b []byte) bool {
	switch s.kind {
	case reflect.Float32:
		return math.IsNaN(float64(math.Float32frombits(binary.NativeEndian.Uint32(b))))
	case reflect.Float64:
		return math.IsNaN(math.Float64frombits(binary.NativeEndian.Uint64(b)))
	}
	return false
}

// store writes the low bits of v, of which a bool takes one.
func (s scalar) store(b []byte, v uint64) {
	switch {
	case s.kind == reflect.Bool:
		b[0] = byte(v & 1)
	case s.size == 1:
		b[0] = byte(v)
	case s.size == 2:
		binary.NativeEndian.PutUint16(b, uint16(v))
	case s.size == 4:
		binary.NativeEndian.PutUint32(b, uint32(v))
	default:
		binary.NativeEndian.PutUint64(b, v)
	}
}

// Awkward returns n random values. Most numbers in them are of everyday size. The rest are arbitrary bits, and the
// values that break vector code: NaN, infinities, both zeros, subnormals, halves, and the ends of each type's range.
func Awkward[T any](r *rand.Rand, n int) []T {
	values, parts := make([]T, n), scalars(reflect.TypeFor[T]())
	for i := range values {
		for _, s := range parts {
			s.store(s.of(unsafe.Pointer(&values[i])), s.awkward(r))
		}
	}
	return values
}

func (s scalar) awkward(r *rand.Rand) uint64 {
	const arbitrary, special = 0, 1
	class := r.IntN(8)
	if class == arbitrary {
		return r.Uint64()
	}
	if s.kind != reflect.Float32 && s.kind != reflect.Float64 {
		if class == special {
			top := uint64(1) << (8*s.size - 1)
			return [...]uint64{0, top, top - 1, math.MaxUint64}[r.IntN(4)]
		}
		return uint64(r.Int64N(24) - 4)
	}
	x := 10 * r.Float64()
	if class == special {
		specials := [...]float64{
			0, 0.5, 1, 2.5, 1 << 24, 1 << 31, 1 << 63, 0x1p-126, 0x1p-130,
			math.SmallestNonzeroFloat32, math.MaxFloat32, math.Inf(1), math.NaN(),
		}
		x = specials[r.IntN(len(specials))]
	}
	x = math.Copysign(x, r.Float64()-0.5)
	if s.kind == reflect.Float32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FromBytes reads a fuzzer's data as whole values of T, and ignores the rest. Bools are made valid.
func FromBytes[T any](data []byte) []T {
	t := reflect.TypeFor[T]()
	size, parts := max(int(t.Size()), 1), scalars(t)
	values := make([]T, len(data)/size)
	for i := range values {
		for _, s := range parts {
			b := s.of(unsafe.Pointer(&values[i]))
			copy(b, data[i*size+int(s.offset):])
			if s.kind == reflect.Bool {
				b[0] &= 1
			}
		}
	}
	return values
}
