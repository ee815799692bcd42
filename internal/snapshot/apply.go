package snapshot

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/reach"
)

// Loading writes only what differs, since simulations that run at once may share a table that none of them changes. It
// writes leaf by leaf, so what is left out of a checkpoint keeps its value.

// box is a value that waits to be put in an interface.
type box struct{ cell, replaced, value reflect.Value }

// entries wait to be put in a map.
type entries struct{ into, keys, values reflect.Value }

func (d *decoder) apply() error {
	for _, b := range slices.Backward(d.boxes) { // A box inside another was met later.
		if old := b.replaced.Elem(); !old.IsValid() || old.Type() != b.value.Type() {
			b.cell.Set(b.value)
		} else if merged, changed := d.merged(old, b.value); changed {
			b.cell.Set(merged)
		} else {
			b.cell.Set(b.replaced)
		}
	}
	for _, m := range d.maps {
		if err := d.fill(m); err != nil {
			return err
		}
	}
	for _, a := range d.arrivals {
		if a.home != nil && !a.isPart && !a.IsMap() {
			d.merge(a.home.At, a.Region)
		}
	}
	for _, s := range d.states {
		r := bytes.NewReader(s.data)
		if err := s.state.LoadState(r); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		} else if r.Len() > 0 {
			return fmt.Errorf("%w: %s is longer than the model's", codec.ErrCorrupt, s.name)
		}
	}
	return nil
}

func (d *decoder) fill(m entries) error {
	saved := reflect.MakeMapWithSize(reflect.MapOf(m.into.Type().Key(), reflect.TypeFor[bool]()), m.keys.Len())
	for i := range m.keys.Len() {
		if !m.keys.Index(i).Comparable() {
			return fmt.Errorf("%w: a key of a %s cannot be compared", codec.ErrCorrupt, m.into.Type())
		}
		saved.SetMapIndex(m.keys.Index(i), reflect.ValueOf(true))
	}
	for _, key := range m.into.MapKeys() {
		if !m.into.MapIndex(key).IsValid() { // A NaN, which only clearing removes.
			m.into.Clear()
		} else if !saved.MapIndex(key).IsValid() {
			m.into.SetMapIndex(key, reflect.Value{})
		}
	}
	for i := range m.keys.Len() {
		key, value, changed := m.keys.Index(i), m.values.Index(i), true
		if old := m.into.MapIndex(key); old.IsValid() {
			value, changed = d.merged(old, value)
		}
		if changed {
			m.into.SetMapIndex(key, value)
		}
	}
	return nil
}

// merged returns a copy of old with the saved leaves of loaded.
func (d *decoder) merged(old, loaded reflect.Value) (_ reflect.Value, changed bool) {
	into := reach.Copy(old)
	return into, d.merge(into.Addr().UnsafePointer(), flattened(reach.RegionOf(loaded.Addr())))
}

// merge copies the saved leaves of a region to another of its type.
func (d *decoder) merge(into unsafe.Pointer, from reach.Region) (changed bool) {
	for _, l := range d.types.shapeOf(from.Type).leaves {
		switch {
		case d.byLeaf[l] == nil || l.form == formState:
		case l.isNumber():
			l.runs(from, func(offset uintptr, cells int) {
				if old, loaded := l.bytes(into, offset, cells), l.bytes(from.At, offset, cells); !bytes.Equal(old, loaded) {
					copy(old, loaded)
					changed = true
				}
			})
		default:
			l.cells(from, func(offset uintptr) {
				old, loaded := l.at(into, offset), l.at(from.At, offset)
				if !bytes.Equal(l.bytes(into, offset, 1), l.bytes(from.At, offset, 1)) && !isSame(l, old, loaded) {
					old.Set(loaded)
					changed = true
				}
			})
		}
	}
	return changed
}

// isSame reports whether two cells differ only in an address that has no meaning.
func isSame(l *leaf, a, b reflect.Value) bool {
	if l.form == formSlice {
		return a.Cap() == 0 && b.Cap() == 0 && a.IsNil() == b.IsNil()
	}
	return l.form == formString && a.String() == b.String()
}
