package trial

import (
	"reflect"
	"testing"
)

// SetUpOf returns a value as the interface I, if it has the method ShoalSetUp. A method of that name with other
// parameters fails the test, since it would never be called.
func SetUpOf[I any](tb testing.TB, pointer reflect.Value) (setUp I, ok bool) {
	setUp, ok = reflect.TypeAssert[I](pointer)
	if method := pointer.MethodByName("ShoalSetUp"); !ok && method.IsValid() {
		tb.Fatalf("the method ShoalSetUp of %v is a %v, but must be a %v, where rand is math/rand/v2",
			pointer.Type().Elem(), method.Type(), reflect.TypeFor[I]().Method(0).Type)
	}
	return setUp, ok
}
