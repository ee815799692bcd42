package origin

import (
	"go/types"
	"slices"
	"strings"
)

// Pin says what a type that is declared in no watched file has to remain.
type Pin struct {
	Type types.Type
	// Is holds the type that an alias stands for, or else the underlying type.
	Is types.Type
}

// pin holds a type to its definition. A struct needs no pin for itself, since a kernel may look inside only watched ones.
func (t *tracer) pin(obj types.Object, instance types.Type, how need) {
	if _, ok := obj.(*types.TypeName); !ok {
		return
	}
	pin := Pin{Type: instance}
	if instance == nil {
		pin.Type = obj.Type()
	}
	if alias, ok := pin.Type.(*types.Alias); ok {
		pin.Is = alias.Rhs()
	} else {
		pin.Is = pin.Type.Underlying()
		switch pin.Is.(type) {
		case *types.Interface, *types.Map, *types.Chan:
			return
		case *types.Struct:
			if how != defining {
				return
			}
		}
	}
	key := t.in.PkgPath + " " + pin.Type.String()
	if t.pinned[key] {
		return
	}
	t.pinned[key] = true
	if !Nameable(pin.Type, t.in.Types) || !Nameable(pin.Is, t.in.Types) {
		t.refuse(obj)
		return
	}
	// Another package pins what its own shared files mention.
	if t.in == t.home {
		t.pins = append(t.pins, pin)
	}
	eachName(pin.Is, func(obj types.Object, instance types.Type) bool {
		if _, ok := obj.(*types.TypeName); ok {
			t.follow(obj, instance, mentioned)
		}
		return true
	})
}

// eachName visits the type names, fields and methods that spelling t would take, until visit returns false.
func eachName(t types.Type, visit func(obj types.Object, instance types.Type) bool) bool {
	var parts []types.Type
	switch t := t.(type) {
	case *types.Basic:
		return visit(types.Universe.Lookup(t.Name()), t)
	case *types.TypeParam:
		return visit(t.Obj(), t)
	case interface {
		types.Type
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if !visit(t.Obj(), t) {
			return false
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Struct:
		for field := range t.Fields() {
			if parts = append(parts, field.Type()); !visit(field, nil) {
				return false
			}
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			if parts = append(parts, method.Type()); !visit(method, nil) {
				return false
			}
		}
		parts = slices.AppendSeq(parts, t.EmbeddedTypes())
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			parts = append(parts, v.Type())
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	}
	return !slices.ContainsFunc(parts, func(part types.Type) bool { return !eachName(part, visit) })
}

// Nameable tells whether t can be spelt at the top level of a package.
func Nameable(t types.Type, from *types.Package) bool {
	return eachName(t, func(obj types.Object, _ types.Type) bool {
		if obj == nil || obj.Pkg() == nil {
			return true
		}
		if _, isType := obj.(*types.TypeName); !isType {
			return obj.Exported() || obj.Pkg() == from
		}
		return obj.Parent() == obj.Pkg().Scope() && (obj.Pkg() == from || obj.Exported() && importable(obj.Pkg(), from))
	})
}

func importable(pkg, from *types.Package) bool {
	path := "/" + pkg.Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return pkg.Name() != "main" && (i < 0 || i > 0 && strings.HasPrefix("/"+from.Path()+"/", path[:i+1]))
}
