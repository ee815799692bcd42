package emit

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/shoal/shoal/gen/internal/front"
	"github.com/shoal/shoal/gen/internal/source"
)

// reference makes the Go that a kernel's test holds it against. In a kernel, math.Exp and its like mean shoal's own
// functions, so the test gets a copy of each function that leads to one, with that substitution made in its text.
type reference struct {
	*writer
	copies  map[types.Object]bool // The functions and methods that need one.
	written map[types.Object]bool
}

func (w *writer) newReference() *reference {
	r := &reference{w, map[types.Object]bool{}, map[types.Object]bool{}}
	mentions := map[types.Object][]types.Object{}
	for _, k := range w.kernels {
		for _, fn := range r.ownFuncs(k) {
			mentions[fn] = r.mentioned(fn)
		}
	}
	for before := -1; before < len(r.copies); {
		before = len(r.copies)
		for fn, others := range mentions {
			if slices.ContainsFunc(others, func(obj types.Object) bool { return r.copies[obj] || differs(obj) }) {
				r.copies[fn] = true
			}
		}
	}
	return r
}

// differs tells whether obj gives other results in a kernel than in Go.
func differs(obj types.Object) bool {
	s, ok := front.SubstituteFor(obj)
	return ok && !s.Exact
}

// ownFuncs lists the functions that a kernel runs, other than shoal's.
func (r *reference) ownFuncs(k *kernel) (funcs []types.Object) {
	for _, obj := range k.Used {
		if _, ok := obj.(*types.Func); ok && (obj.Pkg() == r.prog.Root.Types || !r.prog.IsLibrary(obj.Pkg())) {
			funcs = append(funcs, obj)
		}
	}
	return funcs
}

// mentioned lists the functions and methods that a declaration names.
func (r *reference) mentioned(fn types.Object) (funcs []types.Object) {
	decl, _ := r.prog.DeclOf(fn)
	for node := range ast.Preorder(decl.Node) {
		if id, ok := node.(*ast.Ident); ok {
			if other, ok := decl.Package.TypesInfo.Uses[id].(*types.Func); ok {
				funcs = append(funcs, other.Origin())
			}
		}
	}
	return funcs
}

// of writes the copies that a kernel needs, and returns the name of the function or method to test against. There is
// none if a copy would belong in another package, or be called through a type parameter, which fixes its name.
func (r *reference) of(k *kernel) (name string, ok bool) {
	funcs, abstract := r.ownFuncs(k), map[string]bool{}
	for _, fn := range funcs {
		for _, other := range r.mentioned(fn) {
			if recv := other.(*types.Func).Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
				abstract[other.Name()] = true
			}
		}
	}
	for _, fn := range funcs {
		if r.copies[fn] && (fn.Pkg() != r.prog.Root.Types || abstract[fn.Name()]) {
			return "", false
		}
	}
	r.write(k.fn)
	return r.nameOf(k.fn), true
}

// copied tells whether obj is a function that the test has a copy of.
func (r *reference) copied(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && r.copies[fn.Origin()] && fn.Pkg() == r.prog.Root.Types
}

func (r *reference) nameOf(obj types.Object) string {
	if r.copied(obj) {
		return r.name("Reference_" + obj.Name())
	}
	return obj.Name()
}

// write adds the copy of a function if it needs one, and those that the copy names.
func (r *reference) write(fn types.Object) {
	if !r.copied(fn) || r.written[fn] {
		return
	}
	r.written[fn] = true
	decl, _ := r.prog.DeclOf(fn)
	r.printf("%s\n", r.rewritten(decl))
	for _, other := range r.mentioned(fn) {
		r.write(other)
	}
}

// rewritten returns the text of a copy.
func (r *reference) rewritten(decl source.Decl) string {
	var out strings.Builder
	info, text, done := decl.Package.TypesInfo, r.prog.Text(decl.File), decl.Node.Pos()
	replace := func(from, to token.Pos, with string) {
		out.WriteString(text[done-decl.File.FileStart:from-decl.File.FileStart] + with)
		done = to
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		e, _ := node.(ast.Expr)
		if call, s, ok := front.Narrowed(info, e); ok && !s.Exact {
			ast.Inspect(ast.Unparen(e).(*ast.CallExpr).Fun, visit)
			replace(call.Fun.Pos(), call.Fun.End(), r.inKernels(s.Narrow))
			for _, arg := range call.Args {
				replace(arg.Pos(), arg.Pos(), "float32(")
				ast.Inspect(arg, visit)
				replace(arg.End(), arg.End(), ")")
			}
			return false
		}
		id, _ := e.(*ast.Ident)
		if selector, ok := e.(*ast.SelectorExpr); ok && info.Selections[selector] == nil {
			id = selector.Sel
		}
		if id != nil {
			replace(e.Pos(), e.End(), r.spelling(id, info))
		}
		return id == nil
	}
	ast.Inspect(decl.Node, visit)
	replace(decl.Node.End(), decl.Node.End(), "")
	return out.String()
}

// spelling returns what a name becomes in a copy. Local variables get a prefix, so that they hide none of the test's imports.
func (r *reference) spelling(id *ast.Ident, info *types.Info) string {
	obj := cmp.Or(info.Uses[id], info.Defs[id])
	variable, isVariable := obj.(*types.Var)
	_, isConstant := obj.(*types.Const)
	switch {
	case id.Name == "_", obj != nil && obj.Pkg() == nil:
		return id.Name
	case obj == nil, (isConstant || isVariable && !variable.IsField()) && obj.Parent() != obj.Pkg().Scope():
		return r.name("_" + id.Name) // The variable of a type switch has no object.
	case differs(obj):
		s, _ := front.SubstituteFor(obj)
		return r.inKernels(s.Wide)
	case obj.Pkg() != r.prog.Root.Types && obj.Parent() == obj.Pkg().Scope():
		return r.qualify(obj.Pkg()) + "." + id.Name
	}
	return r.nameOf(obj)
}

func (r *reference) inKernels(name string) string {
	return r.qualify(r.prog.Package(source.Kernels)) + "." + name
}
