// Package source loads a package and all that it imports as typed syntax, and keeps track of which files kernels came from.
package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// Module is shoal's module path.
const Module = "github.com/shoal/shoal"

// GeneratedPrefix starts the name of every file that the generator writes beside kernels.
const GeneratedPrefix = "shoal_gen"

// Program is a package with its dependencies.
type Program struct {
	Fset *token.FileSet
	Root *packages.Package

	packages map[string]*packages.Package
	decls    map[types.Object]Decl
	lines    map[string][]string
}

// Decl is a package-level declaration.
type Decl struct {
	Node    ast.Decl
	File    *ast.File
	Package *packages.Package
}

// Load reads the package in dir, as amd64 sees it and without its generated code.
// Type errors are no reason to fail yet: other files may call what is about to be generated.
func Load(dir string) (*Program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	p := &Program{
		Fset:     token.NewFileSet(),
		packages: map[string]*packages.Package{},
		decls:    map[types.Object]Decl{},
		lines:    map[string][]string{},
	}
	var mu sync.Mutex
	inRoot := func(name string) bool {
		info, err := os.Stat(filepath.Dir(name))
		return err == nil && os.SameFile(info, root)
	}
	loaded, err := packages.Load(&packages.Config{
		Dir:  dir,
		Fset: p.Fset,
		Env:  append(os.Environ(), "GOARCH=amd64", "GOOS=linux", "CGO_ENABLED=0"),
		Mode: packages.LoadAllSyntax | packages.NeedModule,
		ParseFile: func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
			own := inRoot(name)
			if own && strings.HasPrefix(filepath.Base(name), GeneratedPrefix) {
				return parser.ParseFile(fset, name, text, parser.PackageClauseOnly)
			}
			if !own && !isShared(text) {
				return parseSignatures(fset, name, text)
			}
			mu.Lock()
			p.lines[name] = strings.Split(string(text), "\n")
			mu.Unlock()
			return parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		},
	}, ".", Impl, "math")
	if err != nil {
		return nil, err
	}
	for pkg := range packages.Postorder(loaded) {
		p.Add(pkg)
	}
	for _, pkg := range loaded {
		if len(pkg.GoFiles) > 0 && inRoot(pkg.GoFiles[0]) {
			p.Root = pkg
		}
	}
	return p, p.check(dir)
}

func (p *Program) check(dir string) error {
	if p.Root == nil {
		return fmt.Errorf("no Go package in %s: is it inside a module?", dir)
	}
	var errs []error
	for _, err := range p.Root.Errors {
		if err.Kind == packages.ParseError {
			errs = append(errs, err)
		}
	}
	if impl := p.Package(Impl); impl == nil || impl.Scope().Lookup("Frame") == nil {
		errs = append(errs, fmt.Errorf("cannot load shoal from %s: run go get %s", dir, Module))
	}
	for _, name := range p.Root.IgnoredFiles {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err == nil && slices.ContainsFunc(file.Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == `"C"` }) {
			errs = append(errs, fmt.Errorf("%s uses cgo, and Go allows no assembly beside it: move the kernels to a package of their own", name))
		}
	}
	return errors.Join(errs...)
}

// parseSignatures drops function bodies. Kernels cannot call them, and checking them would take most of the time.
func parseSignatures(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
	return file, err
}

// Add indexes a package's declarations.
func (p *Program) Add(pkg *packages.Package) {
	p.packages[pkg.PkgPath] = pkg
	for _, file := range pkg.Syntax {
		for _, node := range file.Decls {
			for _, name := range declaredNames(node) {
				if obj := pkg.TypesInfo.Defs[name]; obj != nil {
					p.decls[obj] = Decl{node, file, pkg}
				}
			}
		}
	}
}

func declaredNames(decl ast.Decl) (names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		names = append(names, decl.Name)
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

// Package returns the types of a loaded package, or nil.
func (p *Program) Package(path string) *types.Package {
	if pkg := p.packages[path]; pkg != nil {
		return pkg.Types
	}
	return nil
}

// Import makes a Program a [types.Importer].
func (p *Program) Import(path string) (*types.Package, error) {
	if pkg := p.Package(path); pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("package %s is not loaded", path)
}

// DeclOf finds the declaration of a package-level object or a method.
func (p *Program) DeclOf(obj types.Object) (Decl, bool) {
	decl, ok := p.decls[obj]
	return decl, ok
}

// Line returns the text of the line at pos, or "" if kernels cannot use its file.
func (p *Program) Line(pos token.Position) string {
	if lines := p.lines[pos.Filename]; pos.Line >= 1 && pos.Line <= len(lines) {
		return strings.TrimSpace(lines[pos.Line-1])
	}
	return ""
}

// TypeError returns the first type error inside a declaration, or nil.
func (d Decl) TypeError() *types.Error {
	for _, err := range d.Package.TypeErrors {
		if err.Pos >= d.Node.Pos() && err.Pos < d.Node.End() {
			return &err
		}
	}
	return nil
}

// BrokenDeclarations reports the type errors in the root package's types and constants. Go reports none where they are
// used, so a kernel is refused there for a reason that would puzzle.
func (p *Program) BrokenDeclarations() error {
	var errs []error
	for _, file := range p.Root.Syntax {
		for _, node := range file.Decls {
			if group, ok := node.(*ast.GenDecl); ok && group.Tok != token.VAR {
				if err := (Decl{node, file, p.Root}).TypeError(); err != nil {
					errs = append(errs, p.Refuse(err.Pos, err.Msg))
				}
			}
		}
	}
	return errors.Join(errs...)
}

// Directive returns what follows //shoal:name in a comment, and whether it is there.
func Directive(doc *ast.CommentGroup, name string) (args []string, found bool) {
	if doc == nil {
		return nil, false
	}
	for _, c := range doc.List {
		if words := strings.Fields(c.Text); words[0] == "//shoal:"+name {
			args, found = append(args, words[1:]...), true
		}
	}
	return args, found
}

// Refusal is source that the compiler cannot take.
type Refusal struct {
	Pos token.Position
	// Reason names the construct, and a way round.
	Reason string
	// Via lists the calls that led there, innermost first.
	Via []token.Position
}

func (r *Refusal) Error() string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s: %s", r.Pos, r.Reason)
	for _, call := range r.Via {
		fmt.Fprintf(&s, "\n\tcalled from %s", call)
	}
	return s.String()
}

// Refuse returns a [Refusal].
func (p *Program) Refuse(pos token.Pos, reason string) *Refusal {
	return &Refusal{Pos: p.Fset.Position(pos), Reason: reason}
}
