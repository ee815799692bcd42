package front

import (
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

const (
	// maxUnroll and maxUnrolled bound the iterations and the values of a loop that is written out.
	maxUnroll, maxUnrolled = 32, 3000
	// maxValues and maxEffort bound the work on one kernel. A statement may fold to no value at all.
	maxValues, maxEffort = 4_000_000, 1 << 30
)

// loopPlan is what is assumed of a loop while its body is translated. It starts with the best case, and the body is
// translated again until it bears the plan out.
type loopPlan struct {
	varying  map[cell]bool     // The variables that change; true if they may differ between lanes.
	counting map[cell]counting // Of the ints among them.
	entering *ir.Value         // The lanes that start it, if they diverge.
	diverges bool              // Whether some lanes may leave before others.
}

// loop repeats body, whose lanes leave by jumping to a target outside, or when a counted loop runs out.
func (m *machine) loop(kind ir.LoopKind, args []*ir.Value, body func(loop *ir.Value)) {
	plan, restore := loopPlan{varying: map[cell]bool{}, counting: map[cell]counting{}}, m.snapshot()
	m.loops++
	defer func() { m.loops-- }()
	for {
		if plan.entering = m.Bool(true); plan.diverges {
			plan.entering = m.active()
		}
		if m.tryLoop(&plan, m.Open(ir.Loop, kind, args...), body) {
			return
		}
		restore()
	}
}

// carried is a variable that a loop changes.
type carried struct {
	cell   cell
	phi    *ir.Value // nil for a static one.
	narrow bool      // Whether it is an int that fits in phi. Its high half then has no entry.
}

func (m *machine) tryLoop(plan *loopPlan, loop *ir.Value, body func(*ir.Value)) bool {
	entry, vars, before := m.now, m.cells, m.jumps()
	alive := m.Phi(loop, plan.entering, !plan.diverges)
	if m.now = entry.fork(entry.path); plan.diverges {
		m.now.path, m.alive[alive] = entry.path.and(alive), true
	}
	var changing []carried
	m.eachCell(vars, func(c cell) {
		if varying, ok := plan.varying[c]; ok && !plan.isSignOfCounter(c) {
			changing = append(changing, m.carry(loop, c, varying, plan.counting[c]))
		}
	})
	top := m.now.fork(m.now.path)
	m.noteTop(loop)
	body(loop)
	back := m.now
	if !m.bearsOut(plan, top, back, vars, before) {
		return false
	}

	alive.Args[1] = m.Bool(false)
	again := m.Bool(false)
	if back != nil {
		alive.Args[1], again = m.mask(back.path, entry.path), m.lanesOn(back.path)
		for _, c := range changing {
			if c.phi != nil {
				c.phi.Args[1] = m.get(back, c.cell).v
			}
			if c.narrow && loop.Imm == ir.While {
				m.checkCounter(c.phi.Args[1])
			}
		}
	}
	exits := m.latchExits(loop, entry, vars, before, plan.diverges, changing)
	if plan.diverges && len(exits) > 0 {
		loop.Repeat = alive
	} else if loop.Imm == ir.While || len(exits) > 0 {
		loop.Repeat = m.Phi(loop, m.Bool(true), false)
		loop.Repeat.Args[1] = again
	}
	m.Close()

	for _, e := range exits {
		if m.now = m.after(entry, e.mask, e.values); loop.Imm == ir.While && len(exits) == 1 {
			m.now.path = entry.path // Every lane leaves this way, or fails.
		}
		m.jump(e.to)
	}
	if m.now = nil; loop.Imm != ir.While {
		m.now = m.after(entry, alive, changing)
		if len(exits) == 0 {
			m.now.path = entry.path
		}
	}
	return true
}

// carry gives a variable that a loop changes its Phi.
func (m *machine) carry(loop *ir.Value, c cell, varying bool, counts counting) carried {
	first := m.get(m.now, c).v
	if first == nil {
		m.now.set(c, leaf{s: conflict})
		return carried{cell: c}
	}
	phi := m.Phi(loop, first, first.Uniform && !varying)
	m.now.set(c, leaf{v: phi})
	if m.variables[phi] = c; counts != wide {
		phi.Bound(counts.bounds())
		m.counters[phi] = true
		m.now.set(c.high(), leaf{v: m.sign(phi)})
	}
	return carried{c, phi, counts != wide}
}

func (p *loopPlan) isSignOfCounter(c cell) bool {
	return !c.row && p.counting[cell{id: c.id - 1}] != wide
}

// bearsOut tells whether the body did only what the plan assumed, and otherwise widens the plan.
func (m *machine) bearsOut(plan *loopPlan, top, back *state, vars int, before []int) bool {
	ok := true
	if back != nil {
		m.eachCell(vars, func(c cell) {
			first, next := m.get(top, c), m.get(back, c)
			if _, known := plan.varying[c]; !known && first != next {
				plan.counting[c] = m.countingOf(c, top, back)
			} else if plan.counting[c] != wide && m.countingOf(c, top, back) < plan.counting[c] {
				plan.counting[c], ok = m.countingOf(c, top, back), false
			}
			if first == next || first == (leaf{}) || plan.isSignOfCounter(c) {
				return
			}
			nowVarying := next.v != nil && !next.v.Uniform
			if varying, known := plan.varying[c]; !known || nowVarying && !varying && first.v.Uniform {
				plan.varying[c], ok = nowVarying, false
			}
		})
	}
	for i, n := range before {
		for _, edge := range m.targets[i].edges[n:] {
			if !plan.diverges && !m.mask(edge.path, top.path).Uniform {
				plan.diverges, ok = true, false
			}
		}
	}
	return ok
}

// exit is the lanes that leave a loop for one target, with their variables as they were when they left.
type exit struct {
	to     *target
	mask   *ir.Value
	values []carried
}

// latchExits takes the edges that the body added to targets outside, and keeps them in Phis.
func (m *machine) latchExits(loop *ir.Value, entry *state, vars int, before []int, diverges bool, changing []carried) (exits []exit) {
	for i, n := range before {
		t := m.targets[i]
		edge := m.merge(slices.Clone(t.edges[n:]))
		if t.edges = t.edges[:n]; edge == nil {
			continue
		}
		leaving := m.mask(edge.path, entry.path)
		latch := func(first, next *ir.Value) *ir.Value {
			phi := m.Phi(loop, first, !diverges && first.Uniform && next.Uniform)
			if phi.Args[1] = next; diverges {
				phi.Args[1] = m.Do(ir.Select, leaving, next, phi)
			}
			return phi
		}
		e := exit{to: t, mask: latch(m.Bool(false), leaving)}
		m.eachCell(vars, func(c cell) {
			if n := len(e.values); n > 0 && e.values[n-1].narrow && e.values[n-1].cell.high() == c {
				return
			}
			first, last := m.get(entry, c), m.get(edge, c)
			narrow := m.isNarrow(entry, c) && m.isNarrow(edge, c)
			switch k := slices.IndexFunc(changing, func(k carried) bool { return k.cell == c }); {
			case first == last, first == leaf{}:
			case !diverges && k >= 0 && last.v != nil && changing[k].phi.Args[1] == last.v && (narrow || !changing[k].narrow):
				e.values = append(e.values, changing[k]) // All lanes leave with what the next round would have had.
			case first.v == nil:
				e.values = append(e.values, carried{cell: c})
			default:
				phi := latch(first.v, last.v)
				if narrow {
					phi.Bound(ir.RangeOf(first.v).Hull(ir.RangeOf(last.v)))
					m.counters[phi] = m.isStepped(first.v, maxStepDepth) && m.isStepped(last.v, maxStepDepth)
				}
				e.values = append(e.values, carried{c, phi, narrow})
			}
		})
		exits = append(exits, e)
	}
	return exits
}

// after returns the state of the lanes that a closed loop's Phi picks.
func (m *machine) after(entry *state, mask *ir.Value, values []carried) *state {
	s := entry.fork(entry.path.and(m.Result(mask)))
	for _, c := range values {
		if c.phi == nil {
			s.set(c.cell, leaf{s: conflict})
		} else {
			s.set(c.cell, leaf{v: m.Result(c.phi)})
		}
		if c.narrow {
			s.set(c.cell.high(), leaf{v: m.sign(m.get(s, c.cell).v)})
		}
	}
	return s
}

// while is for cond { body }. The body is told whether it is being written out.
func (m *machine) while(cond func() *ir.Value, body func(unrolled bool)) {
	if m.unroll(cond, body) {
		return
	}
	m.join(func(done *target) {
		m.branch(cond(), func() {
			m.loop(ir.While, nil, func(*ir.Value) {
				if body(false); m.now != nil {
					m.branch(cond(), nil, func() { m.jump(done) })
				}
			})
		}, nil)
	})
}

// unroll writes out a short loop whose course is known, so that indexes and draw numbers become constants.
func (m *machine) unroll(cond func() *ir.Value, body func(unrolled bool)) bool {
	restore, mark, entry := m.snapshot(), m.Mark(), m.now.path
	for n := 0; m.now != nil; n++ {
		goOn := cond()
		if goOn.Is(0) {
			break
		}
		if !goOn.Is(1) || n == maxUnroll || m.Since(mark) > maxUnrolled || m.now == nil || m.now.path != entry {
			restore()
			return false
		}
		body(true)
	}
	return true
}

// count runs body for each i below n. If over is not nil, n is its length.
func (m *machine) count(n *ir.Value, over *table, body func(i *ir.Value)) {
	int32Type := types.Typ[types.Int32]
	next := m.declare(m.zero(int32Type))
	more := func() *ir.Value { return m.Do(ir.Lt, next.load(m).lo(), n) }
	advance := func(to *ir.Value) *ir.Value {
		from := next.load(m).lo()
		next.store(m, scalar(int32Type, to))
		return from
	}
	one := func(bool) { body(advance(m.Do(ir.Add, next.load(m).lo(), m.Int(1)))) }
	loop := func() {
		switch {
		case !n.Uniform:
			m.while(more, one)
		case n.Op == ir.Const && n.Imm <= maxUnroll && m.unroll(more, one):
		default:
			m.while(more, func(bool) {
				from := next.load(m).lo()
				to := m.Do(ir.Add, from, m.Do(ir.Min, m.Do(ir.Sub, n, from), m.Int(ir.MaxSpan)))
				m.loop(ir.Span, []*ir.Value{advance(to), to}, func(loop *ir.Value) {
					m.spans[loop], m.variables[m.Counter(loop)] = over, next.cells[0]
					body(m.Counter(loop))
				})
			})
		}
	}
	m.sweep(&sweeping{variable: &next, step: 1, loop: loop, cond: more, body: one})
}

// countTo is count for an integer of any type.
func (m *machine) countTo(n value, body func(i value)) {
	limit := m.saturate(n)
	m.count(limit, nil, func(i *ir.Value) { body(m.integer(n.typ, i, m.Int(0))) })
	if kind := numberOf(n.typ); m.now != nil && (kind.bits == 64 || kind.bits == 32 && !kind.signed) && limit != n.lo() {
		m.fault(m.compare(token.GTR, n, m.integer(n.typ, m.Int(math.MaxInt32), m.Int(0))), "a loop ran 2^31 times")
	}
}
