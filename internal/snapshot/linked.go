package snapshot

import (
	"reflect"
	"unsafe"
)

// Package reflect has no public way from a name to a type. The Go project keeps these two for programs that need one:
// see go.dev/issue/67401.

//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

//go:linkname rtypeOff reflect.rtypeOff
func rtypeOff(section unsafe.Pointer, offset int32) unsafe.Pointer

// linkedType returns the one type of the program that prints as name, or nil. The linker lists the pointer to each named
// type, and the types that have no name.
func linkedType(name string) (found reflect.Type) {
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			t := reflect.TypeFor[int]()
			(*[2]unsafe.Pointer)(unsafe.Pointer(&t))[1] = rtypeOff(section, offset) // The data word of the interface.
			if t.Kind() == reflect.Pointer && t.String() != name {
				t = t.Elem()
			}
			if t.String() != name || t == found {
				continue
			}
			if found != nil {
				return nil
			}
			found = t
		}
	}
	return found
}
