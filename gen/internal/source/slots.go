package source

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/slot"
)

// FindSlot returns the nearest fields below t that declare a slot, each with the fields that lead to it.
// It searches as package slot will at run time.
func FindSlot(t types.Type, name string) (routes [][]*types.Var) {
	seen := map[string]bool{}
	for level := [][]*types.Var{nil}; len(level) > 0 && routes == nil; {
		var next [][]*types.Var
		var entered []string
		for _, route := range level {
			at := t
			if route != nil {
				at = route[len(route)-1].Type()
			}
			at = pointee(at)
			s, ok := at.Underlying().(*types.Struct)
			if !ok || seen[at.String()] || route != nil && !slot.Searched(pathOf(at)) {
				continue
			}
			entered = append(entered, at.String())
			for i := range s.NumFields() {
				if longer, tag := append(slices.Clip(route), s.Field(i)), slotOf(s, i); tag == name {
					routes = append(routes, longer)
				} else if tag == "" {
					next = append(next, longer)
				}
			}
		}
		// Marking a level only once it is done lets two routes through one type show as a tie.
		for _, name := range entered {
			seen[name] = true
		}
		level = next
	}
	return routes
}

func slotOf(s *types.Struct, field int) string {
	return reflect.StructTag(s.Tag(field)).Get(slot.Tag)
}

func pointee(t types.Type) types.Type {
	for {
		p, ok := t.Underlying().(*types.Pointer)
		if !ok {
			return types.Unalias(t)
		}
		t = p.Elem()
	}
}

func pathOf(t types.Type) string {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

// Path is a way into a value, in the words of package slot.
type Path struct {
	Text string // Empty, or starting with a dot or a bracket.
	End  types.Type
	// Plain says that the root package can use Text as Go.
	Plain bool
}

// Path translates the names and indexes that lead into a value of type t, giving slots for shoal's private fields.
func (p *Program) Path(t types.Type, parts []string) (Path, error) {
	path := Path{End: pointee(t), Plain: true}
	from := path.End        // Where the search for the next slot starts.
	var passed []*types.Var // The private fields since then.
	for _, part := range parts {
		s, isStruct := path.End.Underlying().(*types.Struct)
		if !isStruct {
			if passed != nil {
				break
			}
			path.Text, path.End = path.Text+"["+part+"]", pointee(path.End.Underlying().(*types.Array).Elem())
			from = path.End
			continue
		}
		i := slices.IndexFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return f.Name() == part })
		field, private := s.Field(i), p.isPrivate(path.End, s.Field(i))
		if !private && passed != nil {
			break
		}
		path.End = pointee(field.Type())
		path.Plain = path.Plain && !private && (field.Exported() || field.Pkg() == p.Root.Types)
		if !private {
			path.Text, from = path.Text+"."+part, path.End
			continue
		}
		passed = append(passed, field)
		if name := slotOf(s, i); name != "" {
			if err := p.checkSlot(from, name, passed); err != nil {
				return path, err
			}
			path.Text, from, passed = path.Text+"."+slot.Mark+name, path.End, nil
		}
	}
	if passed != nil {
		last := passed[len(passed)-1]
		return path, p.Refuse(last.Pos(), fmt.Sprintf("a kernel reads shoal's private field %s, which generated code may not name: "+
			"declare a slot for it, with the tag `%s:%q`", last.Name(), slot.Tag, strings.ToLower(last.Name())))
	}
	return path, nil
}

// isPrivate tells whether a field is shoal's, and no part of its public API.
func (p *Program) isPrivate(owner types.Type, field *types.Var) bool {
	if field.Pkg() == p.Root.Types || !p.IsLibrary(field.Pkg()) {
		return false
	}
	named, ok := owner.(*types.Named)
	if !ok || !field.Exported() {
		return true
	}
	return p.IsLibrary(named.Obj().Pkg()) && (!named.Obj().Exported() || IsInternal(named.Obj().Pkg()))
}

// checkSlot makes sure that the search at run time will take the route that the source takes.
func (p *Program) checkSlot(from types.Type, name string, route []*types.Var) error {
	found := FindSlot(from, name)
	sameName := func(a, b *types.Var) bool { return a.Name() == b.Name() }
	if len(found) == 1 && slices.EqualFunc(found[0], route, sameName) {
		return nil
	}
	spell := func(route []*types.Var) (text string) {
		for _, field := range route {
			text += "." + field.Name()
		}
		return text
	}
	var others []string
	for _, other := range found {
		if !slices.EqualFunc(other, route, sameName) {
			others = append(others, spell(other))
		}
	}
	return p.Refuse(route[len(route)-1].Pos(), fmt.Sprintf("a kernel reads %s of a %s, but the search for its slot %q finds %v: "+
		"rename one of the slots, or declare a slot for a field on the way", spell(route), from, name, others))
}

// HoldsOnlyNumbers tells whether a type is made of numbers and bools alone, with nothing that points elsewhere.
func HoldsOnlyNumbers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsNumeric|types.IsBoolean) != 0
	case *types.Array:
		return HoldsOnlyNumbers(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !HoldsOnlyNumbers(f.Type()) })
	}
	return false
}
