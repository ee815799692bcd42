// Package origin finds all that generated code depends on, so that a change to any of it can be noticed.
//
// The files that hold those declarations are hashed. That leaves four ways to change a kernel's meaning from outside them,
// each of which gets a check that the Go compiler makes: a build may leave one of the files out, a new declaration may
// shadow a builtin or override a promoted method, and another package may change one of its types.
package origin

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/shoal/shoal/gen/internal/source"
)

// Origin is what some of a package's declarations depend on.
type Origin struct {
	Files      []*ast.File         // The package's own, in order of name.
	Packages   []*packages.Package // Others, each of which watches its shared files; in order of path.
	Builtins   []string            // Sorted.
	Types      []Pin
	Promotions []Promotion
}

// OfKernels follows the objects that the root package's kernels used to all the declarations behind them.
func OfKernels(prog *source.Program, used []types.Object) (Origin, error) {
	t := newTracer(prog, prog.Root)
	for _, obj := range used {
		t.follow(obj, nil, needed)
	}
	return t.origin(), t.err
}

// OfShared returns the origin of a package's shared files. It is the same whether or not that package is the root.
func OfShared(prog *source.Program, pkg *packages.Package) Origin {
	t := newTracer(prog, pkg)
	t.sharing = true
	for _, file := range prog.SharedFiles(pkg) {
		t.files[file] = true
		for _, node := range file.Decls {
			t.enter(source.Decl{Node: node, File: file, Package: pkg})
		}
	}
	// What a kernel may not use is refused when one does.
	return t.origin()
}

// DigestFunc returns the name of the function by which a package with shared files tells of them, and whether it has been generated.
func DigestFunc(prog *source.Program, pkg *packages.Package) (name string, exists bool, err error) {
	declared, _, err := prog.Declared(pkg)
	name = declared.Free("ShoalDigest")
	return name, pkg.Types.Scope().Lookup(name) != nil, err
}

type tracer struct {
	*source.Program
	home    *packages.Package
	sharing bool              // Whether only home's shared files are watched, and all of each.
	in      *packages.Package // Of the declaration in hand.
	err     error

	seen      map[ast.Decl]bool
	files     map[*ast.File]bool
	others    map[*packages.Package]bool // With whether each has been generated.
	builtins  map[string]bool
	pins      []Pin
	pinned    map[string]bool
	selectors map[string]bool // The names after a dot.
	operands  []types.Type    // The types of the expressions in home's declarations.

	// A field's type counts only once the field is used, so that a rule may hold a logger, say, from any file.
	usedFields map[token.Pos]bool
	idleFields map[token.Pos]func()
}

func newTracer(prog *source.Program, home *packages.Package) *tracer {
	return &tracer{
		Program: prog, home: home, in: home,
		seen: map[ast.Decl]bool{}, files: map[*ast.File]bool{}, others: map[*packages.Package]bool{},
		builtins: map[string]bool{}, pinned: map[string]bool{}, selectors: map[string]bool{},
		usedFields: map[token.Pos]bool{}, idleFields: map[token.Pos]func(){},
	}
}

func (t *tracer) origin() Origin {
	o := Origin{Builtins: slices.Sorted(maps.Keys(t.builtins)), Types: t.pins, Promotions: t.promotions()}
	o.Files = slices.SortedFunc(maps.Keys(t.files), func(a, b *ast.File) int { return cmp.Compare(t.FileName(a), t.FileName(b)) })
	for pkg, generated := range t.others {
		if generated {
			o.Packages = append(o.Packages, pkg)
		}
	}
	slices.SortFunc(o.Packages, func(a, b *packages.Package) int { return cmp.Compare(a.PkgPath, b.PkgPath) })
	slices.SortFunc(o.Types, func(a, b Pin) int { return cmp.Compare(a.Type.String(), b.Type.String()) })
	return o
}

func (t *tracer) refuse(obj types.Object) {
	if t.err == nil {
		t.err = t.Refuse(obj.Pos(), source.Unshared(obj))
	}
}

// need says how much a kernel depends on a declaration.
type need uint8

const (
	mentioned need = iota // Like a function in a branch that never runs. It need not be shared.
	defining              // Another type is defined as this one, and so has its fields.
	needed
)

// follow watches obj's declaration. The instance is nil, or what the mention of a generic type makes of it.
func (t *tracer) follow(obj types.Object, instance types.Type, how need) {
	switch obj := obj.(type) {
	case nil:
		return
	case *types.Var:
		if obj.IsField() {
			t.useField(obj.Pos())
			return
		}
	}
	if obj.Parent() == types.Universe && t.in == t.home {
		t.builtins[obj.Name()] = true
	}
	decl, ok := t.DeclOf(obj)
	_, isConst := obj.(*types.Const)
	switch {
	case !ok:
	case decl.Package == t.home && (!t.sharing || t.IsShared(decl.File)):
		t.files[decl.File] = true
		t.enter(decl)
	case decl.Package.PkgPath == "runtime" && isConst && t.err == nil:
		t.err = t.Refuse(obj.Pos(), "runtime."+obj.Name()+" differs between builds, and a kernel is compiled once: make it a field of the rule")
	case decl.Package.Module == nil, t.IsLibrary(obj.Pkg()):
	case t.IsShared(decl.File) && t.isGenerated(decl.Package):
		t.enter(decl)
	case how == needed || isConst:
		t.refuse(obj)
	default:
		t.pin(obj, instance, how)
	}
}

func (t *tracer) isGenerated(pkg *packages.Package) bool {
	generated, known := t.others[pkg]
	if !known {
		var err error
		if _, generated, err = DigestFunc(t.Program, pkg); t.err == nil {
			t.err = err
		}
		t.others[pkg] = generated
	}
	return generated
}

func (t *tracer) enter(decl source.Decl) {
	if !t.seen[decl.Node] {
		t.seen[decl.Node] = true
		t.inspect(decl.Node, decl.Package)
	}
}

func (t *tracer) inspect(node ast.Node, pkg *packages.Package) {
	defer func(before *packages.Package) { t.in = before }(t.in)
	t.in = pkg
	info := pkg.TypesInfo
	ast.Inspect(node, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && pkg == t.home && info.TypeOf(e) != nil {
			t.operands = append(t.operands, info.TypeOf(e))
		}
		switch n := n.(type) {
		case *ast.Ident:
			t.follow(info.Uses[n], info.Instances[n].Type, mentioned)
		case *ast.CallExpr:
			t.measured(n, info)
		case *ast.SelectorExpr:
			t.selectors[n.Sel.Name] = true
		case *ast.TypeSpec:
			if named, ok := types.Unalias(info.TypeOf(n.Type)).(*types.Named); ok && !n.Assign.IsValid() {
				t.follow(named.Obj(), named, defining)
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				t.field(field, pkg)
			}
			return false
		}
		return true
	})
}

func (t *tracer) field(field *ast.Field, pkg *packages.Package) {
	inspect := func() { t.inspect(field.Type, pkg) }
	isUsed := func(name *ast.Ident) bool { return t.usedFields[name.Pos()] }
	if t.sharing || field.Names == nil || slices.ContainsFunc(field.Names, isUsed) {
		inspect()
		return
	}
	for _, name := range field.Names {
		t.idleFields[name.Pos()] = inspect
	}
}

// useField goes by position, which the instances of a generic struct have in common.
func (t *tracer) useField(pos token.Pos) {
	t.usedFields[pos] = true
	if inspect := t.idleFields[pos]; inspect != nil {
		delete(t.idleFields, pos)
		inspect()
	}
}
