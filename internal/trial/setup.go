package trial

import (
	"reflect"
	"testing"
)

// SetUpOf returns a value as the interface I, if it has the method ShoalSetUp. A method of that name with other
// parameters fails the test, since it would never be called.
func SetUpOf[I any](tb testing.TB, pointer reflect.Value) (setUp I, ok bool) {
	setUp, ok = reflect.TypeAssert[I](pointer)
	if !ok && pointer.MethodByName("ShoalSetUp").IsValid() {
		tb.Fatalf("the method ShoalSetUp of %v cannot be called: it must be a %v, with the Rand of math/rand/v2",
			pointer.Type().Elem(), reflect.TypeFor[I]().Method(0).Type)
	}
	return setUp, ok
}
