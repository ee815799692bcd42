package emit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/gen/internal/source"
)

// standardImports are the packages that the stages name in the Go that they print. Where the modeller's package has one
// of these names, the import gets another, and so does each use of it.
var standardImports = map[string]string{
	"embed": "embed", "math": "math", "reflect": "reflect", "testing": "testing", "unsafe": "unsafe",
	"shoalimpl":  source.Impl,
	"columntest": source.Module + "/kernels/columntest",
	"ruletest":   source.Module + "/layer/ruletest",
}

// neededBuiltins are those that the stages print. No package has a good reason to shadow one, unlike min and max.
var neededBuiltins = strings.Fields(
	"bool error false float32 float64 int int16 int32 int64 int8 len nil panic true uint uint16 uint32 uint64 uint8 uintptr")

// writer collects a Go file's declarations, and works out its imports.
type writer struct {
	bytes.Buffer
	*unit
	imports map[string]string // Paths by the names in the text; those that go unused are left out.
	// builtins lists the needed ones that the file has used, once it is finished.
	builtins []string
}

func (u *unit) newWriter() *writer { return &writer{unit: u, imports: maps.Clone(standardImports)} }

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// spell returns Go for a type, and imports what it names.
func (w *writer) spell(t types.Type) string { return types.TypeString(t, w.qualify) }

// qualify is a [types.Qualifier].
func (w *writer) qualify(pkg *types.Package) string {
	if pkg == w.prog.Root.Types {
		return ""
	}
	name := pkg.Name()
	for w.imports[name] != pkg.Path() && (w.imports[name] != "" || w.names[name] || isReserved(name)) {
		name += "_"
		if isReserved(name) {
			name = "their" + name
		}
	}
	w.imports[name] = pkg.Path()
	return name
}

// isReserved tells whether generated code may need a name for itself, within a function or a file.
func isReserved(name string) bool {
	return standardImports[strings.TrimRight(name, "_")] != "" || slices.Contains(neededBuiltins, name) ||
		strings.HasPrefix(name, "shoal") && name != "shoal"
}

// file returns the formatted file, under a build constraint unless that is empty.
func (w *writer) file(constraint string) ([]byte, error) {
	text, used, err := w.resolve()
	if err != nil {
		return nil, err
	}
	var groups [2][]string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		group, spec := 0, strconv.Quote(used[name])
		if strings.Contains(spec, ".") {
			group = 1
		}
		if path.Base(used[name]) != name {
			spec = name + " " + spec
		}
		groups[group] = append(groups[group], spec)
	}
	if len(used) > 0 {
		text = "import (\n" + strings.Join(groups[0], "\n") + "\n\n" + strings.Join(groups[1], "\n") + "\n)\n\n" + text
	}
	return w.format(constraint, text)
}

func (u *unit) format(constraint, body string) ([]byte, error) {
	if constraint != "" {
		constraint = "//go:build " + constraint + "\n\n"
	}
	return format.Source([]byte(source.Header + "\n\n" + constraint + "package " + u.prog.Root.Name + "\n\n" + body))
}

// resolve returns the text with names for its imports that the package leaves free, and the paths of those imports.
func (w *writer) resolve() (text string, used map[string]string, err error) {
	const clause = "package p\n"
	parsed, err := parser.ParseFile(token.NewFileSet(), "", clause+w.String(), parser.SkipObjectResolution)
	if err != nil {
		return "", nil, fmt.Errorf("internal error: %w", err)
	}
	var out strings.Builder
	copied, used := 0, map[string]string{}
	for node := range ast.Preorder(parsed) {
		switch node := node.(type) {
		case *ast.Ident:
			if slices.Contains(neededBuiltins, node.Name) && !slices.Contains(w.builtins, node.Name) {
				w.builtins = append(w.builtins, node.Name)
			}
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && w.imports[pkg.Name] != "" {
				name, at := w.names.Free(pkg.Name), int(pkg.Pos()-parsed.FileStart)-len(clause)
				out.Write(w.Bytes()[copied:at])
				out.WriteString(name)
				copied, used[name] = at+len(pkg.Name), w.imports[pkg.Name]
			}
		}
	}
	out.Write(w.Bytes()[copied:])
	for _, name := range w.builtins {
		if clash := w.prog.Root.Types.Scope().Lookup(name); clash != nil {
			return "", nil, w.prog.Refuse(clash.Pos(), "generated code needs Go's builtin "+name+": rename this")
		}
	}
	return out.String(), used, nil
}
