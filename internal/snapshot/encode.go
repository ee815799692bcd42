package snapshot

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// A reference starts with one of these. The last has the object's index added, and a route follows it.
const (
	toNothing = iota
	toEmpty
	toObject
)

// encoder turns objects into sections.
type encoder struct {
	*survey
	types  *catalogue
	queue  []*object                  // The objects to save. Copies of what maps and interfaces hold join as they are met.
	named  map[*object]bool           // Those that hold a root or a part.
	parts  map[unsafe.Pointer]uintptr // The sizes of the checkpoint's other parts.
	byPath bool                       // Sections are named by their place in the model, not by type.

	sections []*section
	numbers  map[*section]reflect.Type // Those that still hold memory as it is.
	byName   map[string]*section
	byLeaf   map[*leaf]*section
	typeIDs  map[*shape]int
	route    []hop
	err      error
}

func (g *Graph) encode(parts []Named, byPath bool) ([]*section, error) {
	if err := g.Start(parts); err != nil {
		return nil, err
	}
	found, err := g.survey(parts)
	if err != nil {
		return nil, err
	}
	e := &encoder{
		survey: found, types: &g.types, named: map[*object]bool{}, parts: map[unsafe.Pointer]uintptr{}, byPath: byPath,
		numbers: map[*section]reflect.Type{}, byName: map[string]*section{}, byLeaf: map[*leaf]*section{}, typeIDs: map[*shape]int{},
	}
	for _, o := range found.objects {
		if o.path != nil || o.key != 0 && !byPath {
			e.enqueue(o)
		}
	}
	for _, part := range parts {
		e.parts[part.At] = max(e.parts[part.At], part.Size())
	}
	e.putNames(slices.Concat(g.roots, parts))
	for i := 0; i < len(e.queue) && e.err == nil; i++ {
		e.putObject(e.queue[i])
	}
	if byPath {
		return slices.DeleteFunc(e.sections, func(s *section) bool { return s.form == formIndex }), e.err
	}
	for s, t := range e.numbers {
		saved := bytes.NewBuffer(make([]byte, 0, len(s.data)+8))
		_ = codec.WriteValues(saved, reflect.SliceAt(t, unsafe.Pointer(&s.data[0]), len(s.data)/int(t.Size()))) // A buffer takes any number.
		s.data = saved.Bytes()
	}
	return e.sections, e.err
}

func (e *encoder) enqueue(o *object) {
	o.index, e.queue = len(e.queue), append(e.queue, o)
}

func (e *encoder) section(name string, f form) *section {
	s := e.byName[name]
	if s == nil {
		s = &section{name: name, form: f}
		e.byName[name], e.sections = s, append(e.sections, s)
	}
	return s
}

func (e *encoder) sectionOf(o *object, l *leaf) *section {
	if e.byPath {
		return e.section(o.path.Pattern()+l.name, l.form)
	}
	s := e.byLeaf[l]
	if s == nil {
		s = e.section(o.shape.name+l.name, l.form)
		if e.byLeaf[l] = s; l.isNumber() {
			e.numbers[s] = l.typ
		}
	}
	return s
}

func (e *encoder) typeID(s *shape) int {
	id, known := e.typeIDs[s]
	if !known {
		id = len(e.typeIDs)
		e.typeIDs[s] = id
		e.section(typesIndex, formIndex).putText(s.name)
	}
	return id
}

func (e *encoder) putNames(names []Named) {
	for _, n := range names {
		if o := e.containing(n.At); !n.IsEmpty() && o != nil && o.path != nil {
			s := e.section(namesIndex, formIndex)
			s.putText(n.Name)
			s.putInt(o.index)
			e.named[o] = true
		}
	}
}

func (e *encoder) putObject(o *object) {
	id, s := e.typeID(o.shape), e.section(objectsIndex, formIndex)
	s.putInt(id)
	s.putInt(o.N + 1)
	s.put(o.key)
	if o.isPart {
		s.put(1)
		return
	}
	if s.put(0); o.IsMap() {
		e.putEntries(o)
		return
	}
	for _, l := range o.shape.leaves {
		s := e.sectionOf(o, l)
		if l.isNumber() {
			l.runs(o.Region, func(offset uintptr, cells int) { s.data = append(s.data, l.bytes(o.At, offset, cells)...) })
		} else {
			l.cells(o.Region, func(offset uintptr) { e.putCell(s, o, l, l.at(o.At, offset)) })
		}
	}
}

func (e *encoder) putEntries(o *object) {
	entries := reach.Entries(o.Map())
	keys := reflect.MakeSlice(reflect.SliceOf(o.Type.Key()), len(entries), len(entries))
	values := reflect.MakeSlice(reflect.SliceOf(o.Type.Elem()), len(entries), len(entries))
	for i, entry := range entries {
		keys.Index(i).Set(entry.Key)
		values.Index(i).Set(entry.Value)
	}
	s := e.section(mapsIndex, formIndex)
	s.putInt(len(entries))
	e.putCopy(s, reach.RegionOf(keys), o.path)
	e.putCopy(s, reach.RegionOf(values), o.path)
}

// putCopy makes an object of values that had no address, and refers to it.
func (e *encoder) putCopy(s *section, r reach.Region, path *reach.Path) {
	if r.IsEmpty() {
		s.put(toEmpty)
		return
	}
	r = flattened(r)
	o := &object{Region: r, shape: e.types.shapeOf(r.Type), path: path, isCopy: true}
	e.enqueue(o)
	e.putRoute(s, o, r)
}

func (e *encoder) putCell(s *section, o *object, l *leaf, cell reflect.Value) {
	switch {
	case l.form == formString:
		s.putText(cell.String())
	case l.form == formTime:
		s.putTime(*(*time.Time)(cell.Addr().UnsafePointer()))
	case l.form == formState:
		e.putState(s, o, l, cell)
	case cell.IsNil():
		s.put(toNothing)
	case l.form == formInterface:
		held := reach.Copy(cell.Elem())
		s.putInt(1 + e.typeID(e.types.shapeOf(held.Type())))
		e.putCopy(s, reach.RegionOf(held.Addr()), o.path)
	case l.form == formMap:
		s.putInt(toObject + e.maps[cell.UnsafePointer()].index)
	case l.form == formSlice:
		s.putInt(1 + cell.Len())
		s.putInt(cell.Cap())
		fallthrough
	default:
		if r := reach.RegionOf(cell); r.IsEmpty() {
			s.put(toEmpty)
		} else {
			e.putRoute(s, e.containing(r.At), flattened(r))
		}
	}
}

func (e *encoder) putRoute(s *section, o *object, to reach.Region) {
	e.route, _ = routeTo(e.route[:0], o.Region, to) // The survey has found that there is one.
	s.putInt(toObject + o.index)
	s.putInt(len(e.route))
	for i, h := range e.route {
		if i > 0 {
			s.putText(h.field)
		}
		s.putInt(h.index)
	}
}

// loadsIntoZero reports whether a state needs no constructor before it is loaded. The library's lists and spaces save
// how they were set up. A population does not, and of a modeller's type it is not known.
func loadsIntoZero(t reflect.Type) bool { return reach.IsShoals(t) && !reach.Is[store.Holder](t) }

// putState has a value save itself, unless it is a part of the checkpoint already.
func (e *encoder) putState(s *section, o *object, l *leaf, cell reflect.Value) {
	if e.parts[cell.Addr().UnsafePointer()] >= l.typ.Size() {
		s.put(0)
		return
	}
	var saved bytes.Buffer
	state, _ := reflect.TypeAssert[step.State](cell.Addr())
	if o.isCopy || o.key == 0 && !e.named[o] && !loadsIntoZero(l.typ) {
		e.err = fmt.Errorf("%w: %s%s is a %s that a newly built model would not have to load into. Make it when the model is built, "+
			"and keep it in a field or behind a pointer", ErrUnsavable, o.path, l.name, l.typ)
	} else if err := state.SaveState(&saved); err != nil {
		e.err = fmt.Errorf("%s%s: %w", o.path, l.name, err)
	}
	s.put(1)
	s.putText(saved.String())
}
