package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// file is a source file that kernels can use.
type file struct {
	text   string
	lines  []string
	shared bool
	pkg    *packages.Package
}

func newFile(text []byte) *file {
	return &file{text: string(text), lines: strings.Split(string(text), "\n"), shared: HasSharedLine(text)}
}

var sharedLine = regexp.MustCompile(`(?m)^//shoal:shared\r?$`)

// HasSharedLine tells whether a file offers its declarations to the kernels of other packages.
func HasSharedLine(text []byte) bool {
	return bytes.Contains(text, []byte("//shoal:shared")) && sharedLine.Match(text)
}

// isGenerated looks past the name, since a modeller's file may be called shoal_genes.go.
func isGenerated(name string, text []byte) bool {
	return strings.HasPrefix(filepath.Base(name), GeneratedPrefix) && bytes.Contains(text, []byte(Header))
}

// FileName returns the path of a file, whatever its //line directives say.
func (p *Program) FileName(f *ast.File) string { return p.Fset.File(f.FileStart).Name() }

// Text returns what was read from a file of the root package, or from a shared one.
func (p *Program) Text(f *ast.File) string { return p.files[p.FileName(f)].text }

// IsShared tells whether a file is marked //shoal:shared.
func (p *Program) IsShared(f *ast.File) bool {
	file := p.files[p.FileName(f)]
	return file != nil && file.shared
}

// SharedFiles lists a package's files that are marked //shoal:shared.
func (p *Program) SharedFiles(pkg *packages.Package) []*ast.File {
	return slices.DeleteFunc(slices.Clone(pkg.Syntax), func(f *ast.File) bool { return !p.IsShared(f) })
}

func isShoals(pkg *packages.Package) bool {
	return pkg != nil && pkg.Module != nil && pkg.Module.Path == Module
}

// IsInternal tells whether a package is closed to other modules.
func IsInternal(pkg *types.Package) bool { return strings.Contains(pkg.Path()+"/", "/internal/") }

// IsLibrary tells whether shoalimpl.Version stands for a package: one of shoal's that is internal or has shared files.
// The root package counts only if it has shared files.
func (p *Program) IsLibrary(of *types.Package) bool {
	if of == nil || !isShoals(p.packages[of.Path()]) {
		return false
	}
	return IsInternal(of) && of != p.Root.Types || slices.ContainsFunc(p.packages[of.Path()].Syntax, p.IsShared)
}

// Unshared explains why a kernel cannot use an object of another package.
func Unshared(obj types.Object) string {
	return fmt.Sprintf("%s.%s is not shared, so an edit to it would go unnoticed: put the line //shoal:shared in its file "+
		"and run shoalgen in its package, or copy it beside the kernel", obj.Pkg().Name(), obj.Name())
}

// Names is a set of package-level names.
type Names map[string]bool

// Free returns name, with as many underscores added as keep it out of the set.
func (n Names) Free(name string) string {
	for n[name] {
		name += "_"
	}
	return name
}

// Declared returns the names that a package's authors have declared, in any build, and those among them that tests declare.
func (p *Program) Declared(pkg *packages.Package) (all, inTests Names, err error) {
	all, inTests = Names{}, Names{}
	files := map[string]*ast.File{}
	for _, f := range pkg.Syntax {
		if name := p.FileName(f); pkg == p.Root || !strings.HasPrefix(filepath.Base(name), GeneratedPrefix) {
			files[filepath.Base(name)] = f
		}
	}
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if files[name] != nil || !strings.HasSuffix(name, ".go") {
			continue
		}
		// A file that cannot be read or parsed is in no build that works. An editor's lock file is one.
		if text, err := os.ReadFile(filepath.Join(pkg.Dir, name)); err == nil && !isGenerated(name, text) {
			if f, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); f.Name.Name == pkg.Name {
				files[name] = f
			}
		}
	}
	for name, f := range files {
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				continue
			}
			for _, id := range declaredNames(decl) {
				if all[id.Name] = true; strings.HasSuffix(name, "_test.go") {
					inTests[id.Name] = true
				}
			}
		}
	}
	return all, inTests, nil
}
