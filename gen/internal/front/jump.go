package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// jumpScope is a statement that break or continue may leave.
type jumpScope struct {
	label     string
	end, next *target // Either may be nil.
	// leave, for the body of a loop over a func, takes lanes out of the iterator, to make the jump afterwards.
	leave func(departure)
}

// departure is a break, continue or return.
type departure struct {
	tok   token.Token
	label string
}

func (m *machine) within(scope *jumpScope, body func()) {
	f := m.frame
	f.jumps = append(slices.Clip(f.jumps), scope)
	defer func() { f.jumps = f.jumps[:len(f.jumps)-1] }()
	body()
}

func (m *machine) branchStmt(s *ast.BranchStmt) {
	switch {
	case s.Tok == token.GOTO:
		m.refuse("goto: use a labelled break or continue")
	case s.Tok == token.FALLTHROUGH:
	case s.Label != nil:
		m.depart(departure{s.Tok, s.Label.Name})
	default:
		m.depart(departure{tok: s.Tok})
	}
}

func (m *machine) returnStmt(s *ast.ReturnStmt) {
	for i, v := range m.values(s.Results...) {
		m.frame.results[i].store(m, v)
	}
	m.depart(departure{tok: token.RETURN})
}

func (m *machine) depart(d departure) {
	for _, scope := range slices.Backward(m.frame.jumps) {
		named := d.label == "" || d.label == scope.label
		switch {
		case d.tok == token.BREAK && named && scope.end != nil:
			m.jump(scope.end)
		case d.tok == token.CONTINUE && named && scope.next != nil:
			m.jump(scope.next)
		case scope.leave != nil:
			scope.leave(d)
		default:
			continue
		}
		return
	}
	if m.frame.exit == nil {
		m.refuse("%s ends a column function's loop, whose elements run at once: use continue", d.tok)
	}
	m.jump(m.frame.exit)
}

// rangeFunc runs a loop over an iterator as Go does: the body is a func that the iterator calls, and a jump out of it
// waits until the iterator has returned.
func (m *machine) rangeFunc(s *ast.RangeStmt, label string, iterator value) {
	int32Type := types.Typ[types.Int32]
	owner, pending := *m.frame, m.declare(m.zero(int32Type))
	var departures []departure
	yield := builtin(func(args []value) []value {
		goOn, inner := m.declare(boolean(m.Bool(false))), owner
		inner.depth, inner.calls = m.frame.depth, nil
		defer m.enter(&inner)()
		defer m.at(s.Pos())()
		if len(args) > 0 {
			m.bindRange(s, args[0], func() value { return args[1] })
		}
		m.join(func(stop *target) {
			leave := func(d departure) {
				if !slices.Contains(departures, d) {
					departures = append(departures, d)
				}
				pending.store(m, scalar(int32Type, m.Int(int32(slices.Index(departures, d)+1))))
				m.jump(stop)
			}
			m.within(&jumpScope{leave: leave}, func() { m.iteration(label, stop, s.Body) })
			if m.now != nil {
				goOn.store(m, boolean(m.Bool(true)))
			}
		})
		return m.loadAll([]local{goOn})
	})
	m.invoke(m.static(iterator), []value{staticValue(types.Typ[types.Invalid], &yield)})
	for i, d := range departures {
		if m.now != nil {
			m.branch(m.Do(ir.Eq, pending.load(m).lo(), m.Int(int32(i+1))), func() { m.depart(d) }, nil)
		}
	}
}
