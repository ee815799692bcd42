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
	"github.com/shoal/shoal/gen/internal/source"
)

func columnName(prog *source.Program, fn *types.Func, args []string) (string, error) {
	if len(args) != 1 || !token.IsIdentifier(args[0]) {
		return "", prog.Refuse(fn.Pos(), "a column function needs a name for its compiled form: write //shoal:kernel Name")
	}
	if prog.Root.Types.Scope().Lookup(args[0]) != nil {
		return "", prog.Refuse(fn.Pos(), args[0]+" is already declared: give the compiled form another name")
	}
	for param := range fn.Signature().Params().Variables() {
		if name := param.Name(); name == "asm" || name == "shoalimpl" || name == "math" || strings.HasPrefix(name, "shoal") || types.Universe.Lookup(name) != nil && name != "max" {
			return "", prog.Refuse(param.Pos(), "generated code needs the name "+name+": rename the parameter")
		}
	}
	return args[0], nil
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
	w.printf("func %s%s error {", k.name, strings.TrimPrefix(types.TypeString(k.fn.Type(), w.qualify), "func"))
	w.printf("if shoalStale != nil {\nreturn shoalStale\n}")
	w.checks(k)
	w.dispatch(k)
	w.printf("return nil\n}\n")
	w.printf("// The source is kept in use.\nvar _ = %s\n", k.fn.Name())
	w.printf("func %s(%s) {\n%s}\n", k.symbol("Portable"), k.layout.Params(), portable.Column(k.Func, k.layout))
}

// checks refuses unequal lengths, and any overlap that could show.
func (w *writer) checks(k *kernel) {
	over := k.Slices[0].Name
	for _, s := range k.Slices[1:] {
		if !s.Table {
			w.printf("if len(%s) != len(%s) {\nreturn shoalimpl.LengthError(%q, %[1]q, len(%[1]s), %[2]q, len(%[2]s))\n}", s.Name, over, k.name)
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
				w.printf("if shoalimpl.%s(%s, %s) {\nreturn shoalimpl.OverlapError(%q, %[2]q, %[3]q)\n}", test, a.Name, b.Name, k.name)
			}
		}
	}
	if ir.Contains(k.Func.Body, ir.RowIndex, ir.Lookup, ir.Fetch) {
		for _, s := range k.Slices {
			w.printf("if len(%s) > math.MaxInt32 {\nreturn shoalimpl.LengthError(%q, %[1]q, len(%[1]s), \"the limit\", math.MaxInt32)\n}", s.Name, k.name)
		}
	}
}

func (k *kernel) elem(s front.Slice) types.Type {
	return k.fn.Scope().Lookup(s.Name).Type().Underlying().(*types.Slice).Elem()
}

// dispatch runs the rows in stretches that fit the budget of a call. Assembly does the whole tiles, the widest first.
// The twin does the rest, and any tile at which assembly stops: one that fails, or loops for too long.
func (w *writer) dispatch(k *kernel) {
	args := k.arguments()
	// Even the lightest tile waits for memory.
	tileCost := max(32, ir.DeepCost(k.Func.Main().Body))
	w.printf("for shoalRow := 0; shoalRow < len(%s); {", k.Slices[0].Name)
	w.printf("shoalEnd := shoalRow + min(len(%s)-shoalRow, (shoalimpl.Budget/%d+1)*shoalimpl.MaxLanes)", k.Slices[0].Name, 2*tileCost)
	w.printf("switch asm.Active() {")
	for i, isa := range slices.Backward(backend.AMD64.ISAs) {
		w.printf("case asm.%s:\nshoalRow = %s(shoalRow, shoalEnd%s)", isa.Name, k.symbol(isa.Name), args)
		w.printf("shoalEnd = min(shoalEnd, shoalRow+%d)", isa.Lanes)
		if i > 0 {
			w.printf("if shoalEnd-shoalRow < %d {\nbreak\n}\nfallthrough", backend.AMD64.ISAs[i-1].Lanes)
		}
	}
	w.printf("}\nif shoalRow < shoalEnd {\n%s(shoalRow, shoalEnd%s)\n}", k.symbol("Portable"), args)
	w.printf("if shoalRow = shoalEnd; shoalRow < len(%s) {\nshoalimpl.SafePoint()\n}\n}", k.Slices[0].Name)
}

// arguments returns what follows the rows in a call of any version of a column function.
func (k *kernel) arguments() (args string) {
	for _, view := range k.layout.Slices() {
		if args += ", shoalimpl.Base(" + view.Mem.Path + ")"; view.Use == ir.Table {
			args += ", len(" + view.Mem.Path + ")"
		}
	}
	for _, word := range k.layout.Words {
		args += ", " + wordArgument(word)
	}
	return args
}

// wordArgument returns Go for the bits of a parameter's word.
func wordArgument(word ir.Mem) string {
	switch word.Kind {
	case reflect.Slice:
		return "uint32(len(" + word.Path + "))"
	case reflect.Float32:
		return "math.Float32bits(float32(" + word.Path + "))"
	}
	return portable.Widened(word, word.Kind.String()+"("+word.Path+")")
}
