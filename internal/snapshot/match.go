package snapshot

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/reach"
)

// arrival is a saved object on its way into the model. Its region is new memory that the sections are read into.
type arrival struct {
	object
	typeName string
	home     *object // The model's own object that it is loaded into, or nil.
}

// final returns where the object is once it is loaded.
func (a *arrival) final() reach.Region {
	if a.home != nil {
		return a.home.Region
	}
	return a.Region
}

func (a *arrival) fits(o *object) bool { return a.Type != nil && a.N == o.N && alike(a.Type, o.Type) }

func (d *decoder) index(name string) *section {
	if d.sections[name] == nil {
		d.sections[name] = &section{name: name}
	}
	return d.sections[name]
}

// listArrivals reads the types and the objects. A type that the program lacks is nil.
func (d *decoder) listArrivals() error {
	names, objects := d.index(typesIndex), d.index(objectsIndex)
	for names.isLeft() {
		name := names.getText()
		d.typeNames, d.typesByID = append(d.typeNames, name), append(d.typesByID, d.types.lookUp(name))
	}
	for objects.isLeft() {
		id, a := objects.getInt(), new(arrival)
		a.N, a.key, a.isPart = objects.getInt()-1, objects.get(), objects.get() == 1
		if objects.bad = objects.bad || id >= len(d.typesByID); objects.bad {
			break
		}
		if a.typeName, a.Type = d.typeNames[id], d.typesByID[id]; a.Type != nil {
			a.shape = d.types.shapeOf(a.Type)
			elem, _ := flatten(a.Type, 1)
			objects.bad = elem != a.Type || a.IsMap() && a.Type.Kind() != reflect.Map || !a.IsMap() && (a.N == 0 || a.Type.Size() == 0)
		}
		d.arrivals = append(d.arrivals, a)
	}
	if err := names.finish(); err != nil {
		return err
	}
	return objects.finish()
}

// findHomes pairs saved objects with the model's: by a root or a part that lies in both, and otherwise by their origin.
func (d *decoder) findHomes(ours *survey, names []Named) error {
	taken, addresses := map[*object]bool{}, map[string]unsafe.Pointer{}
	for _, n := range names {
		addresses[n.Name] = n.At
	}
	s := d.index(namesIndex)
	for s.isLeft() {
		name, i := s.getText(), s.getInt()
		if s.bad = s.bad || i >= len(d.arrivals); s.bad {
			break
		}
		a, home := d.arrivals[i], ours.containing(addresses[name])
		if home == nil {
			continue
		}
		if !a.fits(home) || a.home != home && (a.home != nil || taken[home]) {
			return fmt.Errorf("it has %.200s in %d of type %.200s, and the model has it in %d of type %s, or shares it in another way",
				name, a.N, a.typeName, home.N, home.Type)
		}
		a.home, taken[home] = home, true
	}
	origins := map[uint64][]*object{}
	for _, o := range ours.objects {
		if o.key != 0 {
			origins[o.key] = append(origins[o.key], o)
		}
	}
	for _, a := range d.arrivals {
		candidates := origins[a.key]
		if i := slices.IndexFunc(candidates, func(o *object) bool { return !taken[o] && a.fits(o) }); a.home == nil && i >= 0 {
			a.home, taken[candidates[i]] = candidates[i], true
		}
	}
	return s.finish()
}

// allocate makes the memory that sections are read into. Each value takes at least a byte of some section, which bounds
// what a damaged checkpoint can ask for.
func (d *decoder) allocate() error {
	room := 0
	for _, s := range d.sections {
		room += len(s.data)
	}
	for _, a := range d.arrivals {
		switch {
		case a.Type == nil:
		case a.isPart && a.home == nil:
			return fmt.Errorf("the model no longer registers a table of %d of type %s", a.N, a.Type)
		case a.isPart:
		case a.IsMap():
			a.At = reflect.MakeMap(a.Type).UnsafePointer()
		default:
			if a.home == nil && len(a.shape.leaves) > 0 {
				if room -= a.N; room < 0 {
					return fmt.Errorf("%w: it is too short for %d of type %s", codec.ErrCorrupt, a.N, a.Type)
				}
			}
			if err := memory.Check(a.N, a.Type.Size()); err != nil {
				return err
			}
			a.At = reflect.MakeSlice(reflect.SliceOf(a.Type), a.N, a.N).UnsafePointer()
		}
	}
	return nil
}
