package executor

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/slot"
)

// path is a kernel's path, resolved for one rule or context.
type path struct {
	slot.Route
	name string
	root unsafe.Pointer
}

// resolve follows name from the root that its first part picks.
func resolve(name string, roots map[string]reflect.Value) (path, error) {
	first := slot.Parts(name)[0]
	route, ok := slot.Resolve(roots[first].Type().Elem(), strings.TrimPrefix(name, first))
	if !ok {
		return path{}, errMismatch(name)
	}
	return path{route, name, roots[first].UnsafePointer()}, nil
}

// follow returns the address at the path's end.
func (p *path) follow() (unsafe.Pointer, error) {
	at := p.Follow(p.root)
	if at == nil {
		return nil, fmt.Errorf("the rule reads %s through a nil pointer", p.name)
	}
	return at, nil
}

// errMismatch is the last guard against stale code, for a program that runs away from source that it does not embed.
func errMismatch(name string) error {
	return fmt.Errorf("%w: %s is not what it was compiled as; run go generate", asm.ErrStale, name)
}
