package snapshot

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/reach"
)

// hop is one move of a route into an object: to a field, and then to an element of it. The first has no field. Routes
// hold no offsets, so they mean the same on every platform.
type hop struct {
	field string
	index int
}

// alike reports whether Go lets a pointer to one type serve as a pointer to the other.
func alike(a, b reflect.Type) bool {
	return a == b || a.Kind() == b.Kind() && reflect.PointerTo(a).ConvertibleTo(reflect.PointerTo(b))
}

func holds(outer, inner reach.Region) bool {
	_, ok := routeTo(make([]hop, 0, 4), outer, inner)
	return ok
}

// routeTo appends the route from one flattened region to another inside it.
func routeTo(route []hop, from, to reach.Region) (_ []hop, ok bool) {
	for field := ""; ; {
		offset := uintptr(to.At) - uintptr(from.At)
		if offset >= from.Size() {
			return nil, false
		}
		index, within := int(offset/from.Type.Size()), offset%from.Type.Size()
		route = append(route, hop{field, index})
		if alike(from.Type, to.Type) {
			return route, within == 0 && to.N <= from.N-index
		}
		if from, field, ok = enter(from, index, func(f reach.Field) bool { return within-f.Offset < f.Type.Size() }); !ok {
			return nil, false
		}
	}
}

// follow returns where a route leads, if the flattened region to fits there.
func follow(route []hop, from, to reach.Region) (at unsafe.Pointer, ok bool) {
	for i, h := range route {
		if h.index >= from.N {
			break
		}
		if i == len(route)-1 {
			return unsafe.Add(from.At, uintptr(h.index)*from.Type.Size()), alike(from.Type, to.Type) && to.N <= from.N-h.index
		}
		if from, _, ok = enter(from, h.index, func(f reach.Field) bool { return f.Name == route[i+1].field }); !ok {
			break
		}
	}
	return nil, false
}

// enter returns the chosen field of one of a region's structs.
func enter(r reach.Region, index int, chosen func(reach.Field) bool) (_ reach.Region, name string, ok bool) {
	if r.Type.Kind() != reflect.Struct {
		return r, "", false
	}
	fields := reach.Fields(r.Type)
	i := slices.IndexFunc(fields, chosen)
	if i < 0 || fields[i].Type.Size() == 0 {
		return r, "", false
	}
	at := unsafe.Add(r.At, uintptr(index)*r.Type.Size()+fields[i].Offset)
	return flattened(reach.Region{Type: fields[i].Type, At: at, N: 1}), fields[i].Name, true
}
