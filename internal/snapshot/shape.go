package snapshot

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// shape lists what is saved of a type.
type shape struct {
	name    string // Of the type, unique in the catalogue.
	leaves  []*leaf
	numbers bool // All its leaves are numbers or bools, and nothing is left out.
}

// leaf is a field that is saved as a whole. One inside an array has many cells in each value.
type leaf struct {
	name    string // As in ".Wards[].Beta".
	typ     reflect.Type
	form    form
	offsets []uintptr // Of each run of cells.
	run     int
}

// form is the way in which a leaf is saved. Checkpoints hold these words.
type form string

const (
	formString    form = "string"
	formPointer   form = "pointer"
	formSlice     form = "slice"
	formMap       form = "map"
	formInterface form = "interface"
	formTime      form = "time"
	formState     form = "state"
)

var timeType = reflect.TypeFor[time.Time]()

func isNumber(t reflect.Type) bool { return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128 }

// isNumber reports whether the leaf is saved as its bits. Its form is then the name of its kind.
func (l *leaf) isNumber() bool { return l.form != formState && isNumber(l.typ) }

// isOpaque reports whether a type's fields are not saved one by one.
func isOpaque(t reflect.Type) bool {
	return t == timeType || reach.IsLeftOut(t) || reach.Is[step.State](t) || reach.Is[step.Port](t)
}

func formOf(t reflect.Type) (f form, saved bool) {
	switch {
	case t == timeType:
		return formTime, true
	case reach.Is[step.State](t):
		return formState, true
	case isOpaque(t):
		return "", false
	case t.Kind() == reflect.Pointer:
		return formPointer, true
	}
	return form(t.Kind().String()), true
}

// flatten sees n arrays as their elements, since a slice or a pointer may lead to any stretch of those.
func flatten(t reflect.Type, n int) (reflect.Type, int) {
	for t.Kind() == reflect.Array && !isOpaque(t) {
		t, n = t.Elem(), n*t.Len()
	}
	return t, n
}

func flattened(r reach.Region) reach.Region {
	if !r.IsMap() {
		r.Type, r.N = flatten(r.Type, r.N)
	}
	return r
}

func (s *shape) add(name string, t reflect.Type, offsets []uintptr) {
	elem, n := flatten(t, 1)
	if elem != t {
		name += "[]"
	}
	if t.Size() == 0 {
		return
	}
	if elem.Kind() != reflect.Struct || isOpaque(elem) {
		f, saved := formOf(elem)
		if saved {
			s.leaves = append(s.leaves, &leaf{name, elem, f, offsets, n})
		}
		s.numbers = s.numbers && saved && f != formState && isNumber(elem)
		return
	}
	fields := reach.Fields(elem)
	s.numbers = s.numbers && len(fields) == elem.NumField()
	for _, f := range fields {
		inner := make([]uintptr, 0, n*len(offsets))
		for _, offset := range offsets {
			for i := range uintptr(n) {
				inner = append(inner, offset+i*elem.Size()+f.Offset)
			}
		}
		s.add(name+"."+f.Name, f.Type, inner)
	}
}

// runs calls f with the offset and the length of each run of the leaf's cells in a region.
func (l *leaf) runs(r reach.Region, f func(offset uintptr, cells int)) {
	if uintptr(l.run)*l.typ.Size() == r.Type.Size() {
		f(0, r.N*l.run)
		return
	}
	for i := range uintptr(r.N) {
		for _, offset := range l.offsets {
			f(i*r.Type.Size()+offset, l.run)
		}
	}
}

// cells calls f with the offset of each of the leaf's cells in a region.
func (l *leaf) cells(r reach.Region, f func(offset uintptr)) {
	l.runs(r, func(offset uintptr, cells int) {
		for i := range uintptr(cells) {
			f(offset + i*l.typ.Size())
		}
	})
}

func (l *leaf) at(base unsafe.Pointer, offset uintptr) reflect.Value {
	return reflect.NewAt(l.typ, unsafe.Add(base, offset)).Elem()
}

func (l *leaf) bytes(base unsafe.Pointer, offset uintptr, cells int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(base, offset)), uintptr(cells)*l.typ.Size())
}
