package snapshot

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/reach"
	"github.com/shoal/shoal/step"
)

// decoder turns sections into objects. It changes the model only once all of them have been read.
type decoder struct {
	types     *catalogue
	sections  map[string]*section
	byLeaf    map[*leaf]*section // Nil for a leaf that the checkpoint lacks.
	typeNames []string
	typesByID []reflect.Type
	arrivals  []*arrival

	boxes  []box
	maps   []entries
	states []savedState
	err    error
}

type savedState struct {
	state step.State
	name  string
	data  []byte
}

func (g *Graph) decode(parts []Named, sections map[string]*section) error {
	if err := g.Start(parts); err != nil {
		return err
	}
	ours, err := g.survey(parts)
	if err != nil {
		return err
	}
	d := &decoder{types: &g.types, sections: sections, byLeaf: map[*leaf]*section{}}
	if err := d.listArrivals(); err != nil {
		return err
	}
	if err := d.findHomes(ours, slices.Concat(g.roots, parts)); err != nil {
		return err
	}
	if err := d.allocate(); err != nil {
		return err
	}
	if err := d.read(); err != nil {
		return err
	}
	if err := d.apply(); err != nil {
		return err
	}
	g.adoptOrigins(d.arrivals)
	return nil
}

// adoptOrigins takes over the saved run's origins, of which this build may have made some in another size.
func (g *Graph) adoptOrigins(arrivals []*arrival) {
	type identity struct {
		key uint64
		typ reflect.Type
	}
	places := make(map[identity]int, len(g.origins))
	for i, from := range g.origins {
		places[identity{from.key, from.Type}] = i
	}
	for _, a := range arrivals {
		if a.key == 0 || a.Type == nil || a.home != nil && a.home.key == a.key {
			continue
		}
		from := originOf(a.key, &object{Region: a.final(), shape: a.shape})
		if i, ok := places[identity{a.key, a.Type}]; ok {
			g.origins[i] = from
		} else {
			g.origins = append(g.origins, from)
		}
	}
}

func (d *decoder) fail(err error) { d.err = cmp.Or(d.err, err) }

func (d *decoder) read() error {
	for _, a := range d.arrivals {
		switch {
		case d.err != nil:
		case a.IsMap():
			d.getEntries(a)
		case a.Type != nil && !a.isPart:
			for _, l := range a.shape.leaves {
				d.getLeaf(a, l)
			}
		}
	}
	d.fail(d.index(mapsIndex).finish())
	for _, s := range d.byLeaf {
		if s != nil {
			d.fail(s.finish())
		}
	}
	return d.err
}

// sectionOf returns a leaf's section, or nil. That of a number then holds memory as this platform has it.
func (d *decoder) sectionOf(of *shape, l *leaf) *section {
	s, known := d.byLeaf[l]
	if known {
		return s
	}
	switch s = d.sections[of.name+l.name]; {
	case s == nil:
	case s.form != l.form:
		d.fail(fmt.Errorf("its %s is of kind %.50s, and the model's is of kind %s", s.name, s.form, l.form))
		s = nil
	case l.isNumber():
		values, err := codec.ReadValues(bytes.NewReader(s.data), l.typ, math.MaxInt)
		if s.bad = err != nil; !s.bad {
			s.data = l.bytes(values.UnsafePointer(), 0, values.Len())
		}
	}
	d.byLeaf[l] = s
	return s
}

func (d *decoder) getLeaf(a *arrival, l *leaf) {
	switch s := d.sectionOf(a.shape, l); {
	case s == nil:
	case l.isNumber():
		l.runs(a.Region, func(offset uintptr, cells int) {
			into := l.bytes(a.At, offset, cells)
			copy(into, s.take(len(into)))
		})
	default:
		l.cells(a.Region, func(offset uintptr) { d.getCell(s, a, l, offset) })
	}
}

func (d *decoder) getCell(s *section, a *arrival, l *leaf, offset uintptr) {
	cell, final := l.at(a.At, offset), l.at(a.final().At, offset)
	switch l.form {
	case formString:
		cell.SetString(s.getText())
	case formTime:
		*(*time.Time)(cell.Addr().UnsafePointer()) = s.getTime(*(*time.Time)(final.Addr().UnsafePointer()))
	case formState:
		isHere := s.get() == 1
		if state, _ := reflect.TypeAssert[step.State](final.Addr()); isHere {
			d.states = append(d.states, savedState{state, s.name, s.take(s.getInt())})
		}
		if a.home == nil && (!isHere || !loadsIntoZero(l.typ)) {
			d.fail(fmt.Errorf("the model has no place for its %s", s.name))
		}
	case formInterface:
		d.getInterface(s, cell, final)
	case formMap:
		if to := d.getObject(s, s.getInt()); to != nil {
			if s.bad = s.bad || !to.IsMap() || !to.Type.ConvertibleTo(l.typ); !s.bad {
				cell.Set(to.final().Map().Convert(l.typ))
			}
		}
	case formSlice:
		if length := s.getInt() - 1; length >= 0 {
			capacity := s.getInt()
			s.bad = s.bad || length > capacity
			if at := d.getReference(s, l.typ.Elem(), capacity); at != nil {
				cell.Set(reflect.SliceAt(l.typ.Elem(), at, capacity).Slice(0, length))
			}
		}
	default:
		*(*unsafe.Pointer)(cell.Addr().UnsafePointer()) = d.getReference(s, l.typ.Elem(), 1)
	}
}

// getObject returns the object that a reference starts with, or nil.
func (d *decoder) getObject(s *section, start int) *arrival {
	if start == toNothing {
		return nil
	}
	if s.bad = s.bad || start < toObject || start-toObject >= len(d.arrivals); s.bad {
		return nil
	}
	to := d.arrivals[start-toObject]
	if to.Type == nil {
		d.fail(errNoType(s, to.typeName))
		return nil
	}
	return to
}

func errNoType(s *section, name string) error {
	return fmt.Errorf("its %s holds a %.200s, and the program has no such type that can be saved, or several", s.name, name)
}

// nowhere is the address of all that takes no memory.
var nowhere [1]uint64

// getReference returns the address of n values, or nil.
func (d *decoder) getReference(s *section, t reflect.Type, n int) unsafe.Pointer {
	start := s.getInt()
	if s.bad = s.bad || t.Size() > 0 && n > math.MaxInt/int(t.Size()); s.bad {
		return nil
	}
	if start == toEmpty && (n == 0 || t.Size() == 0) {
		return unsafe.Pointer(&nowhere)
	}
	to := d.getObject(s, start)
	if to == nil {
		return nil
	}
	var route []hop
	for i := range min(s.getInt(), len(s.data)) {
		var h hop
		if i > 0 {
			h.field = s.getText()
		}
		h.index = s.getInt()
		route = append(route, h)
	}
	at, ok := follow(route, to.final(), flattened(reach.Region{Type: t, N: n}))
	if s.bad = s.bad || !ok; s.bad {
		return nil
	}
	return at
}

func (d *decoder) getInterface(s *section, cell, final reflect.Value) {
	id := s.getInt() - 1
	if s.bad = s.bad || id >= len(d.typesByID); s.bad || id < 0 {
		return
	}
	t := d.typesByID[id]
	if t == nil || !t.Implements(cell.Type()) {
		d.fail(errNoType(s, d.typeNames[id]))
		return
	}
	at := d.getReference(s, t, 1)
	if s.bad = s.bad || at == nil; !s.bad {
		d.boxes = append(d.boxes, box{cell, final, reflect.NewAt(t, at).Elem()})
	}
}

func (d *decoder) getEntries(a *arrival) {
	s := d.index(mapsIndex)
	n := s.getInt()
	if a.Type == nil || a.isPart {
		for range 2 { // The keys and the values have a route of one hop, unless they are empty.
			if s.get() != toEmpty {
				s.take(2)
			}
		}
		return
	}
	keys, values := d.getReference(s, a.Type.Key(), n), d.getReference(s, a.Type.Elem(), n)
	if s.bad = s.bad || keys == nil || values == nil || n > 1 && a.Type.Key().Size() == 0; !s.bad {
		d.maps = append(d.maps, entries{a.final().Map(), reflect.SliceAt(a.Type.Key(), keys, n), reflect.SliceAt(a.Type.Elem(), values, n)})
	}
}
