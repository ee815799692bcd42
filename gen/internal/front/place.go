package front

import (
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

// place is where a value is: a variable, a parameter, an element of a table.
type place interface {
	typ() types.Type
	// part returns a struct's field or an array's element.
	part(m *machine, i int) place
	load(m *machine) value
	store(m *machine, v value)
}

func (m *machine) field(p place, name string) place { return p.part(m, fieldIndex(p.typ(), name)) }

// slot returns the field below p that declares a slot, and the struct that holds it.
func (m *machine) slot(p place, name string) (holder, field place) {
	routes := source.FindSlot(p.typ(), name)
	if len(routes) != 1 {
		m.refuse("%s must have one field tagged `slot:%q`", p.typ(), name)
	}
	for _, f := range routes[0] {
		holder, p = p, m.field(p, f.Name())
	}
	return holder, p
}

// local is a variable, or a row's value in a column.
type local struct {
	t     types.Type
	cells []cell
}

// declare makes a variable.
func (m *machine) declare(v value) local {
	p := local{v.typ, make([]cell, len(v.leaves))}
	m.isInt = append(m.isInt[:m.cells], m.intLeaves(v.typ)...)
	for i := range p.cells {
		p.cells[i] = cell{id: m.cells}
		m.cells++
	}
	p.store(m, v)
	return p
}

func (p local) typ() types.Type { return p.t }

func (p local) part(m *machine, i int) place {
	lo, hi := m.partRange(p.t, i)
	return local{m.partType(p.t, i), p.cells[lo:hi]}
}

func (p local) load(m *machine) value {
	v := value{p.t, make([]leaf, len(p.cells))}
	for i, c := range p.cells {
		if c.row {
			m.touch(c)
		}
		v.leaves[i] = m.get(m.now, c)
	}
	return v
}

func (p local) store(m *machine, v value) {
	v = m.assignable(v, p.t)
	for i, c := range p.cells {
		if c.row {
			m.touch(c)
		}
		m.now.set(c, v.leaves[i])
	}
}

// fixed is a value that has no variable.
type fixed struct{ value }

func (p fixed) typ() types.Type { return p.value.typ }

func (p fixed) part(m *machine, i int) place {
	lo, hi := m.partRange(p.typ(), i)
	return fixed{value{m.partType(p.typ(), i), p.leaves[lo:hi]}}
}

func (p fixed) load(*machine) value { return p.value }

func (p fixed) store(m *machine, _ value) { m.refuse("%s", sharedWrite) }

const sharedWrite = "a write to a parameter, which all agents share: write to the agent or a local copy, or use a step.Sum"

// shared is memory that is the same for all agents: the rule and what it leads to, the context, a scalar parameter.
type shared struct {
	t    types.Type
	path string
}

func (p shared) typ() types.Type { return p.t }

func (p shared) part(m *machine, i int) place {
	part := shared{m.partType(p.t, i), partName(p.path, p.t, i)}
	if part.path == m.agentPath {
		return m.agent
	}
	return part
}

func (p shared) load(m *machine) value {
	switch t := p.t.Underlying().(type) {
	case *types.Pointer:
		return value{p.t, m.address(shared{t.Elem(), p.path}).leaves}
	case *types.Slice:
		length := m.Emit(ir.Value{Op: ir.Word, Type: ir.I32, Mem: ir.Mem{Path: p.path, Kind: sliceKind}})
		return staticValue(p.t, &table{path: p.path, elem: t.Elem(), offset: m.Int(0), size: length, whole: true})
	}
	return m.loadMemory(p, func() value { return m.loadNumber(p.t, ir.Mem{Path: p.path}, ir.Word) })
}

func (p shared) store(m *machine, _ value) {
	if m.agent == nil {
		m.refuse("a write to %s, which all elements share: write to a column or a local copy, and total the column afterwards", p.path)
	}
	m.refuse("%s", sharedWrite)
}

// loadMemory loads a composite part by part, and a number with the given function.
func (m *machine) loadMemory(p place, number func() value) value {
	t := p.typ()
	switch {
	case numberOf(t).valid():
		return number()
	case !isComposite(t):
		return staticValue(t, unsupported(t))
	}
	v := value{t, make([]leaf, 0, len(m.shape(t)))}
	for i := range partCount(t) {
		if !isBlank(t, i) {
			v.leaves = append(v.leaves, p.part(m, i).load(m).leaves...)
		}
	}
	return v
}

// choice is an element of an array in lanes, at an index that is known only at run time.
type choice struct {
	index   *ir.Value
	options []place
}

func (p choice) typ() types.Type { return p.options[0].typ() }

func (p choice) part(m *machine, i int) place {
	part := choice{p.index, slices.Clone(p.options)}
	for k, option := range p.options {
		part.options[k] = option.part(m, i)
	}
	return part
}

func (p choice) picks(m *machine, k int) *ir.Value { return m.Do(ir.Eq, p.index, m.Int(int32(k))) }

func (p choice) load(m *machine) value {
	v := p.options[0].load(m)
	for k, option := range p.options[1:] {
		v = m.chooseValue(p.picks(m, k+1), option.load(m), v)
	}
	return v
}

func (p choice) store(m *machine, v value) {
	for k, option := range p.options {
		option.store(m, m.chooseValue(p.picks(m, k), v, option.load(m)))
	}
}
