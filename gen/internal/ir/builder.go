package ir

import (
	"math"
	"slices"
)

// Builder writes a [Func]. It folds what it can, and never computes a value that is already at hand.
type Builder struct {
	// Line is stamped on new values.
	Line *Line
	// Hoist puts each pure value outside the loops that it does not depend on.
	Hoist bool

	open       []*scope
	known      map[key]*Value
	minusZeros map[*Value]bool // What mayBeMinusZero has found.
	nextID     int
}

// scope is the body of a region, or of the function.
type scope struct {
	region *Value
	parent *scope
	depth  int
	closed bool
	head   []*Value // Loads, which go first whenever they are made.
	body   []*Value
}

type key struct {
	op     Op
	typ    Type
	args   [3]*Value
	imm    uint64
	mem    Mem
	region *Value
}

func keyOf(v *Value) key {
	k := key{op: v.Op, typ: v.Type, imm: v.Imm, mem: v.Mem, region: v.Region}
	copy(k.args[:], v.Args)
	return k
}

// NewBuilder starts a function.
func NewBuilder() *Builder {
	return &Builder{open: []*scope{{}}, known: map[key]*Value{}, minusZeros: map[*Value]bool{}}
}

// Finish returns the function. All regions must be closed.
func (b *Builder) Finish() *Func { return &Func{Body: slices.Concat(b.open[0].head, b.open[0].body)} }

func (b *Builder) current() *scope { return b.open[len(b.open)-1] }

func (b *Builder) number(v *Value, s *scope) *Value {
	b.nextID++
	v.id, v.scope, v.Line = b.nextID, s, b.Line
	if v.Type == I32 {
		v.Bound(deriveRange(v))
	}
	return v
}

// Emit adds the operation that v describes, and returns its result.
func (b *Builder) Emit(v Value) *Value {
	if !v.Pure() {
		s := b.current()
		v.Uniform = v.Op == Result && v.Args[0].Uniform
		s.body = append(s.body, b.number(&v, s))
		return &v
	}
	if simpler := b.simplify(&v); simpler != nil {
		return simpler
	}
	// A value inside a closed guard may not have been computed.
	if old := b.known[keyOf(&v)]; old != nil && !old.scope.closed {
		return old
	}
	b.known[keyOf(&v)] = &v
	v.Uniform = uniform(&v)
	switch v.Op {
	case Const:
		return b.number(&v, b.open[0])
	case Word:
		return b.placeAtHead(&v, b.open[0])
	case Counter:
		return b.placeAtHead(&v, v.Region.scope)
	case Lanes, RowIndex, LoadRow, LoadPacked:
		return b.placeAtHead(&v, v.Args[0].scope)
	}
	s := b.place(&v)
	s.body = append(s.body, b.number(&v, s))
	return &v
}

func (b *Builder) placeAtHead(v *Value, s *scope) *Value {
	s.head = append(s.head, b.number(v, s))
	v.Line = nil
	return v
}

func uniform(v *Value) bool {
	switch v.Op {
	case Lanes, RowIndex, LoadRow, LoadAhead, LoadPacked, KeptLanes:
		return false
	case Answer:
		return v.Imm >= AnswerSeam
	}
	return !slices.ContainsFunc(v.Args, func(a *Value) bool { return !a.Uniform })
}

// place picks the scope for a pure value.
func (b *Builder) place(v *Value) *scope {
	if b.Hoist {
		depth := 0
		for _, arg := range v.Args {
			s := arg.scope
			for s.closed {
				s = s.parent
			}
			depth = max(depth, s.depth)
		}
		for _, s := range b.open[depth+1:] {
			if s.region.Op == Loop {
				return s.parent
			}
		}
	}
	return b.current()
}

// Open starts a Guard or a Loop. Values go into it until [Builder.Close].
func (b *Builder) Open(op Op, imm uint64, args ...*Value) *Value {
	region := &Value{Op: op, Imm: imm, Args: args}
	s := &scope{region: region, parent: b.current(), depth: len(b.open)}
	b.open = append(b.open, s)
	return b.number(region, s)
}

// Close ends the innermost region.
func (b *Builder) Close() {
	s := b.current()
	b.open, s.closed = b.open[:len(b.open)-1], true
	s.region.Body = slices.Concat(s.head, s.body)
	s.parent.body = append(s.parent.body, s.region)
}

// Counter returns the position of an open counted loop.
func (b *Builder) Counter(loop *Value) *Value {
	return b.Emit(Value{Op: Counter, Type: I32, Region: loop})
}

// Phi adds a value that region carries. The caller sets Args[1].
func (b *Builder) Phi(region, before *Value, uniform bool) *Value {
	phi := &Value{Op: Phi, Type: before.Type, Args: []*Value{before, before}, Region: region, Uniform: uniform}
	region.Phis = append(region.Phis, phi)
	return b.number(phi, region.scope)
}

// Result returns a Phi's value after its region, which must be closed.
func (b *Builder) Result(phi *Value) *Value {
	return b.Emit(Value{Op: Result, Type: phi.Type, Args: []*Value{phi}})
}

// Mark is a point in the building to go back to.
type Mark struct{ depth, length, id int }

// Mark returns the present point.
func (b *Builder) Mark() Mark { return Mark{len(b.open), len(b.current().body), b.nextID} }

// Since counts the values made after m.
func (b *Builder) Since(m Mark) int { return b.nextID - m.id }

// Undo drops what was built after m, but for loads and constants. It does not work with Hoist.
func (b *Builder) Undo(m Mark) {
	for len(b.open) > m.depth {
		b.Close()
	}
	s := b.current()
	for _, v := range s.body[m.length:] {
		if v.Pure() {
			delete(b.known, keyOf(v))
		}
	}
	s.body = s.body[:m.length]
}

// Const returns the constant with those bits.
func (b *Builder) Const(t Type, bits uint64) *Value {
	return b.Emit(Value{Op: Const, Type: t, Imm: bits})
}

// Int returns an integer constant.
func (b *Builder) Int(n int32) *Value { return b.Const(I32, uint64(uint32(n))) }

// Float returns a float32 constant.
func (b *Builder) Float(x float32) *Value { return b.Const(F32, uint64(math.Float32bits(x))) }

// Bool returns a mask with all lanes or none.
func (b *Builder) Bool(set bool) *Value {
	if set {
		return b.Const(Bool, 1)
	}
	return b.Const(Bool, 0)
}

// Do emits an operation whose type follows from its arguments.
func (b *Builder) Do(op Op, args ...*Value) *Value {
	t := args[len(args)-1].Type
	switch op {
	case Eq, Lt, Le, Below:
		t = Bool
	case Join:
		t = F64
	}
	return b.Emit(Value{Op: op, Type: t, Args: args})
}

// To emits a Convert or a Bitcast.
func (b *Builder) To(op Op, t Type, v *Value) *Value {
	return b.Emit(Value{Op: op, Type: t, Args: []*Value{v}})
}

// Halves returns the bits of an F64.
func (b *Builder) Halves(v *Value) (lo, hi *Value) {
	return b.Emit(Value{Op: Half, Type: I32, Args: []*Value{v}}), b.Emit(Value{Op: Half, Type: I32, Imm: 1, Args: []*Value{v}})
}

// InInnerLoop tells whether a loop is open inside the one over tiles.
func (b *Builder) InInnerLoop() bool {
	return slices.ContainsFunc(b.open[2:], func(s *scope) bool { return s.region.Op == Loop })
}

// InLoop tells whether v is computed inside the innermost open loop.
func (b *Builder) InLoop(v *Value) bool {
	loop := b.current()
	for loop.region != nil && loop.region.Op != Loop {
		loop = loop.parent
	}
	for s := v.scope; s != nil; s = s.parent {
		if s == loop {
			return true
		}
	}
	return false
}
