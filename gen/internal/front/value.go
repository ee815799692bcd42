package front

import (
	"go/constant"
	"go/types"
	"math"

	"github.com/shoal/shoal/gen/internal/ir"
)

// value is a Go value, flattened. A 64-bit integer has two leaves, the low half first.
type value struct {
	typ    types.Type
	leaves []leaf
}

// leaf is a number in lanes, or something known while compiling. It is zero for a variable that does not exist yet.
type leaf struct {
	v *ir.Value
	s static
}

// static is a pointer, slice or func, resolved while compiling. Implementations are comparable.
type static interface{ isStatic() }

// pointer is the address of a place.
type pointer struct{ to place }

// opaque is a value that may be carried along, but not used.
type opaque string

func (*pointer) isStatic() {}
func (opaque) isStatic()   {}

const (
	nilValue opaque = "a nil pointer, slice or func: give it a value where it is declared"
	conflict opaque = "a pointer, slice or func that depends on a condition or changes in a loop: " +
		"copy the value that it leads to, or keep an index"
)

func unsupported(t types.Type) opaque {
	way := "use numbers, structs, arrays and slices"
	switch u := t.Underlying().(type) {
	case *types.Map:
		way = "use a slice, or a bucket list"
	case *types.Chan:
		way = "use a message list"
	case *types.Signature:
		way = "call a named function, or switch on a number"
	case *types.Interface:
		way = "use a concrete type, or switch on a number"
	case *types.Basic:
		if u.Info()&types.IsString != 0 {
			way = "use named integer constants"
		}
	}
	return opaque("a value of type " + t.String() + ": " + way)
}

func staticValue(t types.Type, s static) value { return value{t, []leaf{{s: s}}} }

func scalar(t types.Type, v *ir.Value) value { return value{t, []leaf{{v: v}}} }

func boolean(v *ir.Value) value { return scalar(types.Typ[types.Bool], v) }

// lo returns a number, or its low half.
func (v value) lo() *ir.Value { return v.leaves[0].v }

// static returns what a pointer, slice or func stands for.
func (m *machine) static(v value) static {
	if reason, ok := v.leaves[0].s.(opaque); ok {
		m.refuse("%s", reason)
	}
	return v.leaves[0].s
}

func (m *machine) address(p place) value { return staticValue(types.NewPointer(p.typ()), &pointer{p}) }

func (m *machine) deref(v value) place { return m.static(v).(*pointer).to }

func (m *machine) zero(t types.Type) value {
	v := value{typ: t}
	for _, typ := range m.shape(t) {
		if typ == ir.None {
			v.leaves = append(v.leaves, leaf{s: nilValue})
		} else {
			v.leaves = append(v.leaves, leaf{v: m.Const(typ, 0)})
		}
	}
	return v
}

func (m *machine) constant(t types.Type, c constant.Value) value {
	var bits uint64
	switch n := numberOf(t); {
	case !n.valid():
		return staticValue(t, unsupported(t))
	case n.bits == 1:
		return scalar(t, m.Bool(constant.BoolVal(c)))
	case n.float && n.bits == 32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		return scalar(t, m.Float(x+0))
	case n.float:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return scalar(t, m.Const(ir.F64, math.Float64bits(x+0)))
	default:
		var unsigned bool
		if bits, unsigned = constant.Uint64Val(constant.ToInt(c)); !unsigned {
			x, _ := constant.Int64Val(constant.ToInt(c))
			bits = uint64(x)
		}
	}
	return m.integer(t, m.Int(int32(bits)), m.Int(int32(bits>>32)))
}

// assignable gives v the type of the variable that it is about to be stored in.
func (m *machine) assignable(v value, t types.Type) value {
	if types.IsInterface(t) {
		return staticValue(t, unsupported(t))
	}
	return value{t, v.leaves}
}

// choose picks between two leaves by lane.
func (m *machine) choose(mask *ir.Value, x, y leaf) leaf {
	switch {
	case x == y, y == leaf{}, mask.Is(1):
		return x
	case x == leaf{}, mask.Is(0):
		return y
	case x.v == nil:
		return leaf{s: conflict}
	}
	return leaf{v: m.Do(ir.Select, mask, x.v, y.v)}
}

func (m *machine) chooseValue(mask *ir.Value, x, y value) value {
	v := value{x.typ, make([]leaf, len(x.leaves))}
	isInt := m.intLeaves(x.typ)
	for i := range v.leaves {
		if i > 0 && isInt[i-1] && isSign(x.leaves[i-1].v, x.leaves[i].v) && isSign(y.leaves[i-1].v, y.leaves[i].v) {
			v.leaves[i] = leaf{v: m.sign(v.leaves[i-1].v)}
		} else {
			v.leaves[i] = m.choose(mask, x.leaves[i], y.leaves[i])
		}
	}
	return v
}
