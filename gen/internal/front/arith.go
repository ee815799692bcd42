package front

import (
	"go/token"
	"go/types"

	"github.com/shoal/shoal/gen/internal/ir"
)

func (m *machine) number(v value) number {
	n := numberOf(v.typ)
	if !n.valid() {
		m.refuse("%s", unsupported(v.typ))
	}
	return n
}

// truth turns an integer into a bool.
func (m *machine) truth(x *ir.Value) *ir.Value { return m.Do(ir.Not, m.Do(ir.Eq, x, m.Int(0))) }

func (m *machine) unary(op token.Token, x value) value {
	switch n := m.number(x); {
	case op == token.ADD:
		return x
	case op == token.NOT:
		return scalar(x.typ, m.Do(ir.Not, x.lo()))
	case op == token.XOR:
		return m.binary(token.XOR, x, m.integer(x.typ, m.Int(-1), m.Int(-1)))
	case !n.float:
		return m.binary(token.SUB, m.zero(x.typ), x)
	}
	return scalar(x.typ, m.Do(ir.Neg, x.lo()))
}

var operations = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor,
}

func (m *machine) binary(op token.Token, x, y value) value {
	switch op {
	case token.EQL:
		return boolean(m.equal(x, y))
	case token.NEQ:
		return boolean(m.Do(ir.Not, m.equal(x, y)))
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		return boolean(m.compare(op, x, y))
	}
	if m.number(x).float {
		return scalar(x.typ, m.Do(operations[op], x.lo(), y.lo()))
	}
	return m.integerOp(op, x, y)
}

func (m *machine) equal(x, y value) *ir.Value {
	equal := m.Bool(true)
	switch n := numberOf(x.typ); {
	case isComposite(x.typ):
		for i := range partCount(x.typ) {
			if !isBlank(x.typ, i) {
				equal = m.Do(ir.And, equal, m.equal(fixed{x}.part(m, i).load(m), fixed{y}.part(m, i).load(m)))
			}
		}
	case !n.valid() || !numberOf(y.typ).valid():
		m.refuse("a comparison of values of type %s: compare numbers, such as a length or a flag", x.typ)
	case n.float:
		return m.Do(ir.Eq, x.lo(), y.lo())
	case n.bits == 1:
		return m.Do(ir.Not, m.Do(ir.Xor, x.lo(), y.lo()))
	case n.bits < 64:
		return m.Do(ir.Eq, x.lo(), y.lo())
	default:
		if a, b, ok := m.comparable(x, y); ok {
			return m.Do(ir.Eq, a, b)
		}
		return m.Do(ir.And, m.Do(ir.Eq, x.lo(), y.lo()), m.Do(ir.Eq, m.hi(x), m.hi(y)))
	}
	return equal
}

func (m *machine) compare(op token.Token, x, y value) *ir.Value {
	if op == token.GTR || op == token.GEQ {
		x, y = y, x
	}
	strict := op == token.LSS || op == token.GTR
	switch float := m.number(x).float; {
	case float && strict:
		return m.Do(ir.Lt, x.lo(), y.lo())
	case float:
		return m.Do(ir.Le, x.lo(), y.lo())
	case strict:
		return m.less(x, y)
	}
	return m.Do(ir.Not, m.less(y, x))
}

// extreme is max(x, y) or min(x, y).
func (m *machine) extreme(greatest bool, x, y value) value {
	op, name := ir.Min, "WideMin"
	if greatest {
		op, name = ir.Max, "WideMax"
	}
	switch n := m.number(x); {
	case n.bits == 64 && n.float:
		return value{x.typ, m.prelude(name, x, y)[0].leaves}
	case n.float:
		return scalar(x.typ, m.Do(op, x.lo(), y.lo()))
	case m.isInt32(x) && m.isInt32(y):
		return m.fromInt32(x.typ, m.Do(op, x.lo(), y.lo()))
	case greatest:
		return m.chooseValue(m.less(x, y), y, x)
	}
	return m.chooseValue(m.less(x, y), x, y)
}

// convert is T(x).
func (m *machine) convert(x value, t types.Type) value {
	from, to := numberOf(x.typ), numberOf(t)
	switch {
	case !from.valid() || !to.valid():
		_, fromSlice := x.typ.Underlying().(*types.Slice)
		_, toSlice := t.Underlying().(*types.Slice)
		_, toBasic := t.Underlying().(*types.Basic)
		if toBasic || fromSlice != toSlice {
			m.refuse("a conversion from %s to %s: convert numbers, or copy element by element", x.typ, t)
		}
		if p, ok := t.Underlying().(*types.Pointer); ok && !types.Identical(p, x.typ.Underlying()) {
			m.refuse("a conversion between pointer types: convert the value that it points to")
		}
		return m.assignable(x, t)
	case from == to:
		return value{t, x.leaves}
	case from.float && to.float:
		return scalar(t, m.To(ir.Convert, floatType(to), x.lo()))
	case from.float:
		return m.truncate(x, t)
	case to.float:
		return m.toFloat(x, t)
	}
	return m.integer(t, x.lo(), m.hi(x))
}

func floatType(n number) ir.Type {
	if n.bits == 32 {
		return ir.F32
	}
	return ir.F64
}

// truncate converts a float to an integer. Out of range, it gives what Go gives on amd64.
func (m *machine) truncate(x value, t types.Type) value {
	name := "ToInt64"
	switch to := numberOf(t); {
	case to.bits < 32 || to.bits == 32 && to.signed:
		return m.fromInt32(t, m.To(ir.Convert, ir.I32, x.lo()))
	case to.bits == 64 && !to.signed:
		name, x = "WideToUint64", m.convert(x, types.Typ[types.Float64])
	case x.lo().Type == ir.F64:
		name = "WideToInt64"
	}
	return m.convert(m.prelude(name, x)[0], t)
}

func (m *machine) toFloat(x value, t types.Type) value {
	from, to := numberOf(x.typ), numberOf(t)
	name := "FromUint64"
	switch {
	case m.isInt32(x):
		return scalar(t, m.To(ir.Convert, floatType(to), x.lo()))
	case m.hi(x).Is(0):
		name, x = "FromUint32", scalar(types.Typ[types.Uint32], x.lo())
	case from.signed:
		name = "FromInt64"
	}
	if to.bits == 64 {
		name = "Wide" + name
	}
	return value{t, m.prelude(name, x)[0].leaves}
}
