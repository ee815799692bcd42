// Package layout flattens a struct into its numbers, and moves them between structs and columns.
package layout

import (
	"fmt"
	"reflect"
	"strconv"
)

// Leaf is a number or bool inside an agent or a message. A population has one column for each.
type Leaf struct {
	Name   string // The path to it, such as "Pos.X" or "Memory[2]".
	Type   reflect.Type
	Offset uintptr
}

// Leaves flattens the nested structs and arrays of t, in order of declaration. Blank fields are left out.
func Leaves(t reflect.Type) ([]Leaf, error) { return appendLeaves(nil, Leaf{Type: t}) }

func appendLeaves(leaves []Leaf, at Leaf) ([]Leaf, error) {
	switch kind := at.Type.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Complex128:
		return append(leaves, at), nil
	case kind != reflect.Struct && kind != reflect.Array:
		return nil, fmt.Errorf("field %q is a %s: use numbers and bools, or structs and arrays of them", at.Name, at.Type)
	}
	for _, part := range Parts(at) {
		var err error
		if leaves, err = appendLeaves(leaves, part); err != nil {
			return nil, err
		}
	}
	return leaves, nil
}

// Parts lists a struct's fields or an array's elements.
func Parts(whole Leaf) []Leaf {
	var all []Leaf
	if whole.Type.Kind() == reflect.Array {
		elem := whole.Type.Elem()
		for i := range whole.Type.Len() {
			all = append(all, Leaf{whole.Name + "[" + strconv.Itoa(i) + "]", elem, whole.Offset + uintptr(i)*elem.Size()})
		}
		return all
	}
	if whole.Name != "" {
		whole.Name += "."
	}
	for field := range whole.Type.Fields() {
		if field.Name != "_" {
			all = append(all, Leaf{whole.Name + field.Name, field.Type, whole.Offset + field.Offset})
		}
	}
	return all
}
