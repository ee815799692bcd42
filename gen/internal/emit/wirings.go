package emit

import (
	"go/types"
	"slices"

	"github.com/shoal/shoal/gen/internal/origin"
	"github.com/shoal/shoal/gen/internal/source"
)

// wirings returns a call of package ruletest for each type of port in a rule. Each of shoal's ports has a function of
// its own name there.
func (w *writer) wirings(rule types.Type) (calls []string) {
	seen := map[types.Type]bool{}
	var find func(t types.Type)
	find = func(t types.Type) {
		if t = types.Unalias(t); seen[t] {
			return
		}
		seen[t] = true
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != w.prog.Root.Types && w.prog.IsLibrary(named.Obj().Pkg()) {
			// The rule's own set-up must wire a port that cannot be named here.
			if isPort(w.prog, named) && origin.Nameable(named, w.prog.Root.Types) {
				if call := w.wiring(named); !slices.Contains(calls, call) {
					calls = append(calls, call)
				}
			}
			return
		}
		switch t := t.Underlying().(type) {
		case *types.Struct:
			for field := range t.Fields() {
				find(field.Type())
			}
		case interface{ Elem() types.Type }:
			find(t.Elem())
		}
	}
	find(rule)
	return calls
}

func (w *writer) wiring(port *types.Named) string {
	args := ""
	for arg := range port.TypeArgs().Types() {
		args += w.spell(arg) + ","
	}
	if args != "" {
		args = "[" + args + "]"
	}
	return "\nruletest." + port.Obj().Name() + args + "(),"
}

// isPort tells whether one of shoal's types is a port: a struct that holds more than numbers, with methods for kernels.
// The context is such a struct too, but it holds only numbers.
func isPort(prog *source.Program, t *types.Named) bool {
	if _, ok := t.Underlying().(*types.Struct); !ok || !t.Obj().Exported() || source.HoldsOnlyNumbers(t) {
		return false
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if decl, ok := prog.DeclOf(method.Obj().(*types.Func).Origin()); ok && method.Obj().Exported() && prog.IsShared(decl.File) {
			return true
		}
	}
	return false
}
