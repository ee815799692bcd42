package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

// column is a slice parameter that a column function indexes by its loop variable alone.
type column struct {
	name string
	elem types.Type
}

func (*column) isStatic() {}

// Column translates a function whose body is one loop over a slice parameter.
func Column(prog *source.Program, fn *types.Func) (*Kernel, error) {
	var params []Slice
	k, err := translate(prog, fn, ir.Rows, func(m *machine) {
		decl, node := m.declOf(fn)
		m.frame = &frame{info: decl.Package.TypesInfo}
		loop, over := m.columnLoop(fn, node)
		tables, _ := source.Directive(node.Doc, "table")
		for param := range fn.Signature().Params().Variables() {
			m.pos = param.Pos()
			if s, ok := m.bindParam(param, param != over && slices.Contains(tables, param.Name())); ok && param == over {
				params = slices.Insert(params, 0, s)
			} else if ok {
				params = append(params, s)
			}
		}
		m.pos = loop.Pos()
		i := m.rowIndex()
		m.bindRange(loop, i, func() value { return m.index(m.lookup(over), i).load(m) })
		m.join(func(next *target) {
			m.frame.jumps = []*jumpScope{{next: next}}
			m.block(loop.Body.List)
		})
		for i := range params {
			params[i].Written = m.now != nil && m.written(params[i].Name)
		}
	})
	if err != nil {
		return nil, err
	}
	k.Slices = params
	return k, nil
}

func (m *machine) columnLoop(fn *types.Func, node *ast.FuncDecl) (*ast.RangeStmt, *types.Var) {
	sig := fn.Signature()
	if sig.TypeParams() != nil || sig.Variadic() || sig.Results().Len() > 0 {
		m.refuse("a column function has no results, type parameters or variadic parameter: write results to a slice")
	}
	if len(node.Body.List) == 1 {
		if loop, ok := node.Body.List[0].(*ast.RangeStmt); ok && loop.Tok == token.DEFINE {
			name, _ := loop.X.(*ast.Ident)
			if over, ok := m.frame.info.Uses[name].(*types.Var); ok && over.Kind() == types.ParamVar {
				if _, ok := over.Type().Underlying().(*types.Slice); ok {
					return loop, over
				}
			}
		}
	}
	m.refuse("a column function's body must be one loop, for i := range someSlice: move the rest into it; " +
		"what does not depend on i is computed once")
	return nil, nil
}

func (m *machine) bindParam(param *types.Var, isTable bool) (s Slice, isSlice bool) {
	if param.Name() == "" || param.Name() == "_" {
		m.refuse("a parameter without a name: name it, or leave it out")
	}
	slice, isSlice := param.Type().Underlying().(*types.Slice)
	switch {
	case !isSlice && slices.Contains(m.shape(param.Type()), ir.None):
		m.refuse("parameter %s is a %s: pass numbers, structs of numbers, or slices of numbers", param.Name(), param.Type())
	case isSlice && !numberOf(slice.Elem()).valid():
		m.refuse("parameter %s is a slice of %s: pass a slice of numbers for each field", param.Name(), slice.Elem())
	}
	if isSlice && !isTable {
		m.bind(param, fixed{staticValue(param.Type(), &column{param.Name(), slice.Elem()})})
		m.columnPlace(param.Name(), slice.Elem(), false) // Now, since what a branch computes is not valid after it.
	} else {
		m.bind(param, shared{param.Type(), param.Name()})
	}
	return Slice{Name: param.Name(), Table: isTable}, isSlice
}

func (m *machine) rowIndex() value {
	return m.integer(types.Typ[types.Int], m.Emit(ir.Value{Op: ir.RowIndex, Type: ir.I32, Args: []*ir.Value{m.tile}}), m.Int(0))
}

// columnAt returns the running element of a column.
func (m *machine) columnAt(c *column, index value) place {
	if !slices.Equal(index.leaves, m.rowIndex().leaves) {
		m.refuse("%s is indexed by something other than the loop variable: pass a shifted slice as one more parameter, "+
			"or mark it //shoal:table %[1]s", c.name)
	}
	return m.columnPlace(c.name, c.elem, false)
}

func (m *machine) written(path string) bool {
	return slices.ContainsFunc(m.rows, func(r *rowVar) bool { return r.mem.Path == path && m.changed(r) })
}
