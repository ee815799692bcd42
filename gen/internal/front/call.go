package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

// maxDepth bounds nested calls, and so stops recursion.
const maxDepth = 64

// frame is one inlined call.
type frame struct {
	caller *frame
	call   token.Pos
	depth  int

	info     *types.Info
	odds     ir.Odds // Of the function's branches.
	typeArgs map[*types.TypeParam]types.Type
	vars     *binding
	results  []local
	exit     *target
	jumps    []*jumpScope
	calls    map[ast.Expr][]value // Results that callsFirst holds for the statement in hand.
}

// binding is a variable in scope, and those declared before it. Closures share the tail.
type binding struct {
	obj   types.Object
	place place
	outer *binding
}

func (m *machine) bind(obj types.Object, p place) { m.frame.vars = &binding{obj, p, m.frame.vars} }

func (m *machine) define(obj types.Object, v value) local {
	p := m.declare(m.assignable(v, m.concrete(obj.Type())))
	m.bind(obj, p)
	return p
}

func (m *machine) lookup(obj types.Object) place {
	for b := m.frame.vars; b != nil; b = b.outer {
		if b.obj == obj {
			return b.place
		}
	}
	m.refuse("the package-level variable %s: make it a constant, or a field of the rule", obj.Name())
	return nil
}

// renew copies the variables declared from own back to outer.
func (m *machine) renew(own, outer *binding) {
	for b := own; b != outer; b = b.outer {
		m.define(b.obj, m.lookup(b.obj).load(m))
	}
}

func (m *machine) enter(f *frame) (leave func()) {
	before := m.frame
	m.frame = f
	return func() { m.frame = before }
}

// function is a declared function, or a method with its receiver.
type function struct {
	obj      *types.Func
	recv     *value
	typeArgs []types.Type
}

// closure is a func literal, with the frame that it was made in.
type closure struct {
	lit  *ast.FuncLit
	home frame
}

// builtin is a func that the compiler supplies.
type builtin func(args []value) []value

func (*function) isStatic() {}
func (*closure) isStatic()  {}
func (*builtin) isStatic()  {}

// selection follows a field's or method's path through embedded fields and pointers, up to its last step.
func (m *machine) selection(p place, pkg *types.Package, name string) (holder place, obj types.Object, last int) {
	obj, steps, _ := types.LookupFieldOrMethod(p.typ(), true, pkg, name)
	for i, step := range steps {
		if _, ok := p.typ().Underlying().(*types.Pointer); ok {
			p = m.deref(p.load(m))
		}
		if named, ok := types.Unalias(p.typ()).(*types.Named); ok {
			m.use(named.Obj())
		}
		if last = step; i < len(steps)-1 {
			p = p.part(m, step)
		}
	}
	return p, obj, last
}

func (m *machine) method(p place, pkg *types.Package, name string) *function {
	p, obj, _ := m.selection(p, pkg, name)
	f := &function{obj: obj.(*types.Func).Origin()}
	if named, ok := types.Unalias(p.typ()).(*types.Named); ok {
		f.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	if _, ok := f.obj.Signature().Recv().Type().(*types.Pointer); ok {
		f.recv = new(m.address(p))
	} else {
		f.recv = new(p.load(m))
	}
	return f
}

// call evaluates a call that is neither a conversion nor of one of Go's builtins.
func (m *machine) call(e *ast.CallExpr) []value {
	defer m.at(e.Pos())()
	m.callsFirst(append([]ast.Expr{e.Fun}, e.Args...)...)
	callee, args := m.static(m.eval(e.Fun)), m.evalAll(e.Args)
	if sig := m.frame.info.TypeOf(e.Fun).Underlying().(*types.Signature); sig.Variadic() && !e.Ellipsis.IsValid() {
		last := sig.Params().Len() - 1
		args = append(args[:last:last], m.sliceOf(m.concrete(sig.Params().At(last).Type()), args[last:]))
	}
	results := m.invoke(callee, args)
	if m.now == nil {
		panic(unreachable{})
	}
	return results
}

// invoke runs a func. It has no results if no lane returns.
func (m *machine) invoke(callee static, args []value) []value {
	switch callee := callee.(type) {
	case *builtin:
		return (*callee)(args)
	case *closure:
		f := frame{info: callee.home.info, typeArgs: callee.home.typeArgs, vars: callee.home.vars}
		return m.inline(&f, f.info.TypeOf(callee.lit).(*types.Signature), callee.lit.Body, args)
	}
	fn := callee.(*function)
	if fn.recv != nil {
		args = append([]value{*fn.recv}, args...)
	}
	if results, ok := m.intrinsic(fn.obj, args); ok {
		return results
	}
	decl, node := m.declOf(fn.obj)
	if _, ok := source.Directive(node.Doc, "search"); ok {
		return []value{m.search(fn.obj, args)}
	}
	sig := fn.obj.Signature()
	f := frame{info: decl.Package.TypesInfo, typeArgs: map[*types.TypeParam]types.Type{}}
	if path := decl.Package.PkgPath; path == preludePath || path == source.Kernels || path == source.Module+"/rng" {
		f.odds = ir.Rare
	}
	params := slices.Concat(slices.Collect(sig.RecvTypeParams().TypeParams()), slices.Collect(sig.TypeParams().TypeParams()))
	for i, param := range params {
		f.typeArgs[param] = fn.typeArgs[i]
	}
	return m.inline(&f, sig, node.Body, args)
}

func (m *machine) inline(f *frame, sig *types.Signature, body *ast.BlockStmt, args []value) []value {
	if f.caller, f.call, f.depth = m.frame, m.pos, m.frame.depth+1; f.depth > maxDepth {
		m.refuse("recursion: write it as a loop")
	}
	defer m.enter(f)()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	for i, param := range params {
		m.define(param, args[i])
	}
	for result := range sig.Results().Variables() {
		f.results = append(f.results, m.define(result, m.zero(m.concrete(result.Type()))))
	}
	m.join(func(exit *target) {
		f.exit = exit
		m.block(body.List)
	})
	return m.loadAll(f.results)
}

func (m *machine) loadAll(places []local) (values []value) {
	if m.now != nil {
		for _, p := range places {
			values = append(values, p.load(m))
		}
	}
	return values
}

// callsFirst makes the calls in some expressions, in order, ahead of reading any variable in them. Go leaves that order
// open, and this is the one that its compiler takes.
func (m *machine) callsFirst(exprs ...ast.Expr) {
	f := m.frame
	if f.calls == nil {
		f.calls = map[ast.Expr][]value{}
	}
	for _, e := range exprs {
		ast.Inspect(e, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if !ok {
				return true
			}
			if _, isLit := e.(*ast.FuncLit); isLit || f.info.Types[e].Value != nil {
				return false
			}
			if results, ok := m.narrowCall(e); ok {
				f.calls[e] = results
				return false
			}
			if call, ok := e.(*ast.CallExpr); ok && !f.info.Types[call.Fun].IsType() && !f.info.Types[call.Fun].IsBuiltin() {
				f.calls[e] = m.call(call)
				return false
			}
			if logic, ok := e.(*ast.BinaryExpr); ok && (logic.Op == token.LAND || logic.Op == token.LOR) {
				f.calls[e] = []value{scalar(m.typeOf(e), m.logic(logic))}
				return false
			}
			return true
		})
	}
}

// values evaluates the expressions of one statement.
func (m *machine) values(exprs ...ast.Expr) []value {
	m.callsFirst(exprs...)
	return m.evalAll(exprs)
}

// evalAll evaluates expressions whose calls have been made. One call may stand for several values.
func (m *machine) evalAll(exprs []ast.Expr) (values []value) {
	for _, e := range exprs {
		if results, ok := m.frame.calls[ast.Unparen(e)]; ok {
			values = append(values, results...)
		} else {
			values = append(values, m.eval(e))
		}
	}
	return values
}
