// Package slot follows the paths by which generated code names what a kernel reads and writes.
//
// A path such as "Flock.#axes[0].#half" leads through fields, array elements and pointers. A modeller's field goes by its
// name. A private field of shoal's goes by its slot, which it declares with a tag:
//
//	half float32 `slot:"half"`
//
// A slot is found wherever it lies, through the untagged structs and pointers of shoal's own types. The nearest wins, as
// with promoted fields. So those structs may be rearranged, and any field renamed, without making generated code stale.
package slot

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

const (
	// Tag is the key of the struct tag that declares a slot.
	Tag = "slot"
	// Mark starts a slot's name in a path.
	Mark = "#"
)

// Searched tells whether the search for a slot enters a struct type of that package. A type without a name has none.
func Searched(pkgPath string) bool {
	return pkgPath == "" || strings.HasPrefix(pkgPath, "github.com/shoal/shoal/")
}

// Route leads from a value to something that it holds or points to.
type Route struct {
	Offsets []uintptr // A pointer is followed between each two.
	Type    reflect.Type
}

// Resolve follows a path from a value of type t. Pointers at its end are followed too. The route's offsets are shared,
// and must not be changed.
func Resolve(t reflect.Type, path string) (Route, bool) {
	key := routeKey{t, path}
	if known, ok := routes.Load(key); ok {
		r, ok := known.(Route)
		return r, ok
	}
	r, ok := search(t, path)
	if ok {
		routes.Store(key, r)
	}
	return r, ok
}

// routes remembers what Resolve found, since a sweep builds the same steps for each of its runs.
var routes sync.Map

type routeKey struct {
	from reflect.Type
	path string
}

func search(t reflect.Type, path string) (r Route, ok bool) {
	r = Route{[]uintptr{0}, t}
	for _, part := range Parts(path) {
		switch name, isSlot := strings.CutPrefix(part, Mark); {
		case isSlot:
			r, ok = r.slot(name)
		case r.Type.Kind() == reflect.Array:
			r, ok = r.element(name)
		default:
			r, ok = r.field(name)
		}
		if !ok {
			return r, false
		}
	}
	return r, true
}

// Follow returns the address at the end of the route from root, or nil if it meets a nil pointer.
func (r Route) Follow(root unsafe.Pointer) unsafe.Pointer {
	at := unsafe.Add(root, r.Offsets[0])
	for _, offset := range r.Offsets[1:] {
		if at = *(*unsafe.Pointer)(at); at == nil {
			return nil
		}
		at = unsafe.Add(at, offset)
	}
	return at
}

// Parts splits a path into names, slots and indexes.
func Parts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// Number returns the offset of a number of that kind, which the value must hold in itself and not behind a pointer.
func Number(t reflect.Type, path string, kind reflect.Kind) (offset, size uintptr, ok bool) {
	r, ok := Resolve(t, path)
	if !ok || len(r.Offsets) != 1 || r.Type.Kind() != kind {
		return 0, 0, false
	}
	return r.Offsets[0], r.Type.Size(), true
}

func (r Route) to(offset uintptr, t reflect.Type) Route {
	next := Route{append([]uintptr(nil), r.Offsets...), t}
	next.Offsets[len(next.Offsets)-1] += offset
	for ; next.Type.Kind() == reflect.Pointer; next.Type = next.Type.Elem() {
		next.Offsets = append(next.Offsets, 0)
	}
	return next
}

func (r Route) element(index string) (Route, bool) {
	i, err := strconv.Atoi(index)
	if err != nil || i >= r.Type.Len() {
		return r, false
	}
	return r.to(uintptr(i)*r.Type.Elem().Size(), r.Type.Elem()), true
}

func (r Route) field(name string) (Route, bool) {
	if r.Type.Kind() != reflect.Struct {
		return r, false
	}
	f, ok := r.Type.FieldByName(name)
	if !ok || len(f.Index) != 1 {
		return r, false
	}
	return r.to(f.Offset, f.Type), true
}

// slot searches breadth first. shoalgen has made sure that there is no tie.
func (r Route) slot(name string) (Route, bool) {
	seen := map[reflect.Type]bool{}
	for queue := []Route{r}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.Type.Kind() != reflect.Struct || seen[at.Type] || len(seen) > 0 && !Searched(at.Type.PkgPath()) {
			continue
		}
		seen[at.Type] = true
		for f := range at.Type.Fields() {
			if tag := f.Tag.Get(Tag); tag == name {
				return at.to(f.Offset, f.Type), true
			} else if tag == "" {
				queue = append(queue, at.to(f.Offset, f.Type))
			}
		}
	}
	return r, false
}
