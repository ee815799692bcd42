package reach

import (
	"reflect"
	"strconv"
	"strings"
)

// Path is the way from a root to a value.
type Path struct {
	parent *Path
	shown  *Path // Past maxShown moves, the start that stands for the whole.
	depth  int
	hash   uint64

	move     move
	name     string
	index    int
	shoals   bool // It ends in a private field of one of the library's types.
	copied   bool
	embedded bool   // It ends in an embedded field.
	outside  bool   // It has crossed a pointer that is not embedded, a map or an interface.
	hops     int    // Pointers, maps and interfaces on the way.
	home     string // The package of the first struct on the way.
	foreign  bool   // It has come to a field that another package declares.
}

type move uint8

const (
	toRoot move = iota
	toField
	toElement
	toEntry
	toTarget
	toHeld
)

// maxShown keeps the names along a linked list from taking quadratic time.
const maxShown = 32

// Root returns a path that starts with that name.
func Root(name string) *Path {
	return (&Path{hash: 0xcbf29ce484222325, depth: -1}).then(toRoot, name, 0)
}

func (p *Path) then(m move, name string, index int) *Path {
	next := *p
	next.parent, next.move, next.name, next.index, next.shoals, next.embedded = p, m, name, index, false, false
	if next.depth++; next.depth == maxShown {
		next.shown = p
	}
	mix := func(v uint64) { next.hash = (next.hash ^ v) * 0x100000001b3; next.hash ^= next.hash >> 32 }
	mix(uint64(m) + 256)
	mix(uint64(index))
	for i := range len(name) {
		mix(uint64(name[i]))
	}
	return &next
}

// Field returns the path to a field of the struct that p leads to.
func (p *Path) Field(owner reflect.Type, f Field) *Path {
	next := p.then(toField, f.Name, 0)
	next.embedded = f.Embedded
	if next.shoals = f.Private && IsShoals(owner); next.home == "" {
		next.home = owner.PkgPath()
	}
	next.foreign = p.foreign || f.Private && owner.PkgPath() != "" && owner.PkgPath() != next.home
	return next
}

func (p *Path) element(i int) *Path { return p.then(toElement, "", i) }

// backing leads from a slice to its elements, which are no copies even if the slice is one.
func (p *Path) backing() *Path {
	if !p.copied {
		return p
	}
	next := *p
	next.copied = false
	return &next
}

func (p *Path) target() *Path          { return p.hop(toTarget, "", false) }
func (p *Path) held() *Path            { return p.hop(toHeld, "", true) }
func (p *Path) entry(key string) *Path { return p.hop(toEntry, key, true) }

func (p *Path) hop(m move, name string, copied bool) *Path {
	next := p.then(m, name, 0)
	next.hops, next.copied = p.hops+1, copied
	next.outside = p.outside || !p.embedded
	return next
}

// Hash identifies the path, alike in every process. Checkpoints hold it.
func (p *Path) Hash() uint64 { return p.hash }

// Hops returns the number of pointers, maps and interfaces on the way.
func (p *Path) Hops() int { return p.hops }

// InCopy reports whether the value lies in a map or an interface, so that the walk had only a copy of it.
func (p *Path) InCopy() bool { return p.copied }

// IsInside reports whether the root holds the value, or embeds a pointer to what does.
func (p *Path) IsInside() bool { return !p.outside }

// Public returns the path less the private fields of the library at its end: the way to a port as the modeller knows it.
func (p *Path) Public() *Path {
	for p.shoals {
		p = p.parent
	}
	return p
}

// Own returns the path up to the first private field of another package: the last that the modeller can change.
func (p *Path) Own() *Path {
	for p.foreign {
		p = p.parent
	}
	return p
}

// IsDirect reports whether the root holds the value in its own fields, arrays and slices, or a pointer to it there.
func (p *Path) IsDirect() bool {
	for p.move == toTarget || p.move == toHeld {
		p = p.parent
	}
	return p.hops == 0
}

// String returns the path in Go's syntax, such as Env.Flocks[2].In.
func (p *Path) String() string { return strings.TrimPrefix(p.text(true), ".") }

// Pattern is [Path.String] without indexes and keys.
func (p *Path) Pattern() string { return strings.TrimPrefix(p.text(false), ".") }

func (p *Path) text(indexes bool) string {
	switch {
	case p.shown != nil:
		return p.shown.text(indexes) + "..."
	case p.move == toRoot:
		return p.name
	}
	before := p.parent.text(indexes)
	switch {
	case p.move == toField:
		return before + "." + p.name
	case p.move == toTarget, p.move == toHeld:
		return before
	case !indexes:
		return before + "[]"
	case p.move == toElement:
		return before + "[" + strconv.Itoa(p.index) + "]"
	default:
		return before + "[" + p.name + "]"
	}
}
