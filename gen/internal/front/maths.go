package front

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/shoal/shoal/gen/internal/source"
)

// Substitute names the functions of package kernels that a function of package math stands for in a kernel.
type Substitute struct {
	// Wide is the float64 function, and Narrow the one for a call that [Narrowed] accepts.
	Wide, Narrow string
	// Exact says that both give just what package math gives. Narrow may then be in the prelude.
	Exact bool
}

var substitutes = map[string]Substitute{
	"math.Exp":   {"Exp64", "PreciseExp", false},
	"math.Log":   {"Log64", "Log", false},
	"math.Pow":   {"Pow64", "Pow", false},
	"math.Sin":   {"Sin64", "PreciseSin", false},
	"math.Cos":   {"Cos64", "PreciseCos", false},
	"math.Tan":   {"Tan64", "Tan", false},
	"math.Asin":  {"Asin64", "Asin", false},
	"math.Acos":  {"Acos64", "Acos", false},
	"math.Atan":  {"Atan64", "Atan", false},
	"math.Atan2": {"Atan2F64", "PreciseAtan2", false},
	"math.Tanh":  {"Tanh64", "PreciseTanh", false},
	"math.Hypot": {"Hypot64", "Hypot", false},
	"math.Mod":   {"Mod64", "Mod", true},
	"math.Round": {"Round64", "Round", true},
	"math.Min":   {"Min64", "NarrowMin", true},
	"math.Max":   {"Max64", "NarrowMax", true},
}

// SubstituteFor returns what an object stands for, if it is such a function of package math.
func SubstituteFor(obj types.Object) (Substitute, bool) {
	fn, ok := obj.(*types.Func)
	if !ok {
		return Substitute{}, false
	}
	s, ok := substitutes[fn.FullName()]
	return s, ok
}

// Narrowed returns the inner call if e has the form float32(math.Exp(float64(x))), where x is a float32. Of two arguments,
// one may be a constant that float32 holds. It goes by the text alone, so that a reader can tell which function runs.
func Narrowed(info *types.Info, e ast.Expr) (call *ast.CallExpr, s Substitute, ok bool) {
	call, ok = converted(info, e).(*ast.CallExpr)
	if !ok || !isFloat32(info.TypeOf(e)) {
		return nil, s, false
	}
	name := ast.Unparen(call.Fun)
	if qualified, ok := name.(*ast.SelectorExpr); ok {
		name = qualified.Sel
	}
	id, _ := name.(*ast.Ident)
	if s, ok = SubstituteFor(info.Uses[id]); !ok {
		return nil, s, false
	}
	variables := 0
	for i, arg := range call.Args {
		if c := info.Types[arg].Value; c != nil {
			// A square is one product in float64, which is cheaper than any float32 power.
			if x, exact := constant.Float32Val(c); !exact || s.Narrow == "Pow" && i == 1 && x == 2 {
				return nil, s, false
			}
		} else if variables++; !isFloat32(info.TypeOf(converted(info, arg))) {
			return nil, s, false
		}
	}
	return call, s, variables > 0
}

// converted returns x if e is a conversion T(x), and otherwise nil.
func converted(info *types.Info, e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		return ast.Unparen(call.Args[0])
	}
	return nil
}

func isFloat32(t types.Type) bool { return t != nil && t.Underlying() == types.Typ[types.Float32] }

// narrowCall evaluates e if [Narrowed] accepts it.
func (m *machine) narrowCall(e ast.Expr) (results []value, ok bool) {
	call, s, ok := Narrowed(m.frame.info, e)
	if !ok {
		return nil, false
	}
	defer m.at(call.Pos())()
	args := m.values(call.Args...)
	for i, arg := range args {
		args[i] = m.convert(arg, types.Typ[types.Float32])
	}
	return []value{m.convert(m.maths(s.Narrow, args)[0], m.typeOf(e))}, true
}

// maths calls a function that a [Substitute] names.
func (m *machine) maths(name string, args []value) []value {
	for _, path := range []string{source.Kernels, preludePath} {
		if pkg := m.prog.Package(path); pkg != nil && pkg.Scope().Lookup(name) != nil {
			return m.invoke(&function{obj: pkg.Scope().Lookup(name).(*types.Func)}, args)
		}
	}
	m.refuse("this function needs %s, which cannot be loaded: import it, and run go mod vendor if you use that", source.Kernels)
	return nil
}
