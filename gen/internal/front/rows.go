package front

import (
	"go/types"

	"github.com/shoal/shoal/gen/internal/ir"
)

// rowVar is a number that each row has in memory. A tile loads it at its start, and stores it at its end.
type rowVar struct {
	mem    ir.Mem
	cells  []cell
	output bool // Whether it starts at zero and is always stored.
}

// rowPlace makes variables for a value of type t in each row.
func (m *machine) rowPlace(t types.Type, mem ir.Mem, output bool) place {
	p := local{t: t}
	m.eachNumber(t, "", func(name string, t types.Type) {
		mem := mem
		mem.Leaf, mem.Kind = name, numberOf(t).kind
		start := m.zero(t)
		if !output && numberOf(t).valid() {
			start = m.loadNumber(t, mem, ir.LoadRow, m.tile)
		}
		r := &rowVar{mem: mem, output: output}
		for _, l := range start.leaves {
			r.cells = append(r.cells, cell{id: len(m.initial), row: true})
			m.initial = append(m.initial, l)
		}
		if !numberOf(t).valid() {
			m.refuse("field %s is a %s: agents and messages in kernels hold real numbers and bools", name, t)
		}
		m.rows, p.cells = append(m.rows, r), append(p.cells, r.cells...)
	})
	return p
}

// eachNumber visits the leaves of t, named as layout.Leaves names them.
func (m *machine) eachNumber(t types.Type, name string, visit func(string, types.Type)) {
	if !isComposite(t) {
		visit(name, t)
		return
	}
	m.shape(t)
	for i := range partCount(t) {
		if !isBlank(t, i) {
			m.eachNumber(m.partType(t, i), partName(name, t, i), visit)
		}
	}
}

// columnPlace returns the running row of a slice, the same each time.
func (m *machine) columnPlace(path string, elem types.Type, output bool) place {
	if m.columns[path] == nil {
		m.columns[path] = m.rowPlace(elem, ir.Mem{Path: path}, output)
	}
	return m.columns[path]
}

func (m *machine) changed(r *rowVar) bool {
	for _, c := range r.cells {
		if m.get(m.now, c) != m.initial[c.id] {
			return true
		}
	}
	return false
}

// touch notes that a column function reads or writes c. Had another column been the same slice and written by now,
// the order would have mattered, and a tile does not keep it.
func (m *machine) touch(c cell) {
	if m.tile.Region.Imm != ir.Rows {
		return
	}
	for _, mine := range m.rows {
		if mine.cells[0] != c {
			continue
		}
		for _, other := range m.rows {
			if other != mine && m.changed(other) {
				m.hazards[[2]string{mine.mem.Path, other.mem.Path}] = true
				m.hazards[[2]string{other.mem.Path, mine.mem.Path}] = true
			}
		}
	}
}

func (m *machine) storeRows() {
	for _, r := range m.rows {
		if !m.changed(r) && (!r.output || r.mem.Space == ir.Dead) {
			continue
		}
		args := []*ir.Value{m.tile}
		for _, c := range r.cells {
			v := m.get(m.now, c).v
			if v.Type == ir.Bool {
				v = m.Do(ir.Select, v, m.Int(1), m.Int(0))
			}
			if v.Type == ir.F64 {
				lo, hi := m.Halves(v)
				args, v = append(args, lo), hi
			}
			args = append(args, v)
		}
		m.Emit(ir.Value{Op: ir.StoreRow, Args: args, Mem: r.mem})
	}
}

// loadNumber loads a number of type t with op.
func (m *machine) loadNumber(t types.Type, mem ir.Mem, op ir.Op, args ...*ir.Value) value {
	mem.Kind = numberOf(t).kind
	v := value{typ: t}
	load := func(high bool) *ir.Value {
		mem.High = high
		return m.Emit(ir.Value{Op: op, Type: mem.Type(), Args: args, Mem: mem})
	}
	for half, want := range m.shape(t) {
		x := load(half == 1)
		switch want {
		case ir.Bool:
			x = m.truth(x)
		case ir.F64:
			x = m.Do(ir.Join, x, load(true))
		}
		v.leaves = append(v.leaves, leaf{v: x})
	}
	return v
}
