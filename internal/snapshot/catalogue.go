package snapshot

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/shoal/shoal/internal/reach"
)

// catalogue knows the types that a graph can hold, and the names that checkpoints give them.
type catalogue struct {
	shapes map[reflect.Type]*shape
	named  map[string]reflect.Type
	failed map[reflect.Type]*obstacle // Nil for a type that can be saved.
}

// shapeOf returns a type's shape. Types that print alike are numbered in the order met.
func (c *catalogue) shapeOf(t reflect.Type) *shape {
	if s := c.shapes[t]; s != nil {
		return s
	}
	if c.shapes == nil {
		c.shapes, c.named = map[reflect.Type]*shape{}, map[string]reflect.Type{}
	}
	s := &shape{name: t.String(), numbers: true}
	for n := 2; c.named[s.name] != nil; n++ {
		s.name = t.String() + "#" + strconv.Itoa(n)
	}
	s.add("", t, []uintptr{0})
	c.shapes[t], c.named[s.name] = s, t
	return s
}

// lookUp returns the type of that name, or nil. One that the model has not held yet, as when a step puts a new policy in
// an interface, is sought among all the types of the program.
func (c *catalogue) lookUp(name string) reflect.Type {
	if t := c.named[name]; t != nil {
		return t
	}
	if t := linkedType(name); t != nil && c.admit(t) == nil {
		return t
	}
	return nil
}

// obstacle is what keeps a type from being saved.
type obstacle struct {
	what string
	// If it lies in a field, the rest say where.
	owner reflect.Type
	field reach.Field
	inner *obstacle
}

func (o *obstacle) errorAt(path *reach.Path) error {
	for ; o.inner != nil; o = o.inner {
		path = path.Field(o.owner, o.field)
	}
	return fmt.Errorf("%w: %s holds a %s. If the run never changes it, or does not depend on it, give its field the tag `%s`",
		ErrUnsavable, path.Own(), o.what, reach.Tag)
}

// admit enters a type and all that its declaration leads to. It judges by type and not by value, so that a field which
// is still nil is refused before the run and not in the middle of it.
func (c *catalogue) admit(t reflect.Type) *obstacle {
	if o, known := c.failed[t]; known {
		return o
	}
	if c.failed == nil {
		c.failed = map[reflect.Type]*obstacle{}
	}
	c.failed[t] = nil // For a type that leads back to itself.
	c.failed[t] = c.inspect(t)
	return c.failed[t]
}

func (c *catalogue) inspect(t reflect.Type) *obstacle {
	c.shapeOf(t)
	switch kind := t.Kind(); {
	case isOpaque(t):
	case kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer:
		return &obstacle{what: t.String()}
	case reach.HasLock(t):
		return &obstacle{what: t.String() + ", which has a lock (tag the lock to save the rest of it)"}
	case kind == reflect.Struct:
		for _, f := range reach.Fields(t) {
			if o := c.admit(f.Type); o != nil {
				return &obstacle{owner: t, field: f, inner: o}
			}
		}
	case kind == reflect.Map:
		if o := c.admit(t.Key()); o != nil {
			return o
		}
		return c.admit(t.Elem())
	case kind == reflect.Array, kind == reflect.Slice, kind == reflect.Pointer:
		return c.admit(t.Elem())
	}
	return nil
}
