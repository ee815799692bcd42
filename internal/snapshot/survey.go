package snapshot

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sort"
	"unsafe"

	"github.com/shoal/shoal/internal/reach"
)

// object is a map, or a stretch of memory that no reference crosses the edge of.
type object struct {
	reach.Region
	shape *shape
	path  *reach.Path // Nil unless the roots lead to it.
	order int         // When the walk first came to it.
	key   uint64      // Of its origin, or zero if it has been made since the start.
	index int         // In the checkpoint.

	isCopy bool // It holds what a map or an interface has.
	isPart bool // It is exactly a table that another part of the checkpoint holds.
}

func (o *object) end() uintptr { return uintptr(o.At) + o.Size() }

// survey is a graph's objects at one moment.
type survey struct {
	objects   []*object // In order of discovery, which is the same on every machine.
	byAddress []*object // Less the maps.
	maps      map[unsafe.Pointer]*object
}

// survey finds the objects. Tables of numbers from the start of the run count even if nothing leads to them any longer,
// since a closure may hand them back, and so do those among parts.
func (g *Graph) survey(parts []Named) (*survey, error) {
	s := &survey{maps: map[unsafe.Pointer]*object{}}
	var regions []*object
	note := func(r reach.Region, path *reach.Path) *object {
		r = flattened(r)
		o := &object{Region: r, shape: g.types.shapeOf(r.Type), path: path, order: len(regions) + len(s.maps)}
		if !r.IsMap() {
			regions = append(regions, o)
		} else if s.maps[r.At] == nil {
			s.maps[r.At], s.objects = o, append(s.objects, o)
		}
		return o
	}
	if err := g.walk(func(r reach.Region, path *reach.Path) { note(r, path) }); err != nil {
		return nil, err
	}
	for _, from := range g.origins {
		if from.At != nil {
			note(from.Region, nil)
		}
	}
	for _, part := range parts {
		if t, _ := flatten(part.Type, 1); !part.IsEmpty() && g.types.shapeOf(t).numbers {
			note(part.Region, nil).isPart = true
		}
	}
	if err := s.merge(regions); err != nil {
		return nil, err
	}
	s.objects = append(s.objects, s.byAddress...)
	slices.SortFunc(s.objects, func(a, b *object) int { return cmp.Compare(a.order, b.order) })
	s.recognise(g.origins)
	return s, nil
}

// walk reports each region that the roots reach.
func (g *Graph) walk(found func(reach.Region, *reach.Path)) error {
	w := reach.Walker{Wanted: isReference, Opaque: isOpaque, Found: found}
	w.Visit = func(s reach.Spot) (bool, error) {
		if s.Type.Kind() == reflect.Interface && !s.Value().IsNil() {
			if o := g.types.admit(s.Value().Elem().Type()); o != nil {
				return false, o.errorAt(s.Path)
			}
		}
		return true, nil
	}
	for _, root := range g.roots {
		path := reach.Root(root.Name)
		if o := g.types.admit(root.Type); o != nil {
			return o.errorAt(path)
		}
		if err := w.Walk(root.Region, path); err != nil {
			return err
		}
	}
	return nil
}

func isReference(t reflect.Type) bool {
	k := t.Kind()
	return k == reflect.Pointer || k == reflect.Slice || k == reflect.Map || k == reflect.Interface
}

// merge joins regions that overlap.
func (s *survey) merge(regions []*object) error {
	slices.SortFunc(regions, func(a, b *object) int {
		return cmp.Or(cmp.Compare(uintptr(a.At), uintptr(b.At)), cmp.Compare(b.end(), a.end()), cmp.Compare(a.order, b.order))
	})
	var last *object
	for _, r := range regions {
		if last == nil || uintptr(r.At) >= last.end() {
			last, s.byAddress = r, append(s.byAddress, r)
			continue
		}
		order, path := min(last.order, r.order), cmp.Or(last.path, r.path)
		switch offset := uintptr(r.At) - uintptr(last.At); {
		case holds(last.Region, r.Region):
			last.isPart = last.isPart || r.isPart && r.Size() == last.Size()
		case holds(r.Region, last.Region):
			path = cmp.Or(r.path, last.path)
			*last = *r
		case alike(last.Type, r.Type) && offset%r.Type.Size() == 0:
			last.N, last.isPart = int(offset/r.Type.Size())+r.N, false
		default:
			return fmt.Errorf("%w: %s leads into a field that is left out, or sees memory as another type. Give its field the tag `%s`",
				ErrUnsavable, cmp.Or(r.path, last.path, reach.Root("a registered value")), reach.Tag)
		}
		last.order, last.path = order, path
	}
	return nil
}

// recognise gives the objects that are origins their keys.
func (s *survey) recognise(origins []origin) {
	maps := make(map[uintptr]*object, len(s.maps))
	for at, o := range s.maps {
		maps[uintptr(at)] = o
	}
	for _, from := range origins {
		o := maps[from.address]
		if !from.IsMap() {
			o = s.containingAddress(from.address)
		}
		if o != nil && uintptr(o.At) == from.address && o.N == from.N && alike(o.Type, from.Type) {
			o.key = from.key
		}
	}
}

// containing returns the object that the address lies in, or nil.
func (s *survey) containing(at unsafe.Pointer) *object { return s.containingAddress(uintptr(at)) }

func (s *survey) containingAddress(at uintptr) *object {
	i := sort.Search(len(s.byAddress), func(i int) bool { return s.byAddress[i].end() > at })
	if i == len(s.byAddress) || uintptr(s.byAddress[i].At) > at {
		return nil
	}
	return s.byAddress[i]
}
