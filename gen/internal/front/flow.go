package front

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// cell holds one leaf of a variable. The cells of rows are numbered apart: they exist from the tile's start, however
// late they are found.
type cell struct {
	id  int
	row bool
}

// path is the conditions under which a lane gets somewhere. The root has none.
type path struct {
	parent *path
	cond   *ir.Value
	depth  int
}

func (p *path) and(cond *ir.Value) *path {
	if cond.Is(1) {
		return p
	}
	return &path{p, cond, p.depth + 1}
}

func commonPath(p, q *path) *path {
	for p != q {
		if p.depth < q.depth {
			p, q = q, p
		}
		p = p.parent
	}
	return p
}

// mask returns which of the lanes that reach from go on to p.
func (m *machine) mask(p, from *path) *ir.Value {
	if p == from || p.parent == nil {
		return m.Bool(true)
	}
	return m.Do(ir.And, m.mask(p.parent, from), p.cond)
}

// active returns the lanes that hold an agent and are here.
func (m *machine) active() *ir.Value { return m.lanesOn(m.now.path) }

func (m *machine) lanesOn(p *path) *ir.Value {
	switch {
	case p.parent != nil && m.alive[p.cond]:
		return p.cond // A loop's lanes are among those that entered it.
	case p.parent != nil:
		return m.Do(ir.And, m.lanesOn(p.parent), p.cond)
	case m.tile.Region.Imm == ir.Rows:
		return m.Bool(true)
	}
	return m.Emit(ir.Value{Op: ir.Lanes, Type: ir.Bool, Args: []*ir.Value{m.tile}})
}

// state is the lanes on a path, and their variables.
type state struct {
	path       *path
	vars, rows []leaf
}

func (s *state) fork(p *path) *state { return &state{p, slices.Clone(s.vars), slices.Clone(s.rows)} }

func (m *machine) get(s *state, c cell) leaf {
	switch {
	case !c.row && c.id < len(s.vars):
		return s.vars[c.id]
	case !c.row:
		return leaf{}
	case c.id < len(s.rows) && s.rows[c.id] != leaf{}:
		return s.rows[c.id]
	}
	return m.initial[c.id]
}

func (s *state) set(c cell, l leaf) {
	bank := &s.vars
	if c.row {
		bank = &s.rows
	}
	if c.id >= len(*bank) {
		*bank = append(*bank, make([]leaf, c.id+1-len(*bank))...)
	}
	(*bank)[c.id] = l
}

// eachCell visits the first vars variables, and all rows.
func (m *machine) eachCell(vars int, visit func(cell)) {
	for id := range vars {
		visit(cell{id: id})
	}
	for id := range m.initial {
		visit(cell{id: id, row: true})
	}
}

// target is a point that lanes jump forward to, and the states in which they arrive.
type target struct{ edges []*state }

// jump sends the active lanes to t.
func (m *machine) jump(t *target) {
	if m.now != nil {
		t.edges, m.now = append(t.edges, m.now), nil
	}
}

// jumps counts the edges that wait at open targets.
func (m *machine) jumps() (counts []int) {
	for _, t := range m.targets {
		counts = append(counts, len(t.edges))
	}
	return counts
}

// join runs body, and carries on with the lanes that reach its end or jump to the target that it is given.
func (m *machine) join(body func(*target)) {
	entry, before, t := m.now.path, m.jumps(), &target{}
	m.targets = append(m.targets, t)
	m.untilDead(func() { body(t) })
	m.jump(t)
	m.targets = m.targets[:len(m.targets)-1]
	if m.now = m.merge(t.edges); m.now != nil && slices.Equal(before, m.jumps()) {
		// No lane has left but by a fault, which ends the kernel.
		m.now.path = entry
	}
}

// merge unites disjoint states, and returns nil if there are none.
func (m *machine) merge(edges []*state) *state {
	if len(edges) == 0 {
		return nil
	}
	all := edges[len(edges)-1]
	for _, edge := range slices.Backward(edges[:len(edges)-1]) {
		common := commonPath(edge.path, all.path)
		mask := m.mask(edge.path, common)
		done := cell{id: -1}
		m.eachCell(len(edge.vars), func(c cell) {
			if x, y := m.get(edge, c), m.get(all, c); x != y && c != done {
				narrow, chosen := m.isNarrow(edge, c) && m.isNarrow(all, c), m.choose(mask, x, y)
				if all.set(c, chosen); narrow {
					all.set(c.high(), leaf{v: m.sign(chosen.v)})
					done = c.high()
				}
			}
		})
		all.path = common.and(m.Do(ir.Or, mask, m.mask(all.path, common)))
	}
	return all
}

// branch runs each of two functions, either of which may be nil, in the lanes that cond gives it.
func (m *machine) branch(cond *ir.Value, then, otherwise func()) {
	if m.now == nil {
		return
	}
	start, conds := m.now, []*ir.Value{cond, m.Do(ir.Not, cond)}
	m.join(func(end *target) {
		for i, arm := range []func(){then, otherwise} {
			if conds[i].Is(0) {
				continue
			}
			if m.now = start; i == 0 && !cond.Is(1) {
				m.now = start.fork(nil)
			}
			if m.now.path = start.path.and(conds[i]); arm != nil {
				m.guard(arm)
			}
			m.jump(end)
		}
	})
}

// guard runs body so that it can be skipped when no lane is active.
func (m *machine) guard(body func()) {
	p := m.now.path
	if p.parent == nil || len(m.guards) > 0 && m.guards[len(m.guards)-1] == p {
		m.untilDead(body)
		return
	}
	m.Open(ir.Guard, m.frame.odds, m.active(), p.cond)
	m.guards = append(m.guards, p)
	m.untilDead(body)
	m.guards = m.guards[:len(m.guards)-1]
	m.Close()
}

// fault fails the step if bad is set in an active lane.
func (m *machine) fault(bad *ir.Value, text string, operands ...*ir.Value) {
	if !bad.Is(0) {
		m.Emit(ir.Value{Op: ir.Fault, Text: text, Args: append([]*ir.Value{m.Do(ir.And, m.active(), bad)}, operands...)})
	}
}

// snapshot returns a function that takes the machine back to this point, any number of times.
func (m *machine) snapshot() (restore func()) {
	m.effort += 32 * m.cells // Loops that are written out spend most of their time here.
	mark, now, cells, counts := m.Mark(), m.now.fork(m.now.path), m.cells, m.jumps()
	vars := m.frame.vars
	return func() {
		m.Undo(mark)
		m.now, m.cells, m.frame.vars = now.fork(now.path), cells, vars
		for i, n := range counts {
			m.targets[i].edges = m.targets[i].edges[:n]
		}
	}
}
