package emit

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/types"
	"slices"
	"strings"

	"github.com/shoal/shoal/gen/internal/origin"
	"github.com/shoal/shoal/gen/internal/source"
)

// typeChecks writes declarations that stop compiling if a type or a promoted method changes outside the watched files.
func (w *writer) typeChecks(watched []watch) {
	var checks []string
	for _, o := range watched {
		for _, pin := range o.Types {
			checks = append(checks, w.pin(pin))
		}
		for _, p := range o.Promotions {
			checks = append(checks, w.promotion(p))
		}
	}
	for i, check := range checks {
		if slices.Index(checks, check) == i {
			w.printf("%s\n", check)
		}
	}
}

func (w *writer) pin(pin origin.Pin) string {
	form := "var _ = (*%[2]s)((*%[1]s)(nil))"
	if _, ok := pin.Type.(*types.Alias); ok {
		form = "var _ *%[2]s = (*%[1]s)(nil)"
	}
	return fmt.Sprintf("// If this does not compile, the type has changed: run go generate.\n"+form, w.spell(pin.Type), w.spell(pin.Is))
}

// promotion puts a field of the same name beside the type, one level nearer than the type's own member. That field stays
// the only nearest one until the type gets a nearer member.
func (w *writer) promotion(p origin.Promotion) string {
	receiver, typ := "", w.spell(p.Type)
	if n := p.Type.TypeParams().Len(); n > 0 && p.Type.TypeArgs() == nil {
		// A method's receiver declares type parameters without repeating their constraints.
		var params []string
		for i := range n {
			params = append(params, w.name(fmt.Sprint("Param", i)))
		}
		typ = p.Type.Obj().Name() + "[" + strings.Join(params, ", ") + "]"
		receiver = "(*" + typ + ")"
	}
	text := fmt.Sprintf("// If this does not compile, %s has been overridden: run go generate.\nfunc %s _() {\n", p.Name, receiver)
	text += fmt.Sprintf("type %s = %s\n", w.name("Checked"), typ)
	inner := p.Name + " shoalimpl.Promoted"
	for depth := range p.Depth {
		level := w.name(fmt.Sprint("Level", depth))
		text, inner = text+fmt.Sprintf("type %s struct{ %s }\n", level, inner), level
	}
	return text + fmt.Sprintf("var _ shoalimpl.Promoted = struct{ %s; %s }{}.%s\n}", w.name("Checked"), inner, p.Name)
}

// checkFiles adds the file that only a build with all the watched files has, and if need be the one for other builds.
func (u *unit) checkFiles(files map[string][]byte, watched []watch) (err error) {
	var digests string
	var sources []*ast.File
	var builtins []string
	for _, o := range watched {
		digests += fmt.Sprintf("%s = %#x\n", o.checks, u.checksDigest(o.Origin))
		builtins = append(builtins, o.Builtins...)
		for _, file := range o.Files {
			if !slices.Contains(sources, file) {
				sources = append(sources, file)
			}
		}
	}
	constants := func(leftOut string) string {
		return fmt.Sprintf("const (\n%s%s = %q\n)\n", digests, u.name("LeftOut"), leftOut)
	}
	present := ""
	if condition, names := origin.Constraint(u.prog, sources); condition != nil {
		present = condition.String()
		absent := constraint.Expr(&constraint.NotExpr{X: condition})
		if not, ok := condition.(*constraint.NotExpr); ok {
			absent = not.X // A constraint may not hold a double negation.
		}
		if files[tagsFile], err = u.format(absent.String(), constants(strings.Join(names, " and "))); err != nil {
			return err
		}
	}
	files[checkFile], err = u.format(present, u.reserve(builtins)+constants(""))
	return err
}

// reserve keeps the package from declaring those names. Go lets no import share its name with a package-level declaration.
func (u *unit) reserve(builtins []string) string {
	var imports, uses string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(builtins))) {
		// What a test shadows stays a builtin in the program, and no other file can declare it as well.
		if !u.inTests[name] {
			imports += fmt.Sprintf("%s %q\n", name, source.Impl)
			uses += fmt.Sprintf("_ %s.Promoted\n", name)
		}
	}
	if imports == "" {
		return ""
	}
	return "// The kernels were compiled with these as Go's builtins. If the package has come to declare one, run go generate.\n" +
		"import (\n" + imports + ")\n\ntype (\n" + uses + ")\n\n"
}
