package executor

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/asm"
)

// path is a kernel's path, resolved into offsets with a pointer between each two.
type path struct {
	name    string
	root    unsafe.Pointer
	offsets []uintptr
	typ     reflect.Type
}

// resolve follows name from the root that its first part picks. Pointers at its end are followed too.
func resolve(name string, roots map[string]reflect.Value) (path, error) {
	names := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	root := roots[names[0]]
	p := path{name: name, root: root.UnsafePointer(), offsets: []uintptr{0}, typ: root.Type().Elem()}
	for _, part := range names[1:] {
		offset, typ, ok := member(p.typ, part)
		if !ok {
			return p, errMismatch(name)
		}
		p.offsets[len(p.offsets)-1] += offset
		for p.typ = typ; p.typ.Kind() == reflect.Pointer; p.typ = p.typ.Elem() {
			p.offsets = append(p.offsets, 0)
		}
	}
	return p, nil
}

func member(t reflect.Type, name string) (uintptr, reflect.Type, bool) {
	switch t.Kind() {
	case reflect.Array:
		i, err := strconv.Atoi(name)
		return uintptr(i) * t.Elem().Size(), t.Elem(), err == nil && i < t.Len()
	case reflect.Struct:
		field, ok := t.FieldByName(name)
		return field.Offset, field.Type, ok && len(field.Index) == 1
	default:
		return 0, nil, false
	}
}

// follow returns the address at the path's end.
func (p *path) follow() (unsafe.Pointer, error) {
	at := unsafe.Add(p.root, p.offsets[0])
	for _, offset := range p.offsets[1:] {
		if at = *(*unsafe.Pointer)(at); at == nil {
			return nil, fmt.Errorf("the rule reads %s through a nil pointer", p.name)
		}
		at = unsafe.Add(at, offset)
	}
	return at, nil
}

// errMismatch is the last guard against stale code, for packages that ship no source.
func errMismatch(name string) error {
	return fmt.Errorf("%w: %s is not what it was compiled as; run go generate", asm.ErrStale, name)
}
