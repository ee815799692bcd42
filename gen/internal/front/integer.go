package front

import (
	"go/token"
	"go/types"
	"math"
	"math/bits"

	"github.com/shoal/shoal/gen/internal/ir"
)

// integer makes a value of type t from the halves of a 64-bit integer, cutting it to t's width.
func (m *machine) integer(t types.Type, lo, hi *ir.Value) value {
	n := numberOf(t)
	spare := m.Int(int32(32 - n.bits))
	switch {
	case n.bits == 64:
		return value{t, []leaf{{v: lo}, {v: hi}}}
	case n.bits == 32:
	case !n.signed:
		lo = m.Do(ir.And, lo, m.Int(1<<n.bits-1))
	case ir.PossibleBits(lo)>>(n.bits-1) != 0:
		lo = m.Do(ir.Sar, m.Do(ir.Shl, lo, spare), spare)
	}
	return scalar(t, lo)
}

func (m *machine) fromInt32(t types.Type, x *ir.Value) value { return m.integer(t, x, m.sign(x)) }

func (m *machine) sign(x *ir.Value) *ir.Value { return m.Do(ir.Sar, x, m.Int(31)) }

// hi returns the high half of an integer extended to 64 bits.
func (m *machine) hi(x value) *ir.Value {
	switch {
	case len(x.leaves) == 2:
		return x.leaves[1].v
	case numberOf(x.typ).signed:
		return m.sign(x.lo())
	}
	return m.Int(0)
}

// isInt32 tells whether an integer is known to equal its low half, taken as signed.
func (m *machine) isInt32(x value) bool {
	hi := m.hi(x)
	return (hi.Is(0) || numberOf(x.typ).signed) && isSign(x.lo(), hi)
}

// isInterior tells whether an integer lies strictly inside the range of an int32. It then compares with any other as it
// does with the nearest int32 to that.
func (m *machine) isInterior(x value) bool {
	return m.isInt32(x) && ir.RangeOf(x.lo()).Within(ir.Range{Lo: math.MinInt32 + 1, Hi: math.MaxInt32 - 1})
}

// comparable returns two int32s that compare as x and y do, if those are cheap to have.
func (m *machine) comparable(x, y value) (a, b *ir.Value, ok bool) {
	isFixed := func(v value) bool {
		return v.lo().Uniform && m.hi(v).Uniform || !m.InLoop(v.lo()) && !m.InLoop(m.hi(v))
	}
	if m.isInt32(x) && m.isInt32(y) || len(x.leaves) == 2 && (m.isInterior(x) && isFixed(y) || m.isInterior(y) && isFixed(x)) {
		return m.saturate(x), m.saturate(y), true
	}
	return nil, nil, false
}

// saturate returns the int32 nearest to an integer.
func (m *machine) saturate(x value) *ir.Value {
	if m.number(x); m.isInt32(x) {
		return x.lo()
	}
	lo, hi := x.lo(), m.hi(x)
	if !numberOf(x.typ).signed {
		return m.Do(ir.Select, m.Do(ir.Eq, m.Do(ir.Or, hi, m.sign(lo)), m.Int(0)), lo, m.Int(math.MaxInt32))
	}
	return m.Do(ir.Select, m.Do(ir.Eq, hi, m.sign(lo)), lo, m.Do(ir.Xor, m.sign(hi), m.Int(math.MaxInt32)))
}

func (m *machine) less(x, y value) *ir.Value {
	if a, b, ok := m.comparable(x, y); ok {
		return m.Do(ir.Lt, a, b)
	}
	op := ir.Below
	if numberOf(x.typ).signed {
		op = ir.Lt
	}
	lowLess := m.Do(ir.And, m.Do(ir.Eq, m.hi(x), m.hi(y)), m.Do(ir.Below, x.lo(), y.lo()))
	return m.Do(ir.Or, m.Do(op, m.hi(x), m.hi(y)), lowLess)
}

// integerOp computes both halves. For a narrower type the high one is dropped, and its code with it.
func (m *machine) integerOp(op token.Token, x, y value) value {
	switch op {
	case token.SHL, token.SHR:
		return m.shift(op, x, y)
	case token.QUO:
		return m.divide(x, y)
	case token.REM:
		if k, ok := m.powerOfTwo(y); ok && k < 31 && (!numberOf(x.typ).signed || ir.NonNegative(m.hi(x))) {
			return m.integerOp(token.AND, x, m.fromInt32(x.typ, m.Int(1<<k-1)))
		}
		rest := m.remainder(x, y)
		if m.isInt32(x) || m.isInt32(y) {
			return m.fromInt32(x.typ, rest.lo())
		}
		return rest
	case token.AND_NOT:
		return m.integerOp(token.AND, x, m.unary(token.XOR, y))
	}
	lo := m.Do(operations[op], x.lo(), y.lo())
	if len(x.leaves) == 1 {
		return m.integer(x.typ, lo, nil)
	}
	result := m.integer(x.typ, lo, m.highHalf(op, lo, x, y))
	if op == token.ADD || op == token.SUB {
		m.noteOffset(result, op, x, y)
	}
	return result
}

// highHalf returns the rest of a 64-bit result whose low half is lo.
func (m *machine) highHalf(op token.Token, lo *ir.Value, x, y value) *ir.Value {
	if m.isInt32(x) && m.isInt32(y) {
		isBitwise := op == token.AND || op == token.OR || op == token.XOR
		if isBitwise || ir.Exact(operations[op], ir.RangeOf(x.lo()), ir.RangeOf(y.lo())).Fits() {
			return m.sign(lo)
		}
	}
	hi := m.Do(operations[op], m.hi(x), m.hi(y))
	carry := func(a, b *ir.Value) *ir.Value { return m.Do(ir.Select, m.Do(ir.Below, a, b), m.Int(-1), m.Int(0)) }
	switch op {
	case token.ADD:
		hi = m.Do(ir.Sub, hi, carry(lo, y.lo()))
	case token.SUB:
		hi = m.Do(ir.Add, hi, carry(x.lo(), y.lo()))
	case token.MUL:
		cross := m.Do(ir.Add, m.Do(ir.Mul, x.lo(), m.hi(y)), m.Do(ir.Mul, m.hi(x), y.lo()))
		hi = m.Do(ir.Add, m.Do(ir.MulHi, x.lo(), y.lo()), cross)
	}
	return hi
}

// shift relies on the IR's shifts: a count that is negative, or 32 or more, leaves nothing of a half.
func (m *machine) shift(op token.Token, x, count value) value {
	if numberOf(count.typ).signed {
		m.fault(m.Do(ir.Lt, m.hi(count), m.Int(0)), "negative shift amount")
	}
	n := count.lo()
	if len(count.leaves) == 2 && !m.isInt32(count) {
		n = m.Do(ir.Select, m.Do(ir.Eq, m.hi(count), m.Int(0)), n, m.Int(64))
	}
	lo, right := x.lo(), ir.Shr
	if numberOf(x.typ).signed {
		right = ir.Sar
	}
	if len(x.leaves) == 1 {
		if op == token.SHL {
			return m.integer(x.typ, m.Do(ir.Shl, lo, n), nil)
		}
		return scalar(x.typ, m.Do(right, lo, n))
	}
	if m.isInt32(x) && op == token.SHR {
		return m.fromInt32(x.typ, m.Do(ir.Sar, lo, n))
	}
	if m.isInt32(x) && n.Op == ir.Const && n.Imm < 31 {
		if times := m.fromInt32(x.typ, m.Int(1<<n.Imm)); ir.Exact(ir.Mul, ir.RangeOf(lo), ir.RangeOf(times.lo())).Fits() {
			return m.integerOp(token.MUL, x, times)
		}
	}
	hi, short, over := m.hi(x), m.Do(ir.Sub, m.Int(32), n), m.Do(ir.Sub, n, m.Int(32))
	small := m.Do(ir.Below, n, m.Int(32))
	if op == token.SHL {
		spilled := m.Do(ir.Or, m.Do(ir.Shl, hi, n), m.Do(ir.Shr, lo, short))
		return m.integer(x.typ, m.Do(ir.Shl, lo, n), m.Do(ir.Select, small, spilled, m.Do(ir.Shl, lo, over)))
	}
	spilled := m.Do(ir.Or, m.Do(ir.Shr, lo, n), m.Do(ir.Shl, hi, short))
	return m.integer(x.typ, m.Do(ir.Select, small, spilled, m.Do(right, hi, over)), m.Do(right, hi, n))
}

// powerOfTwo returns k if x is the constant 2^k, below 2^31.
func (m *machine) powerOfTwo(x value) (k int, ok bool) {
	k = bits.TrailingZeros64(x.lo().Imm)
	return k, m.isInt32(x) && k < 31 && x.lo().Is(1<<k)
}

func (m *machine) remainder(x, y value) value {
	_, isShift := m.powerOfTwo(y)
	if n := numberOf(x.typ); n.bits < 64 || !n.signed || isShift || m.isInt32(x) && m.isInt32(y) {
		return m.integerOp(token.SUB, x, m.integerOp(token.MUL, m.divide(x, y), y))
	}
	m.checkDivisor(y)
	return value{x.typ, m.prelude("RemInt64", x, y)[0].leaves}
}

func (m *machine) checkDivisor(y value) { m.fault(m.equal(y, m.zero(y.typ)), "integer divide by zero") }

func (m *machine) divide(x, y value) value {
	n := numberOf(x.typ)
	m.checkDivisor(y)
	if k, ok := m.powerOfTwo(y); ok {
		if n.signed {
			x = m.integerOp(token.ADD, x, m.integer(x.typ, m.Do(ir.And, m.sign(m.hi(x)), m.Int(1<<k-1)), m.Int(0)))
		}
		return m.shift(token.SHR, x, m.fromInt32(types.Typ[types.Int32], m.Int(int32(k))))
	}
	name, as := "DivUint64", types.Uint64
	switch {
	case m.isInt32(x) && m.isInt32(y) && (n.bits < 64 || ir.NonNegative(x.lo()) || ir.NonNegative(y.lo())):
		name, as = "DivInt32", types.Int32
	case m.hi(x).Is(0) && m.hi(y).Is(0):
		name, as = "DivUint32", types.Uint32
	case n.signed:
		name, as = "DivInt64", types.Int64
	}
	return m.convert(m.prelude(name, m.convert(x, types.Typ[as]), m.convert(y, types.Typ[as]))[0], x.typ)
}
