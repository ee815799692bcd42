package kerneltest

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// Same reports whether a and b have the same bits, padding aside. So 0 and −0 differ, but any NaN equals any NaN.
func Same[T any](a, b T) bool { return same(scalars(reflect.TypeFor[T]()), &a, &b) }

func same[T any](parts []scalar, a, b *T) bool {
	return !slices.ContainsFunc(parts, func(s scalar) bool {
		x, y := s.of(unsafe.Pointer(a)), s.of(unsafe.Pointer(b))
		return !bytes.Equal(x, y) && (!s.isNaN(x) || !s.isNaN(y))
	})
}

// Shown is an input for [Equal] to print when it fails.
type Shown func(index int) string

// Show names an input. A failure at some index prints the element there, or all the values if they end before it.
func Show[T any](name string, values ...T) Shown {
	return func(i int) string {
		if i < len(values) {
			return fmt.Sprintf("%s: %s", name, format(values[i]))
		}
		return fmt.Sprintf("%s: %+v", name, values)
	}
}

// Equal fails the test unless want and got are of one length and each pair of elements is the [Same]. It prints the first
// difference with the inputs that led to it, and reports whether there was none.
func Equal[T any](tb testing.TB, want, got []T, inputs ...Shown) bool {
	if len(want) != len(got) {
		tb.Helper()
		tb.Errorf("wanted %d elements, got %d", len(want), len(got))
		return false
	}
	parts := scalars(reflect.TypeFor[T]())
	for i := range want {
		if same(parts, &want[i], &got[i]) {
			continue
		}
		var text strings.Builder
		for _, input := range inputs {
			fmt.Fprintf(&text, "\n%s", input(i))
		}
		tb.Helper()
		tb.Errorf("element %d of %d differs%s\nwanted: %s\ngot:    %s", i, len(want), &text, format(want[i]), format(got[i]))
		return false
	}
	return true
}

// format prints a value, and a float in hexadecimal too, where a last bit shows.
func format[T any](value T) string {
	if v := reflect.ValueOf(value); v.CanFloat() {
		return fmt.Sprintf("%v (%x)", value, v.Float())
	}
	return fmt.Sprintf("%+v", value)
}
