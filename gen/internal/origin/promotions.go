package origin

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
)

// Promotion says that a type reaches no field or method of that name through fewer than Depth embedded fields.
// A method that any file adds to the type, or to one that it embeds, could change that.
type Promotion struct {
	Type  *types.Named // An instance, or a type of the watched package itself, which may then be generic.
	Name  string
	Depth int
}

// promotions tries each selector on each type in sight, since generic code may bring any two of them together.
func (t *tracer) promotions() (found []Promotion) {
	seen := map[types.Type]bool{}
	for _, typ := range t.operands {
		typ = embeddable(typ)
		if seen[typ] || len(embedded(typ)) == 0 {
			continue
		}
		seen[typ] = true
		names := maps.Clone(t.selectors)
		if named, ok := typ.(*types.Named); ok && t.sharing && !named.Obj().Exported() {
			// Kernels of other packages may call any of its methods, but cannot name it in a check of their own.
			addMembers(names, typ, map[types.Type]bool{})
		}
		for name := range names {
			if obj, index, _ := types.LookupFieldOrMethod(typ, true, t.home.Types, name); obj != nil {
				found = t.appendPromotion(found, typ, name, len(index)-1)
			}
		}
	}
	order := func(a, b Promotion) int {
		return cmp.Or(cmp.Compare(a.Type.String(), b.Type.String()), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Depth, b.Depth))
	}
	slices.SortFunc(found, order)
	return slices.CompactFunc(found, func(a, b Promotion) bool { return order(a, b) == 0 })
}

func (t *tracer) appendPromotion(list []Promotion, typ types.Type, name string, depth int) []Promotion {
	if depth == 0 {
		return list
	}
	if named, ok := typ.(*types.Named); ok {
		switch obj := named.Obj(); {
		case obj.Parent() == t.home.Types.Scope():
			return append(list, Promotion{named.Origin(), name, depth})
		case obj.Pkg() == nil || t.IsLibrary(obj.Pkg()):
			return list
		case Nameable(named, t.home.Types):
			return append(list, Promotion{named, name, depth})
		}
	}
	// Nothing here can give such a type a method, but those that it embeds may get one.
	for _, inner := range embedded(typ) {
		list = t.appendPromotion(list, inner, name, depth-1)
	}
	return list
}

// embeddable drops the pointer and the aliases that may stand before a type with methods.
func embeddable(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	return types.Unalias(t)
}

func embedded(t types.Type) (inner []types.Type) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Embedded() {
				inner = append(inner, embeddable(field.Type()))
			}
		}
	}
	return inner
}

func addMembers(names map[string]bool, t types.Type, seen map[types.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	if named, ok := t.(*types.Named); ok {
		for method := range named.Methods() {
			names[method.Name()] = true
		}
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			names[field.Name()] = true
		}
	}
	for _, inner := range embedded(t) {
		addMembers(names, inner, seen)
	}
}
