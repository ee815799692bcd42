package front

import (
	"go/ast"
	"go/token"

	"github.com/shoal/shoal/gen/internal/ir"
)

// A local array lives in registers, so an index that is known only at run time costs a choice among all its elements. A
// loop whose variable is such an index is therefore written out once for each value that the variable can take, in the
// order in which it counts. A lane sits out the rounds until the value is its own, and every index is a constant.

// maxSwept bounds the values of a loop that is written out in this way.
const maxSwept = 6000

// indexing is how a loop's variable indexes a local array.
type indexing struct {
	length  int
	offset  int  // What is added to the variable.
	always  bool // Every round does so, and so fails if the index is out of range.
	isWhole bool // The index is in range only if the variable's high half, should it have one, is too.
	depth   int  // Of the loop.
	line    *ir.Line
}

// top is the start of a loop's round.
type top struct {
	path  *path
	depth int
}

func (m *machine) noteTop(loop *ir.Value) { m.tops[loop] = top{m.now.path, m.loops} }

// noteIndex records that a local array of that length has been indexed, if by a loop's variable.
func (m *machine) noteIndex(whole value, length int) {
	use, index := indexing{length: length, line: m.Line}, whole.lo()
	for (index.Op == ir.Add || index.Op == ir.Sub) && ir.RangeOf(index.Args[1]).Within(ir.Range{Lo: -maxUnroll, Hi: maxUnroll}) {
		if index.Args[1].Op != ir.Const {
			return
		}
		step := int(int32(index.Args[1].Imm))
		if index.Op == ir.Sub {
			step = -step
		}
		index, use.offset = index.Args[0], use.offset+step
	}
	if c, ok := m.variables[index]; ok {
		start := m.tops[index.Region]
		if use.always, use.depth = m.now.path == start.path, start.depth; index.Op == ir.Counter {
			use.depth-- // A counted loop lies inside the one that it belongs to.
		}
		high, known := m.variables[m.hi(whole)]
		use.isWhole = m.counters[index] || use.offset == 0 && known && high == c.high()
		if old := m.indexes[c]; !old.always && (use.always || use.length > old.length) {
			m.indexes[c] = use
		}
	}
}

// steppedVariable finds the variable that a for statement counts up or down, or returns nil.
func (m *machine) steppedVariable(s *ast.ForStmt) (variable *local, step int) {
	for _, stmt := range append([]ast.Stmt{s.Post}, s.Body.List...) {
		stepping, ok := stmt.(*ast.IncDecStmt)
		if !ok {
			continue
		}
		name, _ := stepping.X.(*ast.Ident)
		for b := m.frame.vars; b != nil && name != nil; b = b.outer {
			if p, ok := b.place.(local); ok && b.obj == m.frame.info.Uses[name] && !numberOf(p.t).float {
				return &p, map[token.Token]int{token.INC: 1, token.DEC: -1}[stepping.Tok]
			}
		}
	}
	return nil, 0
}

// sweeping is a loop whose variable may turn out to index a local array.
type sweeping struct {
	variable *local
	step     int
	loop     func() // Translates it as it stands.
	cond     func() *ir.Value
	body     func(unrolled bool)
}

func (m *machine) sweep(s *sweeping) {
	if s.variable == nil || m.keepsLoops || m.effort > maxEffort/16 {
		s.loop()
		return
	}
	restore := m.snapshot()
	delete(m.indexes, s.variable.cells[0])
	s.loop()
	use, kind := m.indexes[s.variable.cells[0]], numberOf(s.variable.t)
	if use.length == 0 || use.length > maxUnroll || kind.bits < 32 || !kind.signed && use.offset > 0 {
		return
	}
	use.always = use.always && use.depth == m.loops+1 && (use.isWhole || kind.bits == 32)
	restore()
	first, last, mark := -use.offset, use.length-1-use.offset, m.Mark()
	if s.step < 0 {
		first = last
	}
	for round := 0; round < use.length && m.now != nil; round++ {
		if !m.sweepRound(s, first+round*s.step) || m.Since(mark) > maxSwept {
			restore()
			s.loop()
			return
		}
	}
	if m.now != nil {
		m.finishSweep(s, use)
	}
}

func (s *sweeping) constant(m *machine, n int) value {
	return m.fromInt32(s.variable.t, m.Int(int32(n)))
}

// sweepRound runs the loop's test and body in the lanes whose variable has that value. It reports whether the variable
// changes by its step and in no other way. A lane whose test fails then keeps a value that no later round has.
func (m *machine) sweepRound(s *sweeping, n int) (steps bool) {
	is := func(n int) bool { return m.now == nil || m.equal(s.variable.load(m), s.constant(m, n)).Is(1) }
	steps = true
	m.branch(m.equal(s.variable.load(m), s.constant(m, n)), func() {
		before := s.variable.load(m)
		s.variable.store(m, s.constant(m, n))
		m.branch(s.cond(), func() {
			s.body(false)
			steps = steps && is(n+s.step)
		}, func() {
			steps = steps && is(n)
			s.variable.store(m, before) // It is the same in these lanes, and spares the merge a choice.
		})
	}, nil)
	return steps
}

// finishSweep deals with the lanes whose index is out of range.
func (m *machine) finishSweep(s *sweeping, use indexing) {
	at, odds := s.variable.load(m), m.frame.odds
	outside := m.Do(ir.Or, m.less(at, s.constant(m, -use.offset)), m.less(s.constant(m, use.length-1-use.offset), at))
	m.frame.odds, m.keepsLoops = ir.Rare, true
	m.branch(outside, func() {
		if m.frame.odds = odds; !use.always {
			s.loop()
			return
		}
		m.branch(s.cond(), func() {
			line := m.Line
			m.Line = use.line
			m.fault(m.Bool(true), "index out of range", m.saturate(m.integerOp(token.ADD, at, s.constant(m, use.offset))), m.Int(int32(use.length)))
			m.Line, m.now = line, nil
		}, nil)
	}, nil)
	m.frame.odds, m.keepsLoops = odds, false
}

// assuming runs body with a constant in each variable that cond says is equal to one, as in n == len(a) && a[n-1] > x.
func (m *machine) assuming(cond *ir.Value, body func()) {
	if cond.Op != ir.Eq || cond.Args[0].Type != ir.I32 || cond.Args[1].Op != ir.Const {
		body()
		return
	}
	x, constant, before := leaf{v: cond.Args[0]}, leaf{v: cond.Args[1]}, m.now.fork(nil)
	for id, l := range before.vars[:min(m.cells, len(before.vars))] {
		if c := (cell{id: id}); l == x && m.isNarrow(before, c) {
			m.now.set(c.high(), leaf{v: m.sign(constant.v)})
		}
		if l == x {
			m.now.set(cell{id: id}, constant)
		}
	}
	assumed := m.now.fork(nil)
	if body(); m.now == nil {
		return
	}
	for id := range before.vars {
		if m.now.vars[id] == assumed.vars[id] {
			m.now.vars[id] = before.vars[id]
		}
	}
}
