package source

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"

	"golang.org/x/tools/go/packages"
)

// With runs use on the program with other text for its root package, as Load would give it but a thousand times faster.
// It does nothing if the text does not parse.
func (p *Program) With(text string, use func()) {
	root, name := p.Root, p.Root.GoFiles[0]
	file, err := parser.ParseFile(p.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	defer p.Fset.RemoveFile(p.Fset.File(file.FileStart))
	if err != nil {
		return
	}
	pkg := &packages.Package{
		Name: root.Name, PkgPath: root.PkgPath, Dir: root.Dir, Module: root.Module, Syntax: []*ast.File{file},
		TypesInfo: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Instances: map[*ast.Ident]types.Instance{}, Selections: map[*ast.SelectorExpr]*types.Selection{}, Implicits: map[ast.Node]types.Object{},
		},
	}
	config := types.Config{Importer: p, Error: func(err error) { pkg.TypeErrors = append(pkg.TypeErrors, err.(types.Error)) }} //nolint:errorlint // As documented.
	pkg.Types, _ = config.Check(pkg.PkgPath, p.Fset, pkg.Syntax, pkg.TypesInfo)
	p.Root, p.files[name] = pkg, newFile([]byte(text))
	p.Add(pkg)
	defer func() {
		for obj := range maps.Values(pkg.TypesInfo.Defs) {
			delete(p.decls, obj)
		}
		p.Root = root
	}()
	use()
}
