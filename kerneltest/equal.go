package kerneltest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/flat"
)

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

// Equal fails the test unless want and got are of one length and have the same bits, padding aside. So 0 and −0 differ,
// but any NaN equals any NaN. It prints the first difference with the inputs that led to it, and reports whether there was none.
func Equal[T any](tb testing.TB, want, got []T, inputs ...Shown) bool {
	if len(want) != len(got) {
		tb.Helper()
		tb.Errorf("wanted %d elements, got %d", len(want), len(got))
		return false
	}
	i := flat.Difference(want, got)
	if i < 0 {
		return true
	}
	var text strings.Builder
	for _, input := range inputs {
		fmt.Fprintf(&text, "\n%s", input(i))
	}
	tb.Helper()
	tb.Errorf("element %d of %d differs%s\nwanted: %s\ngot:    %s", i, len(want), &text, format(want[i]), format(got[i]))
	return false
}

// format prints a value, and a float in hexadecimal too, where a last bit shows.
func format[T any](value T) string {
	if v := reflect.ValueOf(value); v.CanFloat() {
		return fmt.Sprintf("%v (%x)", value, v.Float())
	}
	return fmt.Sprintf("%+v", value)
}
