package programs

import (
	"fmt"
	"slices"
	"strings"
)

type kind uint8

const (
	boolean kind = iota
	signed
	unsigned
	float
	structure
	array
	slice
)

// typ is a Go type. Two are the same if their names are.
type typ struct {
	name  string
	kind  kind
	bits  int    // Of a number; 0 for a type parameter.
	parts []part // A struct's fields, or the one element of an array or slice.
	size  int    // Of an array.
}

type part struct {
	name string
	typ  *typ
}

func basic(name string, k kind, bits int) *typ { return &typ{name: name, kind: k, bits: bits} }

var (
	boolType    = basic("bool", boolean, 1)
	intType     = basic("int", signed, 64)
	int32Type   = basic("int32", signed, 32)
	int64Type   = basic("int64", signed, 64)
	uint8Type   = basic("uint8", unsigned, 8)
	uint32Type  = basic("uint32", unsigned, 32)
	uint64Type  = basic("uint64", unsigned, 64)
	float32Type = basic("float32", float, 32)
	float64Type = basic("float64", float, 64)

	numberTypes = []*typ{
		basic("int8", signed, 8), basic("int16", signed, 16), int32Type, int64Type, intType, basic("Count", signed, 32),
		uint8Type, basic("uint16", unsigned, 16), uint32Type, uint32Type, uint64Type, basic("uint", unsigned, 64),
		basic("uintptr", unsigned, 64), basic("Kind", unsigned, 8),
		float32Type, float64Type, float64Type, basic("Metres", float, 32), basic("Mass", float, 64),
	}
	vecType = &typ{name: "Vec", kind: structure, parts: []part{{"X", float32Type}, {"Y", float32Type}}}
)

func pairOf(t *typ) *typ {
	return &typ{name: "Pair[" + t.name + "]", kind: structure, parts: []part{{"A", t}, {"B", t}}}
}

func arrayOf(t *typ, n int) *typ {
	return &typ{name: fmt.Sprint("[", n, "]", t.name), kind: array, parts: []part{{typ: t}}, size: n}
}

func sliceOf(t *typ) *typ { return &typ{name: "[]" + t.name, kind: slice, parts: []part{{typ: t}}} }

func (t *typ) isInteger() bool { return t.kind == signed || t.kind == unsigned }
func (t *typ) isNumber() bool  { return t.isInteger() || t.kind == float }
func (t *typ) isScalar() bool  { return t.kind < structure }
func (t *typ) isValue() bool   { return t.kind != slice }
func (t *typ) is(u *typ) bool  { return t.name == u.name }

// holds reports whether t or any part of it is wanted.
func (t *typ) holds(wanted func(*typ) bool) bool {
	return wanted(t) || slices.ContainsFunc(t.parts, func(p part) bool { return p.typ.holds(wanted) })
}

func (p *program) number() *typ {
	switch {
	case p.generic != nil && p.oneIn(2):
		return p.generic
	case p.oneIn(12):
		return choose(p, numberTypes...)
	}
	return choose(p, p.numbers...)
}

// integer returns an integer type that is no type parameter.
func (p *program) integer() *typ {
	for {
		if t := p.number(); t.isInteger() && t.bits > 0 {
			return t
		}
	}
}

func (p *program) scalar() *typ {
	if p.oneIn(7) {
		return choose(p, boolType, boolType, boolType, basic("Flag", boolean, 1))
	}
	return p.number()
}

func (p *program) anyType() *typ {
	if p.oneIn(4) {
		return choose(p, p.composites...)
	}
	return p.scalar()
}

// newStruct declares a struct with the given fields and n more.
func (p *program) newStruct(prefix string, n int, parts ...part) *typ {
	t := &typ{name: p.global(prefix), kind: structure, parts: parts}
	var fields []string
	for range n {
		t.parts = append(t.parts, part{p.name("F"), p.anyType()})
	}
	for _, field := range t.parts {
		fields = append(fields, field.name+" "+field.typ.name)
	}
	fmt.Fprintf(&p.decls, "type %s struct {\n%s\n}\n\n", t.name, strings.Join(fields, "\n"))
	return t
}

// variable is anything that an expression may start from.
type variable struct {
	text              string
	typ               *typ
	writable, uniform bool
}

// place picks a part of a variable, newer ones more often. It returns nil if there is none that is wanted.
func (p *program) place(wanted func(*typ) bool, writable bool, depth int) (string, *typ) {
	options := slices.DeleteFunc(slices.Clone(p.vars), func(v variable) bool {
		return writable && !v.writable || p.uniform && !v.uniform || !v.typ.holds(wanted)
	})
	if len(options) == 0 {
		return "", nil
	}
	v := options[max(p.IntN(len(options)), p.IntN(len(options))*p.IntN(2))]
	if !p.uniform && options[0].typ.kind == structure && p.oneIn(3) {
		v = options[0]
	}
	return p.descend(v.text, v.typ, wanted, depth)
}

func (p *program) descend(text string, t *typ, wanted func(*typ) bool, depth int) (string, *typ) {
	for {
		inside := slices.DeleteFunc(slices.Clone(t.parts), func(p part) bool { return !p.typ.holds(wanted) })
		if wanted(t) && (len(inside) == 0 || p.oneIn(4)) {
			return text, t
		}
		next := choose(p, inside...)
		if t.kind == structure {
			text += "." + next.name
		} else {
			text += "[" + p.index(text, t, depth) + "]"
		}
		t = next.typ
	}
}

// shortestTable is the length that most worlds give a table at least.
const shortestTable = 16

func (p *program) index(whole string, t *typ, depth int) string {
	n, length := t.size, fmt.Sprint(t.size)
	if t.kind == slice {
		n, length = shortestTable, "len("+whole+")"
	}
	if depth <= 0 || p.oneIn(3) {
		return fmt.Sprint(p.IntN(n))
	}
	i := p.maybeUniform(func() string { return p.expr(p.integer(), depth-1) })
	switch {
	case p.faulty && p.oneIn(4):
		return i
	case p.oneIn(2):
		return fmt.Sprintf("%s&%d", i, max(p.IntN(n), p.IntN(n)))
	}
	return fmt.Sprintf("uint32(%s)%%uint32(%s)", i, length)
}
