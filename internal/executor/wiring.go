package executor

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/step"
)

// NamedPort is a port with the path of its field in the rule.
type NamedPort struct {
	Name string
	Port step.Port
}

var portType = reflect.TypeFor[step.Port]()

// findPorts lists the ports of a rule in order of declaration.
func findPorts(rule reflect.Value) ([]NamedPort, error) {
	if rule.Kind() != reflect.Pointer {
		if holdsPorts(rule.Type(), map[reflect.Type]bool{}) {
			return nil, fmt.Errorf("rule %s has ports, so pass a pointer to it", rule.Type())
		}
		return nil, nil
	}
	var f portFinder
	err := f.inside(layout.Leaf{Type: rule.Type().Elem()}, rule.UnsafePointer())
	return f.ports, err
}

// holdsPorts spares the search a walk through large tables.
func holdsPorts(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t.Implements(portType) || reflect.PointerTo(t).Implements(portType) {
		return true
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return holdsPorts(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPorts(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

type portFinder struct{ ports []NamedPort }

func (f *portFinder) inside(whole layout.Leaf, base unsafe.Pointer) error {
	if whole.Type.Kind() == reflect.Slice {
		slice := reflect.NewAt(whole.Type, unsafe.Add(base, whole.Offset)).Elem()
		whole, base = layout.Leaf{Name: whole.Name, Type: reflect.ArrayOf(slice.Len(), whole.Type.Elem())}, slice.UnsafePointer()
	}
	if kind := whole.Type.Kind(); kind != reflect.Struct && kind != reflect.Array {
		return nil
	}
	for _, part := range layout.Parts(whole) {
		if err := f.visit(part, base); err != nil {
			return err
		}
	}
	return nil
}

func (f *portFinder) visit(field layout.Leaf, base unsafe.Pointer) error {
	if !holdsPorts(field.Type, map[reflect.Type]bool{}) {
		return nil
	}
	v := reflect.NewAt(field.Type, unsafe.Add(base, field.Offset))
	if !v.Type().Implements(portType) {
		if v = v.Elem(); !v.Type().Implements(portType) {
			return f.inside(field, base)
		}
		if v.IsNil() {
			return fmt.Errorf("field %s: %w", field.Name, step.ErrUnwired)
		}
	}
	port, _ := reflect.TypeAssert[step.Port](v)
	for _, other := range f.ports {
		if other.Port == port {
			return errSamePort(other.Name, field.Name)
		}
	}
	f.ports = append(f.ports, NamedPort{field.Name, port})
	return nil
}

func errSamePort(a, b string) error {
	return fmt.Errorf("fields %s and %s hold the same port: give each its own", a, b)
}

// linksOf returns the ports' attachments to lists.
func linksOf(ports []NamedPort) ([]step.Link, error) {
	var links []step.Link
	holder := map[step.Link]string{}
	for _, p := range ports {
		link, err := p.Port.Link()
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", p.Name, err)
		}
		if link.List == nil {
			continue
		}
		if other, ok := holder[step.Link{List: link.List, Writes: !link.Writes}]; ok {
			return nil, fmt.Errorf("fields %s and %s: %w: split it in two", other, p.Name, step.ErrBothEnds)
		}
		holder[link] = p.Name
		links = append(links, link)
	}
	return links, nil
}
