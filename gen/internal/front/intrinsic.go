package front

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/types"

	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/source"
)

//go:embed prelude/prelude.go
var preludeSource string

//go:embed prelude/bits.go
var bitsSource string

const preludePath = "shoalgen/prelude"

func loadPrelude(prog *source.Program) error {
	if prog.Package(preludePath) != nil {
		return nil
	}
	file, err := parser.ParseFile(prog.Fset, "prelude.go", preludeSource, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	bits, err := parser.ParseFile(prog.Fset, "bits.go", bitsSource, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	pkg := &packages.Package{PkgPath: preludePath, Syntax: []*ast.File{file, bits}, TypesInfo: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	if pkg.Types, err = (&types.Config{Importer: prog}).Check(preludePath, prog.Fset, pkg.Syntax, pkg.TypesInfo); err != nil {
		return err
	}
	prog.Add(pkg)
	return nil
}

// prelude calls a function of package prelude.
func (m *machine) prelude(name string, args ...value) []value {
	return m.invoke(&function{obj: m.prog.Package(preludePath).Scope().Lookup(name).(*types.Func)}, args)
}

var floatIntrinsics = map[string]ir.Value{
	"math.Sqrt":        {Op: ir.Sqrt},
	"math.Abs":         {Op: ir.Abs},
	"math.Floor":       {Op: ir.Round, Imm: ir.Down},
	"math.Ceil":        {Op: ir.Round, Imm: ir.Up},
	"math.Trunc":       {Op: ir.Round, Imm: ir.ToZero},
	"math.RoundToEven": {Op: ir.Round, Imm: ir.ToEven},
}

// intrinsic evaluates a function whose source the compiler does not read.
func (m *machine) intrinsic(fn *types.Func, args []value) (results []value, ok bool) {
	result := func() types.Type { return fn.Signature().Results().At(0).Type() }
	switch name := fn.FullName(); name {
	case "math.Float32bits":
		return []value{scalar(result(), m.To(ir.Bitcast, ir.I32, args[0].lo()))}, true
	case "math.Float32frombits":
		return []value{scalar(result(), m.To(ir.Bitcast, ir.F32, args[0].lo()))}, true
	case "math.Float64bits":
		lo, hi := m.Halves(args[0].lo())
		return []value{m.integer(result(), lo, hi)}, true
	case "math.Float64frombits":
		return []value{scalar(result(), m.Do(ir.Join, args[0].lo(), m.hi(args[0])))}, true
	case "math.FMA", source.Kernels + ".FMA":
		return []value{scalar(result(), m.Do(ir.FMA, args[0].lo(), args[1].lo(), args[2].lo()))}, true
	case "math/bits.Mul32":
		x, y := args[0].lo(), args[1].lo()
		return []value{scalar(result(), m.Do(ir.MulHi, x, y)), scalar(result(), m.Do(ir.Mul, x, y))}, true
	case "math.IsNaN", "math.IsInf", "math.Inf", "math.NaN", "math.Signbit", "math.Copysign":
		return m.prelude(fn.Name(), args...), true
	case "(" + source.Module + "/step.Column[T]).At":
		t, isTable := m.static(args[0]).(*table)
		if !isTable || !t.whole {
			m.refuse("a step.Column that is not a field of a port: keep it in one")
		}
		return []value{m.address(m.columnPlace(t.path, t.elem, true))}, true
	default:
		if fn.Pkg().Path() == "math/bits" {
			return m.bits(fn, args), true
		}
		if s, ok := substitutes[name]; ok {
			return m.maths(s.Wide, args), true
		}
		op, ok := floatIntrinsics[name]
		if !ok {
			return nil, false
		}
		op.Type, op.Args = ir.F64, []*ir.Value{args[0].lo()}
		return []value{scalar(result(), m.Emit(op))}, true
	}
}

// bits calls the prelude's form of a function of math/bits. That for a uint is the one for 64 bits.
func (m *machine) bits(fn *types.Func, args []value) []value {
	name := fn.Name()
	if fn.Signature().Params().At(0).Type() == types.Typ[types.Uint] {
		name += "64"
	}
	if m.prog.Package(preludePath).Scope().Lookup(name) == nil {
		m.declOf(fn) // A function that a later Go has added is refused.
	}
	results := m.prelude(name, args...)
	for i := range results {
		results[i].typ = fn.Signature().Results().At(i).Type()
	}
	return results
}
