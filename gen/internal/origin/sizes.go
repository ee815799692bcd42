package origin

import (
	"go/ast"
	"go/types"
)

// measured follows what a constant len, cap or unsafe.Sizeof looks at. The compiler takes such a constant from the type
// checker, so it never sees the structs and the variables behind it.
func (t *tracer) measured(call *ast.CallExpr, info *types.Info) {
	fun := ast.Unparen(call.Fun)
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		fun = selector.Sel
	}
	name, _ := fun.(*ast.Ident)
	builtin, ok := info.Uses[name].(*types.Builtin)
	if !ok || info.Types[call].Value == nil || len(call.Args) != 1 {
		return
	}
	for node := range ast.Preorder(call.Args[0]) {
		switch node := node.(type) {
		case *ast.Ident:
			if v, ok := info.Uses[node].(*types.Var); ok {
				t.follow(v, nil, needed)
			}
		case *ast.SelectorExpr:
			if selection := info.Selections[node]; selection != nil && selection.Kind() == types.FieldVal {
				owner := selection.Recv()
				for _, i := range selection.Index() {
					owner = embeddable(owner)
					t.needStruct(owner, builtin.Name() == "Offsetof")
					owner = owner.Underlying().(*types.Struct).Field(i).Type()
				}
			}
		}
	}
	if builtin.Pkg() == types.Unsafe {
		t.needStruct(info.TypeOf(call.Args[0]), true)
	}
}

// needStruct watches the declaration of a struct, and if whole is set, those of the structs that it holds by value.
func (t *tracer) needStruct(typ types.Type, whole bool) {
	switch under := typ.Underlying().(type) {
	case *types.Array:
		t.needStruct(under.Elem(), whole)
	case *types.Struct:
		if named, ok := types.Unalias(typ).(*types.Named); ok {
			t.follow(named.Obj(), named, needed)
		}
		for field := range under.Fields() {
			if whole {
				t.useField(field.Pos())
				t.needStruct(field.Type(), true)
			}
		}
	}
}
