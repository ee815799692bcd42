// Package ir is the kernel compiler's intermediate form: typed, in static single assignment, and without branches.
//
// A value stands for one number in each lane. Where the source branches, both sides are computed and [Select] picks by
// lane. Every operation is total, so an inactive lane may hold garbage but never faults. What structure remains is
// nested: a [Guard] that is skipped when no lane needs it, and a [Loop].
package ir

import "reflect"

// Type is a value's type. Narrower integers are held extended in an I32, and 64-bit integers as two halves.
type Type uint8

// The types. An F64 is loaded and stored as its halves.
const (
	None Type = iota
	Bool
	I32
	F32
	F64
)

// Op is an operation.
type Op uint8

// The operations. Integers wrap, and are signed unless the name says otherwise.
const (
	Const Op = iota // Imm holds the bits.
	Word            // The shared value at Mem.

	Add
	Sub
	Mul
	MulHi // The upper half of the unsigned product.
	Div   // Of floats only.
	FMA   // Args[0]*Args[1] + Args[2], of floats, rounded once.
	Sqrt
	Neg
	Abs
	Round // Imm is a Rounding.
	Min   // As in Go: NaN spreads, and -0 is below +0.
	Max
	And
	Or
	Xor
	Not // Of a Bool.
	Shl // A count of 32 or more, taken as unsigned, shifts everything out.
	Shr
	Sar
	Eq
	Lt
	Le
	Below   // Unsigned less-than.
	Select  // Args: mask, where set, where clear.
	Convert // Between I32, F32 and F64. A float that no I32 holds gives the least I32.
	Bitcast // Between I32 and F32.
	Join    // An F64 from its low and high halves.
	Half    // An F64's low (Imm 0) or high (Imm 1) half.

	Counter   // The position of the counted loop Region, plus Imm iterations.
	Lanes     // The lanes of the tile at Args[0] that hold an agent.
	RowIndex  // The row numbers of the tile at Args[0].
	LoadRow   // Mem in the tile at Args[0].
	LoadAhead // The table Mem, Args[1] elements ahead of the tile at Args[0]. Its loop stops short of the table's end.
	Hit       // The index of the candidate at Args[0].
	Fetch     // Mem at the Counter or Hit Args[0], which is known to be in range.
	Lookup    // Mem at index Args[0] in the lanes Args[1]; with no mask, the index is uniform. Out of range, it is garbage.
	Answer    // The Field Imm of the batch that Args[0] asked for.

	LoadPacked // Buffer Imm of the staged or packed pairs, at Args[0].
	KeptLanes  // The lanes that needed the message at Args[0].
	Unpack     // Buffer Imm of the packed pairs, back in the KeptLanes Args[0]. A Bool is false in the others.

	Phi    // Args: the value before Region's body has run, and after. A loop's body sees it; what follows a guard does.
	Result // The Phi Args[0], after its loop.

	StoreRow    // Args: the tile, then one or two halves for Mem.
	Pack        // Keeps the Hit Args[0] if any lane of Args[1] is set, and appends those lanes of Args[2:] to a buffer each.
	StorePacked // Args: the position, and what replaces buffer Imm there.
	Query       // Starts a search at Site. Args: x, y, z, r, mask.
	Ask         // Waits for Site's next batch.
	Fault       // Fails if any lane of Args[0] is set. Args[1:] are an index and a length, if Text is about them. Imm may be Runaway.
	Guard       // Skips Body if no lane of Args[0] is set. Args[1] is the branch's own condition, and Imm its Odds.
	Loop        // Repeats Body, as the LoopKind Imm says.
)

// Runaway marks a [Fault] that takes a hundred million rounds of a loop. A column function's assembly gives up long before.
const Runaway = 1

// Rounding is the direction of a [Round].
type Rounding = uint64

// The directions. Back ends rely on their numbers.
const (
	ToEven Rounding = iota
	Down
	Up
	ToZero
)

// Odds says how often a [Guard]'s body is expected to run.
type Odds = uint64

// The odds.
const (
	Unknown Odds = iota
	Rare         // A branch in the library's maths: if it is heavy, it is a slow path.
)

// LoopKind says what a [Loop] runs over. Any loop also ends once no lane of its Repeat is set.
type LoopKind = uint64

// The kinds of loop. All but While are counted, and may run no times.
const (
	While   LoopKind = iota
	Tiles            // A rule's tiles.
	Rows             // A column function's tiles, and only those below row Args[0] if there is one.
	Span             // The uniform integers from Args[0] up to Args[1]; at most MaxSpan of them.
	Hits             // The candidates of the batch that Args[0] asked for.
	Staging          // The same, in a loop that stores a whole vector of each for the next.
	Packing          // The same, in a loop that packs.
	Pairs            // The pairs that it packed, a vector at a time.
	Kept             // The candidates that it kept.
)

// MaxSpan bounds a counted loop, so that it need not pause.
const MaxSpan = 1024

// Field is a part of an [Answer].
type Field = uint64

// The parts of an answer, as in shoalimpl.Tile.
const (
	AnswerX Field = iota
	AnswerY
	AnswerZ
	AnswerLanes
	AnswerSeam
	AnswerMore
)

// Value is an operation, and its result if it has one.
type Value struct {
	Op   Op
	Type Type
	Args []*Value
	Imm  uint64
	Mem  Mem
	Site *Site
	Text string

	Uniform bool  // Whether all lanes hold the same, active or not.
	Line    *Line // Where it came from; may be nil.

	Region *Value   // For a Counter or Phi, its Loop or Guard.
	Body   []*Value // For a Guard or Loop.
	Phis   []*Value
	Repeat *Value    // For a Loop, nil or the Phi that says whether to go on.
	Wide   *Unrolled // For a counted Loop, nil or a body that does several iterations at once.

	bounds  Range
	bounded bool
	id      int
	scope   *scope
}

// Unrolled is a loop's body for several iterations. It is used while that many remain.
type Unrolled struct {
	Count int
	Body  []*Value
	Next  []*Value // The values of the loop's Phis after it.
}

// Line is a line of source.
type Line struct {
	Place string // Such as "rule.go:12".
	Text  string
}

// Site is a neighbour loop.
type Site struct{ Path string }

// Mem names a number in memory, as shoalimpl.Word and shoalimpl.Access do.
type Mem struct {
	Space Space
	Path  string
	Leaf  string
	Kind  reflect.Kind
	High  bool
	Bare  bool // Whether the slice's elements are such numbers and nothing more.
}

// Space says what a [Mem] belongs to.
type Space uint8

// The spaces.
const (
	Shared Space = iota // The rule, the context, or a column function's parameters.
	Agent
	ID
	Dead
	Position // Where an agent searches. The leaf is the number of the axis.
)

// Size returns the number's size on amd64.
func (m Mem) Size() int {
	switch m.Kind {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 1
	case reflect.Int16, reflect.Uint16:
		return 2
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 4
	default:
		return 8
	}
}

// Signed tells whether a narrow number is extended by its sign.
func (m Mem) Signed() bool { return m.Kind == reflect.Int8 || m.Kind == reflect.Int16 }

// Type returns the type that the number, or a half of it, is loaded as. A bool is loaded as an integer.
func (m Mem) Type() Type {
	if m.Kind == reflect.Float32 {
		return F32
	}
	return I32
}

// Func is a kernel: what all tiles share, and then one loop over tiles.
type Func struct{ Body []*Value }

// Main returns the loop over tiles.
func (f *Func) Main() *Value { return f.Body[len(f.Body)-1] }

// Pure tells whether v is a plain function of its arguments, to be moved, merged or dropped at will.
func (v *Value) Pure() bool { return v.Op < Phi }

// Is tells whether v is the constant with those bits.
func (v *Value) Is(bits uint64) bool { return v.Op == Const && v.Imm == bits }

// Acts tells whether v does something other than give a result or hold values.
func (v *Value) Acts() bool { return v.Op >= StoreRow && v.Op <= Fault }

// Walk visits the values of body in order, each region before what it holds. It leaves out unrolled bodies.
func Walk(body []*Value, visit func(*Value)) {
	for _, v := range body {
		visit(v)
		for _, phi := range v.Phis {
			visit(phi)
		}
		Walk(v.Body, visit)
	}
}

// Contains tells whether body has one of the operations, at any depth.
func Contains(body []*Value, ops ...Op) bool {
	found := false
	Walk(body, func(v *Value) {
		for _, op := range ops {
			found = found || v.Op == op
		}
	})
	return found
}

// Cost estimates the vector operations in one pass through body, without the regions in it.
func Cost(body []*Value) int {
	total := 0
	for _, v := range body {
		cost := 1
		switch v.Op {
		case Bitcast, Counter, Hit, Fetch, Result, Not:
			cost = 0
		case Div, Sqrt, MulHi, Pack:
			cost = 5
		case Lookup:
			cost = 4 * len(v.Args) * len(v.Args)
		}
		if v.Type == F64 {
			cost *= 2
		}
		total += cost
	}
	return total
}

// DeepCost is [Cost] with one pass through each region.
func DeepCost(body []*Value) int {
	total := Cost(body)
	for _, v := range body {
		total += DeepCost(v.Body)
	}
	return total
}
