package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/shoal/shoal/gen/internal/ir"
)

// place evaluates an expression without loading it.
func (m *machine) place(e ast.Expr) place {
	defer m.at(e.Pos())()
	info := m.frame.info
	if info.Types[e].Value != nil {
		return fixed{m.eval(e)}
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return m.place(e.X)
	case *ast.Ident:
		if obj, ok := info.Uses[e].(*types.Var); ok {
			return m.lookup(obj)
		}
	case *ast.StarExpr:
		return m.deref(m.eval(e.X))
	case *ast.SelectorExpr:
		if sel := info.Selections[e]; sel == nil {
			return m.place(e.Sel)
		} else if sel.Kind() == types.FieldVal {
			holder, _, field := m.selection(m.place(e.X), sel.Obj().Pkg(), e.Sel.Name)
			return holder.part(m, field)
		}
	case *ast.IndexExpr:
		if _, generic := info.TypeOf(e.X).(*types.Signature); !generic {
			return m.index(m.place(e.X), m.eval(e.Index))
		}
	case *ast.CompositeLit:
		return m.declare(m.composite(e))
	}
	return fixed{m.compute(e)}
}

// eval evaluates an expression whose calls have been made.
func (m *machine) eval(e ast.Expr) value {
	c := m.frame.info.Types[e].Value
	if c == nil {
		return m.place(e).load(m)
	}
	ast.Inspect(e, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			if obj, ok := m.frame.info.Uses[name].(*types.Const); ok {
				m.use(obj)
			}
		}
		return true
	})
	return m.constant(m.typeOf(e), c)
}

// compute evaluates an expression that is not a place.
func (m *machine) compute(e ast.Expr) value {
	if results, ok := m.frame.calls[e]; ok {
		return results[0]
	}
	info := m.frame.info
	switch e := e.(type) {
	case *ast.Ident:
		if fn, ok := info.Uses[e].(*types.Func); ok {
			return staticValue(fn.Type(), &function{obj: fn, typeArgs: m.concreteList(info.Instances[e].TypeArgs)})
		}
		return staticValue(m.typeOf(e), nilValue)
	case *ast.IndexExpr:
		return m.eval(e.X)
	case *ast.IndexListExpr:
		return m.eval(e.X)
	case *ast.SelectorExpr:
		if sel := info.Selections[e]; sel.Kind() == types.MethodVal {
			return staticValue(sel.Type(), m.method(m.place(e.X), sel.Obj().Pkg(), e.Sel.Name))
		}
		m.refuse("a method expression: call the method on a value")
	case *ast.FuncLit:
		return staticValue(info.TypeOf(e), &closure{e, *m.frame})
	case *ast.SliceExpr:
		return m.slice(e)
	case *ast.UnaryExpr:
		return m.unaryExpr(e)
	case *ast.BinaryExpr:
		x, y := m.eval(e.X), m.eval(e.Y)
		m.pos = e.OpPos
		return value{m.typeOf(e), m.binary(e.Op, x, y).leaves}
	case *ast.CallExpr:
		if info.Types[e.Fun].IsType() {
			return m.convert(m.eval(e.Args[0]), m.typeOf(e))
		}
		return m.builtinCall(e)
	}
	m.refuse("a type assertion: use concrete types")
	return value{}
}

func (m *machine) unaryExpr(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return m.address(m.place(e.X))
	case token.ARROW:
		m.refuse("a channel operation: use a message list")
	}
	return m.unary(e.Op, m.eval(e.X))
}

func (m *machine) logic(e *ast.BinaryExpr) *ir.Value {
	x, y := m.values(e.X)[0].lo(), func() *ir.Value { return m.condition(e.Y) }
	if e.Op == token.LOR {
		return m.orElse(x, y)
	}
	return m.Do(ir.Not, m.orElse(m.Do(ir.Not, x), func() *ir.Value { return m.Do(ir.Not, y()) }))
}

// orElse is x || y(), with y evaluated only in the lanes that need it.
func (m *machine) orElse(x *ir.Value, y func() *ir.Value) *ir.Value {
	second := m.Bool(false)
	m.branch(m.Do(ir.Not, x), func() { m.assuming(m.Do(ir.Not, x), func() { second = y() }) }, nil)
	if m.now == nil {
		panic(unreachable{})
	}
	return m.Do(ir.Or, x, second)
}

func (m *machine) composite(e *ast.CompositeLit) value {
	t := m.typeOf(e)
	p, isPointer := t.Underlying().(*types.Pointer)
	if isPointer {
		t = p.Elem() // An element of a literal, with its & left out.
	}
	_, isStruct := t.Underlying().(*types.Struct)
	slice, isSlice := t.Underlying().(*types.Slice)
	if !isComposite(t) && !isSlice {
		m.refuse("%s", unsupported(t))
	}
	parts, i, n := map[int]value{}, 0, partCount(t)
	for _, elt := range e.Elts {
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			if elt = kv.Value; isStruct {
				i = fieldIndex(t, kv.Key.(*ast.Ident).Name)
			} else {
				i = int(m.eval(kv.Key).lo().Imm)
			}
		}
		parts[i] = m.eval(elt)
		i, n = i+1, max(n, i+1)
	}
	switch {
	case isSlice:
		return staticValue(t, &array{m.declare(m.assemble(types.NewArray(slice.Elem(), int64(max(n, 0))), parts))})
	case isPointer:
		return m.address(m.declare(m.assemble(t, parts)))
	}
	return m.assemble(t, parts)
}

// assemble makes a struct or an array from some of its parts.
func (m *machine) assemble(t types.Type, parts map[int]value) value {
	v := m.zero(t)
	for i, part := range parts {
		lo, hi := m.partRange(t, i)
		copy(v.leaves[lo:hi], m.assignable(part, m.partType(t, i)).leaves)
	}
	return v
}

// sliceOf makes a slice of the given elements.
func (m *machine) sliceOf(t types.Type, elems []value) value {
	parts := map[int]value{}
	for i, elem := range elems {
		parts[i] = elem
	}
	backing := types.NewArray(t.Underlying().(*types.Slice).Elem(), int64(len(elems)))
	return staticValue(t, &array{m.declare(m.assemble(backing, parts))})
}

func (m *machine) builtinCall(e *ast.CallExpr) value {
	name := types.ExprString(ast.Unparen(e.Fun))
	switch name {
	case "len":
		return m.integer(types.Typ[types.Int], m.sequenceOf(m.place(e.Args[0])).length(m), m.Int(0))
	case "min", "max":
		args := m.evalAll(e.Args)
		for _, arg := range args[1:] {
			args[0] = m.extreme(name == "max", args[0], arg)
		}
		return args[0]
	case "new":
		if m.frame.info.Types[e.Args[0]].IsType() {
			return m.address(m.declare(m.zero(m.typeOf(e.Args[0]))))
		}
		return m.address(m.declare(m.eval(e.Args[0])))
	case "panic":
		text := m.frame.info.Types[e.Args[0]].Value
		if text == nil || text.Kind() != constant.String {
			m.refuse("a panic with a computed value: give it constant text")
		}
		m.eval(e.Args[0])
		m.fault(m.Bool(true), constant.StringVal(text))
		m.now = nil
		panic(unreachable{})
	case "append", "make":
		m.refuse("%s, since a kernel cannot allocate: use an array of fixed size", name)
	}
	m.refuse("the builtin %s: of Go's builtins, kernels have len, min, max, new and panic", name)
	return value{}
}
