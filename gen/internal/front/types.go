package front

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/shoal/shoal/gen/internal/ir"
)

// maxLeaves bounds a value that is copied whole.
const maxLeaves = 4096

// number describes a bool, an integer or a float.
type number struct {
	kind          reflect.Kind
	bits          int
	signed, float bool
}

var numbers = map[types.BasicKind]number{
	types.Bool:    {kind: reflect.Bool, bits: 1},
	types.Int8:    {kind: reflect.Int8, bits: 8, signed: true},
	types.Int16:   {kind: reflect.Int16, bits: 16, signed: true},
	types.Int32:   {kind: reflect.Int32, bits: 32, signed: true},
	types.Int64:   {kind: reflect.Int64, bits: 64, signed: true},
	types.Int:     {kind: reflect.Int, bits: 64, signed: true},
	types.Uint8:   {kind: reflect.Uint8, bits: 8},
	types.Uint16:  {kind: reflect.Uint16, bits: 16},
	types.Uint32:  {kind: reflect.Uint32, bits: 32},
	types.Uint64:  {kind: reflect.Uint64, bits: 64},
	types.Uint:    {kind: reflect.Uint, bits: 64},
	types.Uintptr: {kind: reflect.Uintptr, bits: 64},
	types.Float32: {kind: reflect.Float32, bits: 32, float: true},
	types.Float64: {kind: reflect.Float64, bits: 64, float: true},
}

func numberOf(t types.Type) number {
	if basic, ok := types.Default(t).Underlying().(*types.Basic); ok {
		return numbers[basic.Kind()]
	}
	return number{}
}

func (n number) valid() bool { return n.bits != 0 }

// shape lists the types of a value's leaves, with None for a static one.
func (m *machine) shape(t types.Type) []ir.Type {
	if shape, ok := m.shapes[t]; ok {
		return shape
	}
	var shape []ir.Type
	switch n := numberOf(t); {
	case n.bits == 1:
		shape = []ir.Type{ir.Bool}
	case n.float:
		shape = []ir.Type{floatType(n)}
	case n.bits == 64:
		shape = []ir.Type{ir.I32, ir.I32}
	case n.valid():
		shape = []ir.Type{ir.I32}
	case isComposite(t):
		if named, ok := types.Unalias(t).(*types.Named); ok {
			m.use(named.Obj())
		}
		if s, ok := t.Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				m.use(field)
			}
		}
		for i := range partCount(t) {
			if !isBlank(t, i) {
				shape = append(shape, m.shape(m.partType(t, i))...)
			}
			if max(i, len(shape)) > maxLeaves {
				m.refuse("a %s is too large to hold by value: keep it in the rule, and index it there", t)
			}
		}
	default:
		shape = []ir.Type{ir.None}
	}
	m.shapes[t] = shape
	return shape
}

func isComposite(t types.Type) bool { return partCount(t) >= 0 }

// partCount returns the number of a struct's fields or an array's elements, or -1.
func partCount(t types.Type) int {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return t.NumFields()
	case *types.Array:
		return int(t.Len())
	}
	return -1
}

func (m *machine) partType(t types.Type, i int) types.Type {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return m.concrete(s.Field(i).Type())
	}
	return m.concrete(t.Underlying().(*types.Array).Elem())
}

// partName extends a path by a field or an index.
func partName(whole string, t types.Type, i int) string {
	s, ok := t.Underlying().(*types.Struct)
	switch {
	case !ok:
		return whole + "[" + strconv.Itoa(i) + "]"
	case whole == "":
		return s.Field(i).Name()
	}
	return whole + "." + s.Field(i).Name()
}

// isBlank tells whether a part is a field that cannot be named. It has no leaves.
func isBlank(t types.Type, i int) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.Field(i).Name() == "_"
}

// partRange returns where a part's leaves lie among the whole's.
func (m *machine) partRange(t types.Type, part int) (lo, hi int) {
	for i := range part + 1 {
		if lo = hi; !isBlank(t, i) {
			hi += len(m.shape(m.partType(t, i)))
		}
	}
	return lo, hi
}

func fieldIndex(t types.Type, name string) int {
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	return slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name })
}

func (m *machine) typeOf(e ast.Expr) types.Type {
	return m.concrete(types.Default(m.frame.info.TypeOf(e)))
}

// concrete replaces the running function's type parameters in t.
func (m *machine) concrete(t types.Type) types.Type {
	if len(m.frame.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if arg, ok := m.frame.typeArgs[t]; ok {
			return arg
		}
	case *types.Pointer:
		return types.NewPointer(m.concrete(t.Elem()))
	case *types.Slice:
		return types.NewSlice(m.concrete(t.Elem()))
	case *types.Array:
		return types.NewArray(m.concrete(t.Elem()), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for f := range t.Fields() {
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), m.concrete(f.Type()), f.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		if args := m.concreteList(t.TypeArgs()); !slices.Equal(args, slices.Collect(t.TypeArgs().Types())) {
			// Without validation it cannot fail.
			instance, _ := types.Instantiate(nil, t.Origin(), args, false)
			return instance
		}
	}
	return t
}

func (m *machine) concreteList(list *types.TypeList) (args []types.Type) {
	for arg := range list.Types() {
		args = append(args, m.concrete(arg))
	}
	return args
}
