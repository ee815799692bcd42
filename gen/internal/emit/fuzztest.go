package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/pass"
	"github.com/shoal/shoal/gen/internal/portable"
	"github.com/shoal/shoal/gen/internal/source"
)

// fuzzTests returns the file that holds each kernel's assembly against its twin and its source.
func fuzzTests(prog *source.Program, kernels []*kernel) ([]byte, error) {
	w := newWriter(prog)
	w.imports["testing"] = "testing"
	w.imports["ruletest"] = source.Module + "/layer/ruletest"
	w.imports["columntest"] = source.Module + "/kernels/columntest"
	for _, k := range kernels {
		if k.isRule() {
			w.ruleTest(k)
		} else {
			w.columnTest(k)
		}
	}
	return w.file("")
}

func (w *writer) ruleTest(k *kernel) {
	wirings := wirings{writer: w, seen: map[types.Type]bool{}}
	wirings.find(k.fn.Signature().Recv().Type())
	agent := types.Unalias(k.fn.Signature().Params().At(0).Type()).(*types.Pointer).Elem()
	w.printf("func FuzzShoal_%s(shoalF *testing.F) {", k.name)
	w.printf("ruletest.Fuzz[%s, %s](shoalF, %s,%s\n)\n}\n", k.name, types.TypeString(agent, w.qualify), compared(k.Func), strings.Join(wirings.calls, ""))
}

// wirings collects a call of package ruletest for each type of port in a rule.
type wirings struct {
	*writer
	seen  map[types.Type]bool
	calls []string
}

// wiredPorts are the types for which ruletest has a function of the same name.
var wiredPorts = map[string][]string{
	source.Module + "/deferred": {"Births"},
	source.Module + "/messaging": {
		"In", "Out", "In2D", "Out2D", "In3D", "Out3D", "GridIn2D", "GridOut2D", "GridIn3D", "GridOut3D",
		"BucketIn", "BucketOut", "ClaimIn", "ClaimOut",
	},
}

func (w *wirings) find(t types.Type) {
	if t = types.Unalias(t); w.seen[t] {
		return
	}
	w.seen[t] = true
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil && wiredPorts[named.Obj().Pkg().Path()] != nil {
		if slices.Contains(wiredPorts[named.Obj().Pkg().Path()], named.Obj().Name()) {
			w.add(named)
		}
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			w.find(field.Type())
		}
	case interface{ Elem() types.Type }:
		w.find(t.Elem())
	}
}

func (w *wirings) add(port *types.Named) {
	call := "\nruletest." + port.Obj().Name()
	for arg := range port.TypeArgs().Types() {
		if named, ok := types.Unalias(arg).(*types.Named); ok && !named.Obj().Exported() && named.Obj().Pkg() != w.prog.Root.Types {
			return // It cannot be named here, so the rule's own set-up must wire it.
		}
		call += "[" + types.TypeString(arg, w.qualify) + "]"
	}
	if call += "(),"; !slices.Contains(w.calls, call) {
		w.calls = append(w.calls, call)
	}
}

func (w *writer) columnTest(k *kernel) {
	w.printf("func FuzzShoal_%s(shoalF *testing.F) {\ncolumntest.Fuzz(shoalF, columntest.Func{", k.name)
	w.printf("Source: reflect.ValueOf(%s),\nCompiled: reflect.ValueOf(%s),", k.fn.Name(), k.name)
	loops := ir.Contains(k.Func.Main().Body, ir.Loop)
	params := strings.TrimPrefix(types.TypeString(k.fn.Type(), w.qualify), "func")
	args := "(0, len(" + k.Slices[0].Name + ")" + k.arguments() + ")"
	w.printf("Assembly: reflect.ValueOf(func%s int {\ncolumntest.Dirty()\nswitch asm.Active() {", params)
	for _, isa := range backend.AMD64.ISAs {
		// It takes two calls, as a long column does.
		first := fmt.Sprintf("%s(0, len(%s)/3%s)", k.symbol(isa.Name), k.Slices[0].Name, k.arguments())
		w.printf("case asm.%s:\nreturn %s(%s, len(%s)%s)", isa.Name, k.symbol(isa.Name), first, k.Slices[0].Name, k.arguments())
	}
	w.printf("}\nreturn 0\n}),")
	if loops {
		w.printf("Bounded: reflect.ValueOf(func%s {\n%s%s\n}),", params, k.symbol("Bounded"), args)
	}
	w.printf("Params: []columntest.Param{")
	for param := range k.fn.Signature().Params().Variables() {
		w.printf("{Name: %q, Use: columntest.%s},", param.Name(), k.use(param))
	}
	w.printf("},\nCompared: %s,\n})\n}\n", compared(k.Func))
	if loops {
		w.printf("func %s(%s) {\n%s}\n", k.symbol("Bounded"), k.layout.Params(), portable.Column(bounded(k.Func), k.layout))
	}
}

// use names the columntest.Use of a parameter.
func (k *kernel) use(param *types.Var) string {
	for _, s := range k.Slices {
		switch {
		case s.Name != param.Name():
		case s.Table:
			return "Table"
		case s.Written:
			return "Written"
		default:
			return "Read"
		}
	}
	return "Scalar"
}

// bounded makes a column function fail where a loop runs on. Go cannot stop a function from outside, and random inputs
// send many a loop on for ever.
func bounded(f *ir.Func) *ir.Func {
	const endless = "a loop runs on" // As columntest.Endless.
	return pass.Prune(ir.Rewrite(f, false, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Loop || old.Imm != ir.While {
			return false
		}
		limit := int32(300)
		if slices.ContainsFunc(old.Body, func(v *ir.Value) bool { return v.Op == ir.Loop && v.Imm == ir.Span }) {
			limit = 2 // Each round is up to ir.MaxSpan iterations.
		}
		r.CopyRegion(old, nil, func() {
			rounds := r.Phi(r.Of(old), r.Int(0), true)
			rounds.Args[1] = r.Do(ir.Add, rounds, r.Int(1))
			r.Emit(ir.Value{Op: ir.Fault, Text: endless, Args: []*ir.Value{r.Do(ir.Eq, rounds, r.Int(limit))}})
			r.Body(old.Body)
		})
		return true
	}))
}
