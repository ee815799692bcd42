package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// block runs statements. Once some lanes have left, the rest is guarded.
func (m *machine) block(list []ast.Stmt) {
	entry := m.now.path
	for i, s := range list {
		if m.now.path != entry {
			m.guard(func() { m.block(list[i:]) })
			return
		}
		if m.stmt(s, ""); m.now == nil {
			return
		}
	}
}

func (m *machine) stmt(s ast.Stmt, label string) {
	if s == nil || m.now == nil {
		return
	}
	defer m.at(s.Pos())()
	if m.effort += m.cells; m.Since(m.start) > maxValues || m.effort > maxEffort {
		m.refuse("the kernel is too large once its calls are inlined: split it into several steps")
	}
	m.untilDead(func() { m.dispatch(s, label) })
}

// unreachable abandons an expression in which a call has failed every lane.
type unreachable struct{}

// untilDead runs body, as far as any lane gets.
func (m *machine) untilDead(body func()) {
	defer func() {
		if m.now == nil {
			if r := recover(); r != nil && r != (unreachable{}) {
				panic(r)
			}
		}
	}()
	body()
}

func (m *machine) dispatch(s ast.Stmt, label string) {
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		m.block(s.List)
	case *ast.LabeledStmt:
		m.stmt(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		m.values(s.X)
	case *ast.DeclStmt:
		m.declStmt(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		m.assign(s)
	case *ast.IncDecStmt:
		m.callsFirst(s.X)
		p, op := m.place(s.X), map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		p.store(m, m.binary(op, p.load(m), m.constant(p.typ(), constant.MakeInt64(1))))
	case *ast.IfStmt:
		m.ifStmt(s)
	case *ast.SwitchStmt:
		m.switchStmt(s, label)
	case *ast.ForStmt:
		m.forStmt(s, label)
	case *ast.RangeStmt:
		m.rangeStmt(s, label)
	case *ast.BranchStmt:
		m.branchStmt(s)
	case *ast.ReturnStmt:
		m.returnStmt(s)
	case *ast.DeferStmt:
		m.refuse("defer: make the call before each return")
	case *ast.GoStmt:
		m.refuse("a go statement: the engine spreads agents over workers itself")
	case *ast.TypeSwitchStmt:
		m.refuse("a type switch: switch on a number")
	default:
		m.refuse("a channel operation: use a message list")
	}
}

func (m *machine) declStmt(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := m.values(spec.Values...)
		for i, name := range spec.Names {
			if obj := m.frame.info.Defs[name]; values == nil {
				m.define(obj, m.zero(m.concrete(obj.Type())))
			} else {
				m.define(obj, values[i])
			}
		}
	}
}

func (m *machine) assign(s *ast.AssignStmt) {
	m.callsFirst(slices.Concat(s.Lhs, s.Rhs)...)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p := m.place(s.Lhs[0])
		p.store(m, m.binary(s.Tok-token.ADD_ASSIGN+token.ADD, p.load(m), m.eval(s.Rhs[0])))
		return
	}
	stores := m.destinations(s.Lhs)
	for i, v := range m.evalAll(s.Rhs) {
		stores[i](v)
	}
}

func (m *machine) destinations(targets []ast.Expr) (stores []func(value)) {
	for _, lhs := range targets {
		stores = append(stores, m.destination(lhs))
	}
	return stores
}

// destination evaluates the left side of an assignment or a definition.
func (m *machine) destination(lhs ast.Expr) func(value) {
	if name, ok := lhs.(*ast.Ident); ok {
		if name.Name == "_" {
			return func(value) {}
		}
		if obj := m.frame.info.Defs[name]; obj != nil {
			return func(v value) { m.define(obj, v) }
		}
	}
	p := m.place(lhs)
	return func(v value) { p.store(m, v) }
}

// condition evaluates a bool. It is false where no lane survives.
func (m *machine) condition(e ast.Expr) *ir.Value {
	cond := m.Bool(false)
	m.untilDead(func() { cond = m.values(e)[0].lo() })
	return cond
}

func (m *machine) ifStmt(s *ast.IfStmt) {
	if m.stmt(s.Init, ""); m.now == nil {
		return
	}
	var otherwise func()
	if s.Else != nil {
		otherwise = func() { m.stmt(s.Else, "") }
	}
	m.branch(m.condition(s.Cond), func() { m.block(s.Body.List) }, otherwise)
}

func (m *machine) switchStmt(s *ast.SwitchStmt, label string) {
	if m.stmt(s.Init, ""); m.now == nil {
		return
	}
	tag := boolean(m.Bool(true))
	if s.Tag != nil {
		tag = m.values(s.Tag)[0]
	}
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	var run, try func(int)
	run = func(i int) {
		body := clause(i).Body
		if m.block(body); m.now != nil && len(body) > 0 {
			if last, ok := body[len(body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
				run(i + 1)
			}
		}
	}
	fallback := -1
	try = func(i int) {
		switch {
		case i == len(s.Body.List):
			if fallback >= 0 {
				run(fallback)
			}
		case clause(i).List == nil:
			fallback = i
			try(i + 1)
		default:
			matches := m.Bool(false)
			for _, e := range clause(i).List {
				matches = m.orElse(matches, func() *ir.Value { return m.equal(tag, m.values(e)[0]) })
			}
			m.branch(matches, func() { run(i) }, func() { try(i + 1) })
		}
	}
	m.join(func(end *target) { m.within(&jumpScope{label: label, end: end}, func() { try(0) }) })
}

func (m *machine) forStmt(s *ast.ForStmt, label string) {
	outer := m.frame.vars
	if m.stmt(s.Init, ""); m.now == nil {
		return
	}
	own := m.frame.vars
	cond := func() *ir.Value {
		if s.Cond == nil {
			return m.Bool(true)
		}
		return m.condition(s.Cond)
	}
	m.join(func(end *target) {
		body := func(unrolled bool) {
			m.iteration(label, end, s.Body)
			if unrolled && m.now != nil {
				// Each iteration has its own variables: pointers and closures keep the old ones.
				m.renew(own, outer)
			}
			m.stmt(s.Post, "")
		}
		variable, step := m.steppedVariable(s)
		m.sweep(&sweeping{variable: variable, step: step, loop: func() { m.while(cond, body) }, cond: cond, body: body})
	})
}

// iteration runs a loop's body once.
func (m *machine) iteration(label string, end *target, body *ast.BlockStmt) {
	vars := m.frame.vars
	m.join(func(next *target) {
		m.within(&jumpScope{label: label, end: end, next: next}, func() { m.block(body.List) })
	})
	m.frame.vars = vars
}

func (m *machine) rangeStmt(s *ast.RangeStmt, label string) {
	m.callsFirst(s.X)
	over := m.place(s.X)
	if _, ok := over.typ().Underlying().(*types.Signature); ok {
		m.rangeFunc(s, label, over.load(m))
		return
	}
	m.join(func(end *target) {
		if numberOf(over.typ()).valid() {
			m.countTo(over.load(m), func(i value) {
				m.bindRange(s, i, nil)
				m.iteration(label, end, s.Body)
			})
			return
		}
		switch over.(type) {
		case local, choice:
			over = fixed{over.load(m)} // The loop sees a copy of an array.
		}
		seq := m.sequenceOf(over)
		t, _ := seq.(*table)
		m.count(seq.length(m), t, func(i *ir.Value) {
			m.bindRange(s, m.integer(types.Typ[types.Int], i, m.Int(0)), func() value { return seq.at(m, i).load(m) })
			m.iteration(label, end, s.Body)
		})
	})
}

func (m *machine) bindRange(s *ast.RangeStmt, key value, elem func() value) {
	targets := slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
	m.callsFirst(targets...)
	stores := m.destinations(targets)
	values := []value{key}
	if s.Value != nil {
		values = append(values, elem())
	}
	for i, store := range stores {
		store(values[i])
	}
}
