package front

import (
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// An int has two leaves. Where it is known to fit in the low one, the high one is only that one's sign, and nothing
// computes it unless it is stored. This file keeps ints narrow across branches and loops.

// intLeaves tells which leaves of a type are the low halves of signed 64-bit integers.
func (m *machine) intLeaves(t types.Type) []bool {
	low, known := m.ints[t]
	if known {
		return low
	}
	if n := numberOf(t); n.bits == 64 && n.signed {
		low = []bool{true, false}
	} else if !isComposite(t) {
		low = make([]bool, len(m.shape(t)))
	}
	for i := range partCount(t) {
		if !isBlank(t, i) {
			low = append(low, m.intLeaves(m.partType(t, i))...)
		}
	}
	m.ints[t] = low
	return low
}

// isSign tells whether hi is known to be the sign of lo.
func isSign(lo, hi *ir.Value) bool {
	switch {
	case lo == nil || hi == nil:
		return false
	case hi.Op == ir.Const:
		return hi.Is(0) && ir.NonNegative(lo) || hi.Is(math.MaxUint32) && ir.RangeOf(lo).Hi < 0
	}
	return hi.Op == ir.Sar && hi.Args[0] == lo && hi.Args[1].Is(31)
}

func (c cell) high() cell { return cell{id: c.id + 1} }

// isNarrow tells whether a cell is the low half of an int that fits in it.
func (m *machine) isNarrow(s *state, c cell) bool {
	return !c.row && m.isInt[c.id] && isSign(m.get(s, c).v, m.get(s, c.high()).v)
}

// A counter is an int that a loop changes only by small steps. It starts within smallStart, and the kernel fails if it
// passes counterLimit, which takes a hundred million steps. Each round of a loop that is not counted makes that test, so a
// counter strays past the limit by far less than counterSlack.
const (
	maxStep      = 8
	smallStart   = 1 << 28
	counterLimit = 1 << 30
	counterSlack = 1 << 28
	maxStepDepth = 48
)

// counting is what a loop assumes of an int that it changes.
type counting uint8

const (
	wide counting = iota
	signedCounter
	naturalCounter // It is never negative.
)

func (c counting) bounds() ir.Range {
	if c == naturalCounter {
		return ir.Range{Lo: 0, Hi: counterLimit + counterSlack}
	}
	return ir.Range{Lo: -counterLimit - counterSlack, Hi: counterLimit + counterSlack}
}

// countingOf returns the most that may be assumed of a cell that goes from one state to another in a round.
func (m *machine) countingOf(c cell, from, to *state) counting {
	first, next := m.get(from, c).v, m.get(to, c).v
	switch {
	case !m.isNarrow(from, c) || !m.isNarrow(to, c) || !m.isStepped(first, maxStepDepth) || !m.isStepped(next, maxStepDepth):
		return wide
	case ir.NonNegative(first) && ir.NonNegative(next) && (next.Op != ir.Const || next.Imm >= first.Imm):
		return naturalCounter
	}
	return signedCounter
}

// isStepped tells whether an integer is small, or a few small steps from a counter.
func (m *machine) isStepped(v *ir.Value, depth int) bool {
	within := func(v *ir.Value, limit int64) bool { return ir.RangeOf(v).Within(ir.Range{Lo: -limit, Hi: limit}) }
	if m.counters[v] || within(v, smallStart) {
		return true
	}
	if steps, known := m.stepped[v]; known || depth == 0 {
		return steps
	}
	from := func(v *ir.Value) bool { return m.isStepped(v, depth-1) }
	switch v.Op {
	case ir.Add, ir.Sub:
		m.stepped[v] = within(v.Args[1], maxStep) && from(v.Args[0]) || within(v.Args[0], maxStep) && from(v.Args[1])
	case ir.Select, ir.Min, ir.Max:
		m.stepped[v] = from(v.Args[len(v.Args)-2]) && from(v.Args[len(v.Args)-1])
	case ir.Result:
		m.stepped[v] = from(v.Args[0])
	}
	return m.stepped[v]
}

// checkCounter fails the lanes in which a counter has passed its limit.
func (m *machine) checkCounter(v *ir.Value) {
	past := m.Do(ir.Lt, m.Int(counterLimit), v)
	past = m.Do(ir.And, m.active(), m.Do(ir.Or, past, m.Do(ir.Lt, v, m.Int(-counterLimit))))
	m.Emit(ir.Value{Op: ir.Fault, Imm: ir.Runaway, Text: "an int that a loop counts has passed 2^30", Args: []*ir.Value{past}})
}

// term is a shared integer that has been added to a column function's index, or taken from it.
type term struct {
	op token.Token
	value
}

// termsOf returns what has been added to the running row's index to give x.
func (m *machine) termsOf(x value) (terms []term, ok bool) {
	if len(x.leaves) != 2 {
		return nil, false
	}
	terms, ok = m.offsets[[2]*ir.Value{x.lo(), m.hi(x)}]
	return terms, ok || x.lo().Op == ir.RowIndex && m.hi(x).Is(0)
}

// noteOffset keeps track of sums of the row's index and shared integers, whose lanes are consecutive.
func (m *machine) noteOffset(sum value, op token.Token, x, y value) {
	if _, ok := m.termsOf(x); !ok && op == token.ADD {
		x, y = y, x
	}
	_, known := m.termsOf(sum)
	if terms, ok := m.termsOf(x); ok && !known && y.lo().Uniform && m.hi(y).Uniform {
		if m.isInt32(y) {
			y = scalar(types.Typ[types.Int32], y.lo()) // The sum does not depend on its high half, which may not outlive this branch.
		}
		m.offsets[[2]*ir.Value{sum.lo(), m.hi(sum)}] = append(slices.Clip(terms), term{op, y})
	}
}

// narrowIndex returns an index in 32 bits, and the lanes in which it is out of range whatever those hold.
func (m *machine) narrowIndex(index value) (i, beyond *ir.Value) {
	if m.number(index); m.isInt32(index) || len(index.leaves) == 1 {
		return index.lo(), m.Bool(false)
	}
	terms, ok := m.termsOf(index)
	if !ok {
		return index.lo(), m.truth(m.hi(index))
	}
	// A row is not negative, so its sum with an offset that had to be saturated is out of range as well.
	offset := m.zero(types.Typ[types.Int64])
	for _, t := range terms {
		offset = m.integerOp(t.op, offset, m.convert(t.value, offset.typ))
	}
	return m.Do(ir.Add, m.rowIndex().lo(), m.saturate(offset)), m.Bool(false)
}
