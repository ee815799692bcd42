package reach

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// Tag marks a field that no walk enters. On a blank field, it marks the whole struct.
const Tag = `shoal:"-"`

func isTagged(f reflect.StructField) bool { return f.Tag.Get("shoal") == "-" }

// IsLeftOut reports whether t is a struct that [Tag] marks as a whole, or a pointer to one.
func IsLeftOut(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Name == "_" && isTagged(t.Field(0))
}

// Field is a field of a struct.
type Field struct {
	Name     string
	Type     reflect.Type
	Offset   uintptr
	Embedded bool
	Private  bool
}

// Fields lists those fields of a struct that are walked.
func Fields(t reflect.Type) (fields []Field) {
	if IsLeftOut(t) {
		return nil
	}
	for f := range t.Fields() {
		if f.Name != "_" && !isTagged(f) {
			fields = append(fields, Field{f.Name, f.Type, f.Offset, f.Anonymous, !f.IsExported()})
		}
	}
	return fields
}

// HasLock reports whether t is a struct with a field from package sync. Other goroutines may be changing such a struct,
// so a walk follows no pointer to one.
func HasLock(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !IsShoals(t) && slices.ContainsFunc(Fields(t), func(f Field) bool {
		return f.Type.PkgPath() == "sync" || f.Type.Kind() == reflect.Pointer && f.Type.Elem().PkgPath() == "sync"
	})
}

// Types yields t and each type that its declaration leads to, once, without entering those that are opaque.
func Types(t reflect.Type, opaque func(reflect.Type) bool) iter.Seq[reflect.Type] {
	return func(yield func(reflect.Type) bool) {
		all, seen := []reflect.Type{t}, map[reflect.Type]bool{t: true}
		add := func(t reflect.Type) {
			if !seen[t] {
				all, seen[t] = append(all, t), true
			}
		}
		for i := 0; i < len(all) && yield(all[i]); i++ {
			switch t := all[i]; {
			case opaque(t):
			case t.Kind() == reflect.Struct:
				for _, f := range Fields(t) {
					add(f.Type)
				}
			case t.Kind() == reflect.Array, t.Kind() == reflect.Slice, t.Kind() == reflect.Pointer:
				add(t.Elem())
			case t.Kind() == reflect.Map:
				add(t.Key())
				add(t.Elem())
			}
		}
	}
}

// IsShoals reports whether t is declared by the library, and not by a model or a test.
func IsShoals(t reflect.Type) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Field]().PkgPath(), "internal/reach")
	folder, ok := strings.CutPrefix(t.PkgPath(), module)
	return ok && !strings.Contains(strings.TrimPrefix(folder, "internal/"), "/") && !strings.HasSuffix(folder, "_test")
}

// Is reports whether a pointer to t implements I. A modeller's struct that only embeds an I does not count, since its
// other fields would be overlooked.
func Is[I any](t reflect.Type) bool {
	i := reflect.TypeFor[I]()
	if !reflect.PointerTo(t).Implements(i) {
		return false
	}
	return t.Kind() != reflect.Struct || IsShoals(t) || !slices.ContainsFunc(Fields(t), func(f Field) bool {
		return f.Embedded && (f.Type.Implements(i) || reflect.PointerTo(f.Type).Implements(i))
	})
}

// Copy returns a variable that holds v.
func Copy(v reflect.Value) reflect.Value {
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	return variable
}

// Entry is a copy of a map's key and its value.
type Entry struct {
	Name       string // The key in Go's syntax.
	Key, Value reflect.Value
}

// Entries lists a map's entries in order of name.
func Entries(m reflect.Value) []Entry {
	entries := make([]Entry, 0, m.Len())
	for key, value := range m.Seq2() {
		entries = append(entries, Entry{fmt.Sprintf("%#v", key), Copy(key), Copy(value)})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}
