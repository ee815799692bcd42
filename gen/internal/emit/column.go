package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/front"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/portable"
)

// columnName returns the name of a column function's compiled form, and takes it.
func (u *unit) columnName(fn *types.Func, args []string) (string, error) {
	if len(args) != 1 || !token.IsIdentifier(args[0]) {
		return "", u.prog.Refuse(fn.Pos(), "a column function needs a name for its compiled form: write //shoal:kernel Name")
	}
	name := args[0]
	if u.compiledNames[name] || u.prog.Root.Types.Scope().Lookup(name) != nil {
		return "", u.prog.Refuse(fn.Pos(), name+" is already declared: give the compiled form another name")
	}
	if types.Universe.Lookup(name) != nil || name == "_" || name == "init" {
		return "", u.prog.Refuse(fn.Pos(), name+" has a meaning in Go: give the compiled form another name")
	}
	u.names[name], u.compiledNames[name] = true, true
	return name, nil
}

// column writes a column function's checked form, and its portable twin.
func (w *writer) column(k *kernel) {
	doc := strings.TrimSpace(k.decl.Doc.Text())
	if rest, ok := strings.CutPrefix(doc, k.fn.Name()+" "); ok {
		doc = k.name + " " + rest
	} else if doc == "" {
		doc = fmt.Sprintf("%s is %s, compiled.", k.name, k.fn.Name())
	}
	w.printf("// %s", strings.ReplaceAll(doc, "\n", "\n// "))
	w.printf("func %s%s error {", k.name, w.params(k))
	w.printf("if %s != nil {\nreturn %[1]s\n}", w.name("Stale"))
	var parts string
	for i, o := range k.operands {
		if !o.Plain {
			parts += fmt.Sprintf("var %s = shoalimpl.PartAt[%s, %s](%q)\n", k.part(i), w.spell(o.param.Type()), k.layout.Words[i].Kind, o.Text)
			w.printf("if %s.Err != nil {\nreturn %[1]s.Err\n}", k.part(i))
		}
	}
	if computesFloats(k.Func) {
		w.printf("if shoalErr := shoalimpl.CheckThread(); shoalErr != nil {\nreturn shoalErr\n}")
	}
	w.checks(k)
	w.dispatch(k)
	w.printf("return nil\n}\n\n%s", parts)
	w.printf("// The source is kept in use.\nvar _ = %s\n", k.fn.Name())
	w.printf("func %s(%s) {\n%s}\n", k.symbol("Portable"), k.layout.Params(), portable.Column(k.Func, k.layout))
}

func computesFloats(f *ir.Func) (found bool) {
	ir.Walk(f.Body, func(v *ir.Value) { found = found || v.Type == ir.F32 || v.Type == ir.F64 })
	return found
}

// checks refuses unequal lengths, and any overlap that could show.
func (w *writer) checks(k *kernel) {
	over := k.Slices[0].Name
	for _, s := range k.Slices[1:] {
		if !s.Table {
			w.printf("if len(%s) != len(%s) {\nreturn shoalimpl.LengthError(%q, %q, len(%[1]s), %[5]q, len(%[2]s))\n}",
				k.param(s.Name), k.param(over), k.name, s.Name, over)
		}
	}
	for i, a := range k.Slices {
		for _, b := range k.Slices[i+1:] {
			test := "Overlap"
			// A tile stores every lane of each written column, even if its branches write only one of the two.
			hazard := a.Written && b.Written || k.Hazards[[2]string{a.Name, b.Name}]
			if !a.Table && !b.Table && !hazard && types.Identical(k.elem(a), k.elem(b)) {
				test = "Shifted"
			}
			if a.Written || b.Written {
				w.printf("if shoalimpl.%s(%s, %s) {\nreturn shoalimpl.OverlapError(%q, %q, %q)\n}",
					test, k.param(a.Name), k.param(b.Name), k.name, a.Name, b.Name)
			}
		}
	}
	if ir.Contains(k.Func.Body, ir.RowIndex, ir.Lookup, ir.Fetch) || slices.ContainsFunc(k.layout.Words, isLength) {
		for _, s := range k.Slices {
			w.printf("if len(%s) > math.MaxInt32 {\nreturn shoalimpl.LengthError(%q, %q, len(%[1]s), \"the limit\", math.MaxInt32)\n}",
				k.param(s.Name), k.name, s.Name)
		}
	}
}

func isLength(word ir.Mem) bool { return word.Kind == reflect.Slice }

func (k *kernel) elem(s front.Slice) types.Type {
	return k.fn.Scope().Lookup(s.Name).Type().Underlying().(*types.Slice).Elem()
}

// dispatch runs the rows in stretches that fit the budget of a call. Assembly does the whole tiles, the widest first.
// The twin does the rest, and any tile at which assembly stops: one that fails, or loops for too long.
func (w *writer) dispatch(k *kernel) {
	args, over := k.arguments(), k.param(k.Slices[0].Name)
	// Even the lightest tile waits for memory.
	tileCost := max(32, ir.DeepCost(k.Func.Main().Body))
	loops := ir.Contains(k.Func.Main().Body, ir.Loop)
	w.printf("for shoalRow := 0; shoalRow < len(%s); {", over)
	w.printf("shoalEnd := shoalRow + shoalimpl.Min(len(%s)-shoalRow, (shoalimpl.Budget/%d+1)*shoalimpl.MaxLanes)", over, 2*tileCost)
	w.printf("switch shoalimpl.Active() {")
	for i, isa := range slices.Backward(backend.AMD64.ISAs) {
		if w.printf("case shoalimpl.%s:", isa.Name); loops {
			w.printf("shoalFrom := shoalRow")
		}
		if w.printf("shoalRow = %s(shoalRow, shoalEnd%s)", k.symbol(isa.Name), args); loops {
			// The tiles before this one may have spent the budget, so it gets one of its own.
			w.printf("if shoalRow > shoalFrom {\nshoalimpl.SafePoint()\ncontinue\n}")
		}
		w.printf("shoalEnd = shoalimpl.Min(shoalEnd, shoalRow+%d)", isa.Lanes)
		if i > 0 {
			w.printf("if shoalEnd-shoalRow < %d {\nbreak\n}\nfallthrough", backend.AMD64.ISAs[i-1].Lanes)
		}
	}
	w.printf("}\nif shoalRow < shoalEnd {\n%s(shoalRow, shoalEnd%s)\n}", k.symbol("Portable"), args)
	w.printf("if shoalRow = shoalEnd; shoalRow < len(%s) {\nshoalimpl.SafePoint()\n}\n}", over)
}
