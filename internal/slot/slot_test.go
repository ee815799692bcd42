package slot

import (
	"container/list"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

type axis struct {
	lo   float32
	half float32 `slot:"half"`
}

type index struct {
	parent *index
	axes   [2]axis `slot:"axes"`
	deep   int8    `slot:"count"`
}

type port struct {
	foreign list.List
	engine  struct {
		pad   int64
		index *index
		count int32 `slot:"count"`
	}
}

type rule struct {
	Rate float64
	Near *port
}

func TestSlotsAreFoundWhereverTheyLie(t *testing.T) {
	value := rule{Rate: 1, Near: &port{foreign: list.List{}}}
	value.Near.engine.index = &index{parent: nil, deep: 1, axes: [2]axis{{lo: 1}}}
	value.Near.engine.pad = 1
	for path, want := range map[string]unsafe.Pointer{
		"Rate":                unsafe.Pointer(&value.Rate),
		"Near.#count":         unsafe.Pointer(&value.Near.engine.count),
		"Near.#axes[1].#half": unsafe.Pointer(&value.Near.engine.index.axes[1].half),
	} {
		r, ok := Resolve(reflect.TypeFor[rule](), path)
		require.True(t, ok, path)
		require.Equal(t, want, r.Follow(unsafe.Pointer(&value)), path)
	}
}

func TestPathsThatLeadNowhere(t *testing.T) {
	for _, path := range []string{"Gone", "Rate.X", "Rate.#count", "Near.#half", "Near.#axes[2]", "Near.#axes.X", "Near.#gone"} {
		_, ok := Resolve(reflect.TypeFor[rule](), path)
		require.False(t, ok, path)
	}
}

func TestNumbersLieInTheValueItself(t *testing.T) {
	offset, size, ok := Number(reflect.TypeFor[[2]axis](), "[1].#half", reflect.Float32)
	require.Equal(t, []any{uintptr(12), uintptr(4), true}, []any{offset, size, ok})
	_, _, ok = Number(reflect.TypeFor[[2]axis](), "[1].#half", reflect.Int32)
	require.False(t, ok)
	_, _, ok = Number(reflect.TypeFor[rule](), "Near.#count", reflect.Int32)
	require.False(t, ok)
}
