package front

import (
	"go/ast"
	"go/types"
	"reflect"

	"github.com/shoal/shoal/gen/internal/ir"
)

// sliceKind marks a word that is a slice's length.
const sliceKind = reflect.Slice

// sequence is an array or a slice.
type sequence interface {
	static
	length(m *machine) *ir.Value
	// at returns the element at an index that is in range in every active lane.
	at(m *machine, index *ir.Value) place
}

// sequenceOf sees an array, a pointer to one, or a slice as a sequence.
func (m *machine) sequenceOf(p place) sequence {
	switch p.typ().Underlying().(type) {
	case *types.Array:
		return &array{p}
	case *types.Pointer:
		return m.sequenceOf(m.deref(p.load(m)))
	case *types.Slice:
		switch s := m.static(p.load(m)).(type) {
		case sequence:
			return s
		case *column:
			m.refuse("%s is used whole inside its own loop: pass what you need as a parameter, or mark it //shoal:table %[1]s", s.name)
		}
	}
	m.refuse("%s", unsupported(p.typ()))
	return nil
}

// array is an array, or a slice of all of one.
type array struct{ place }

func (*array) isStatic() {}

func (a *array) length(m *machine) *ir.Value { return m.Int(int32(partCount(a.typ()))) }

func (a *array) at(m *machine, index *ir.Value) place {
	n := partCount(a.typ())
	if index.Op == ir.Const && index.Imm < uint64(n) {
		return a.part(m, int(index.Imm))
	}
	elem := m.partType(a.typ(), 0)
	if s, ok := a.place.(shared); ok && m.agent != nil {
		return (&table{path: s.path, elem: elem, offset: m.Int(0), size: a.length(m)}).at(m, index)
	}
	if n == 0 {
		return m.declare(m.zero(elem))
	}
	m.shape(a.typ())
	c := choice{index: index}
	for i := range n {
		c.options = append(c.options, a.part(m, i))
	}
	return c
}

// table is a shared slice or array, or a stretch of one.
type table struct {
	path         string
	elem         types.Type
	offset, size *ir.Value
	whole        bool
}

func (*table) isStatic() {}

func (t *table) length(*machine) *ir.Value { return t.size }

// trusts tells whether index is in range by construction. The executor checks the length of what candidates index.
func (t *table) trusts(m *machine, index *ir.Value) bool {
	over := m.spans[index.Region]
	return t.whole && (index.Op == ir.Hit || index.Op == ir.Counter && over != nil && over.whole && over.path == t.path)
}

func (t *table) at(m *machine, index *ir.Value) place {
	e := element{t: t.elem, mem: ir.Mem{Path: t.path, Bare: !isComposite(t.elem)}, op: ir.Lookup}
	switch absolute := m.Do(ir.Add, index, t.offset); {
	case t.trusts(m, index):
		e.op, e.args = ir.Fetch, []*ir.Value{index}
	case absolute.Uniform:
		e.args = []*ir.Value{absolute}
	case m.InInnerLoop() && !m.InLoop(absolute) && m.agent != nil:
		e.args = []*ir.Value{absolute, m.Bool(true)} // For every lane, so that it can leave the loop.
	default:
		e.args = []*ir.Value{absolute, m.active()}
	}
	return e
}

// element is a part of an element of a table.
type element struct {
	t    types.Type
	mem  ir.Mem
	op   ir.Op
	args []*ir.Value
}

func (p element) typ() types.Type { return p.t }

func (p element) part(m *machine, i int) place {
	p.t, p.mem.Leaf = m.partType(p.t, i), partName(p.mem.Leaf, p.t, i)
	return p
}

func (p element) load(m *machine) value {
	switch p.t.Underlying().(type) {
	case *types.Slice, *types.Pointer:
		return staticValue(p.t, opaque("a slice or pointer inside a table: flatten the table, and compute the index"))
	}
	return m.loadMemory(p, func() value { return m.loadNumber(p.t, p.mem, p.op, p.args...) })
}

func (p element) store(m *machine, _ value) {
	m.refuse("a write to a table or a message, which all agents share: write to the agent or a local copy, or send a message")
}

// index checks an index, and returns the element.
func (m *machine) index(p place, index value) place {
	if _, ok := p.typ().Underlying().(*types.Slice); ok {
		if c, ok := m.static(p.load(m)).(*column); ok {
			return m.columnAt(c, index)
		}
	}
	s := m.sequenceOf(p)
	i, beyond := m.narrowIndex(index)
	if t, ok := s.(*table); !ok || !t.trusts(m, i) || !beyond.Is(0) {
		m.fault(m.Do(ir.Or, beyond, m.Do(ir.Not, m.Do(ir.Below, i, s.length(m)))), "index out of range", m.saturate(index), s.length(m))
	}
	element := s.at(m, i)
	if c, ok := element.(choice); ok {
		m.noteIndex(index, len(c.options))
	}
	return element
}

// slice evaluates x[lo:hi].
func (m *machine) slice(e *ast.SliceExpr) value {
	s := m.sequenceOf(m.place(e.X))
	if e.Slice3 {
		m.refuse("a slice with a capacity: leave the third index out")
	}
	if e.Low == nil && e.High == nil {
		return staticValue(m.typeOf(e), s)
	}
	t, ok := s.(*table)
	if !ok {
		m.refuse("a slice of part of an array: loop over the indexes")
	}
	lo, hi := m.Int(0), t.size
	if e.Low != nil {
		lo = m.saturate(m.eval(e.Low))
	}
	if e.High != nil {
		hi = m.saturate(m.eval(e.High))
	}
	bad := m.Do(ir.Or, m.Do(ir.Below, t.size, hi), m.Do(ir.Below, hi, lo))
	m.fault(bad, "slice bounds out of range")
	size := m.Do(ir.Select, bad, m.Int(0), m.Do(ir.Sub, hi, lo))
	return staticValue(m.typeOf(e), &table{path: t.path, elem: t.elem, offset: m.Do(ir.Add, t.offset, lo), size: size})
}
