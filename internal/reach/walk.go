// Package reach walks all that a rule or a model value can reach: through fields, private ones too, and through arrays,
// slices, pointers, maps and interfaces. Wiring, the check for aliasing and checkpoints all see a model through it.
package reach

import (
	"reflect"
	"slices"
	"unsafe"
)

// Spot is a value that a walk has come to.
type Spot struct {
	Type reflect.Type
	At   unsafe.Pointer
	Path *Path
}

// Value returns the value, which can be set even if its field is private.
func (s Spot) Value() reflect.Value { return reflect.NewAt(s.Type, s.At).Elem() }

// Region is what a reference leads to: N consecutive values of a type, or the entries of a map.
type Region struct {
	Type reflect.Type
	At   unsafe.Pointer
	N    int // Negative for a map.
}

// RegionOf returns what a pointer or a map leads to, or the whole capacity of a slice.
func RegionOf(reference reflect.Value) Region {
	switch t := reference.Type(); t.Kind() {
	case reflect.Pointer:
		return Region{t.Elem(), reference.UnsafePointer(), 1}
	case reflect.Slice:
		return Region{t.Elem(), reference.UnsafePointer(), reference.Cap()}
	default:
		return Region{t, reference.UnsafePointer(), -1}
	}
}

// Variable returns what a pointer leads to, or else a variable that holds v.
func Variable(v reflect.Value) Region {
	if v.Kind() != reflect.Pointer {
		v = Copy(v).Addr()
	}
	return RegionOf(v)
}

// IsMap reports whether the region is a map's entries.
func (r Region) IsMap() bool { return r.N < 0 }

// Map returns the map of a region that [Region.IsMap].
func (r Region) Map() reflect.Value { return reflect.NewAt(r.Type, unsafe.Pointer(new(r.At))).Elem() }

// Size returns the bytes of a region that is no map.
func (r Region) Size() uintptr { return uintptr(r.N) * r.Type.Size() }

// IsEmpty reports whether the region takes no memory, and so has no address of its own.
func (r Region) IsEmpty() bool { return r.At == nil || !r.IsMap() && r.Size() == 0 }

// Walker visits values depth first, in order of declaration, and each region once. It passes over types that cannot
// hold a wanted value, so a large table of numbers costs nothing.
type Walker struct {
	// Wanted tells which values Visit is called for. Opaque tells which are never entered.
	Wanted, Opaque func(reflect.Type) bool
	// Visit may keep the walk out of a value.
	Visit func(Spot) (enter bool, err error)
	// Passes, if not nil, tells which values to pass over, with all that they hold.
	Passes func(Spot) bool
	// Found, if not nil, is told of each region. Without it, slices are walked to their length and not their capacity.
	Found func(Region, *Path)

	shapes  map[reflect.Type]*shape
	seen    map[Region]struct{}
	pending []run
}

// shape is what a walker needs to know of a type.
type shape struct {
	wanted, opaque, guarded bool
	holds                   bool // It is wanted, or may hold what is.
	fields                  []Field
}

// run is consecutive values that wait for their visit.
type run struct {
	Region
	path    *Path
	next    int
	indexed bool
}

// Walk visits all that lies in a region or can be reached from it, less the regions that earlier calls have walked.
func (w *Walker) Walk(r Region, path *Path) error {
	if w.seen == nil {
		w.seen = map[Region]struct{}{}
	}
	w.pending = w.pending[:0]
	w.enterRegion(r, path, r.N != 1)
	for len(w.pending) > 0 {
		top := &w.pending[len(w.pending)-1]
		s := Spot{top.Type, unsafe.Add(top.At, uintptr(top.next)*top.Type.Size()), top.path}
		if top.indexed {
			s.Path = top.path.element(top.next)
		}
		if top.next++; top.next == top.N {
			w.pending = w.pending[:len(w.pending)-1]
		}
		if err := w.visit(s); err != nil {
			return err
		}
	}
	return nil
}

func (w *Walker) visit(s Spot) error {
	if w.Passes != nil && w.Passes(s) {
		return nil
	}
	shape := w.shapeOf(s.Type)
	if shape.wanted {
		if enter, err := w.Visit(s); !enter || err != nil {
			return err
		}
	}
	if shape.opaque {
		return nil
	}
	switch s.Type.Kind() {
	case reflect.Struct:
		for _, f := range slices.Backward(shape.fields) {
			if w.Holds(f.Type) {
				w.push(Region{f.Type, unsafe.Add(s.At, f.Offset), 1}, s.Path.Field(s.Type, f), false)
			}
		}
	case reflect.Array:
		w.push(Region{s.Type.Elem(), s.At, s.Type.Len()}, s.Path, true)
	case reflect.Pointer:
		if !IsLeftOut(s.Type) && !w.shapeOf(s.Type.Elem()).guarded {
			w.enterRegion(RegionOf(s.Value()), s.Path.target(), false)
		}
	case reflect.Slice:
		r := RegionOf(s.Value())
		if w.Found == nil {
			r.N = s.Value().Len()
		}
		w.enterRegion(r, s.Path.backing(), true)
	case reflect.Map:
		w.enterRegion(RegionOf(s.Value()), s.Path, false)
	case reflect.Interface:
		if held := s.Value().Elem(); held.IsValid() && w.Holds(held.Type()) {
			w.push(RegionOf(Copy(held).Addr()), s.Path.held(), false)
		}
	}
	return nil
}

func (w *Walker) enterRegion(r Region, path *Path, indexed bool) {
	if r.IsEmpty() || w.Found == nil && !w.Holds(r.Type) {
		return
	}
	if _, seen := w.seen[r]; !seen {
		if w.seen[r] = struct{}{}; w.Found != nil {
			w.Found(r, path)
		}
	} else if w.Found != nil || !path.IsDirect() || !IsShoals(r.Type) && !w.shapeOf(r.Type).opaque {
		return // But each of the root's own pointers to a port leads to a visit, which can tell that two share it.
	}
	if !r.IsMap() {
		w.push(r, path, indexed)
	} else if w.Holds(r.Type.Elem()) || w.Holds(r.Type.Key()) {
		for _, e := range slices.Backward(Entries(r.Map())) {
			w.push(RegionOf(e.Value.Addr()), path.entry(e.Name), false)
			w.push(RegionOf(e.Key.Addr()), path.entry("key "+e.Name), false)
		}
	}
}

func (w *Walker) push(r Region, path *Path, indexed bool) {
	if r.N > 0 && w.Holds(r.Type) {
		w.pending = append(w.pending, run{Region: r, path: path, indexed: indexed})
	}
}

// Holds reports whether a value of that type is wanted, or may reach one that is. An interface may reach anything.
func (w *Walker) Holds(t reflect.Type) bool { return w.shapeOf(t).holds }

func (w *Walker) shapeOf(t reflect.Type) *shape {
	if s := w.shapes[t]; s != nil {
		return s
	}
	if w.shapes == nil {
		w.shapes = map[reflect.Type]*shape{}
	}
	s := &shape{wanted: w.Wanted(t), opaque: w.Opaque(t)}
	s.guarded = !s.opaque && HasLock(t)
	if t.Kind() == reflect.Struct {
		s.fields = Fields(t)
	}
	for inner := range Types(t, w.Opaque) {
		if s.holds = w.Wanted(inner) || inner.Kind() == reflect.Interface && !w.Opaque(inner); s.holds {
			break
		}
	}
	w.shapes[t] = s
	return s
}
