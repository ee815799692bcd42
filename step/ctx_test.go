package step_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

func TestCtxOffersTheDrawsOfAStream(t *testing.T) {
	var c step.Ctx
	var s rng.Stream
	for method, draw := range reflect.ValueOf(&s).Methods() {
		if name := method.Name; strings.HasPrefix(name, "Fill") || name == "Reset" || name == "Drawn" {
			continue
		}
		if method.Name == "IntN" { // A rule's is in int32.
			assert.Equal(t, s.IntN(1000), int(c.IntN(1000)))
			continue
		}
		same := reflect.ValueOf(&c).MethodByName(method.Name)
		require.True(t, same.IsValid(), method.Name)
		require.Equal(t, draw.Type(), same.Type(), method.Name)
		var args []reflect.Value
		for in := range draw.Type().Ins() {
			for _, v := range []any{1000, int32(1000), 0.3 + 0.4*float64(len(args)), []float32{1, 2, 3}, []float64{3, 2, 1}} {
				if reflect.TypeOf(v) == in {
					args = append(args, reflect.ValueOf(v))
				}
			}
		}
		for range 20 {
			require.Equal(t, draw.Call(args)[0].Interface(), same.Call(args)[0].Interface(), method.Name)
		}
	}
}
