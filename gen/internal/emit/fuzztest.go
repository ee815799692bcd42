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

// ruleTest and columnTest write the tests that hold a kernel's assembly against its twin and its source.
func (w *writer) ruleTest(k *kernel, references *reference) {
	fuzz, against, agent := "Fuzz", "", w.spell(k.agent())
	if method, ok := references.of(k); !ok {
		fuzz, against = "FuzzAgainst", "nil, "
	} else if method != k.fn.Name() {
		rule, r := k.symbol("ReferenceRule"), w.name("R")
		w.printf("type %s %s\n", rule, k.name)
		w.printf("func (%s *%s) Step(%[1]sA *%[3]s, %[1]sC %[4]s) { (*%[5]s)(%[1]s).%[6]s(%[1]sA, %[1]sC) }\n",
			r, rule, agent, w.spell(k.fn.Signature().Params().At(1).Type()), k.name, method)
		step := w.qualify(w.prog.Package(source.Module + "/step"))
		fuzz, against = "FuzzAgainst", fmt.Sprintf("func(%s *%s) %s.Rule[%s] { return (*%s)(%[1]s) }, ", r, k.name, step, agent, rule)
	}
	w.printf("func %s(%s *testing.F) {", w.names.Free("FuzzShoal_"+k.name), w.name("F"))
	wirings := strings.Join(w.wirings(k.fn.Signature().Recv().Type()), "")
	w.printf("ruletest.%s[%s, %s](%s, %s%s,%s\n)\n}\n", fuzz, k.name, agent, w.name("F"), against, compared(k.Func), wirings)
}

func (w *writer) columnTest(k *kernel, references *reference) {
	plain, ok := references.of(k)
	w.printf("func %s(%s *testing.F) {\ncolumntest.Fuzz(%[2]s, columntest.Func{", w.names.Free("FuzzShoal_"+k.name), w.name("F"))
	if !ok {
		plain = k.fn.Name()
		w.printf("SourceDiffers: true,")
	}
	w.printf("Source: reflect.ValueOf(%s),\nCompiled: reflect.ValueOf(%s),", plain, k.name)
	loops := ir.Contains(k.Func.Main().Body, ir.Loop)
	params, over := w.params(k), k.param(k.Slices[0].Name)
	args := "(0, len(" + over + ")" + k.arguments() + ")"
	w.printf("Assembly: reflect.ValueOf(func%s int {\ncolumntest.Dirty()\nswitch shoalimpl.Active() {", params)
	for _, isa := range backend.AMD64.ISAs {
		// It takes two calls, as a long column does.
		first := fmt.Sprintf("%s(0, len(%s)/3%s)", k.symbol(isa.Name), over, k.arguments())
		w.printf("case shoalimpl.%s:\nreturn %s(%s, len(%s)%s)", isa.Name, k.symbol(isa.Name), first, over, k.arguments())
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
