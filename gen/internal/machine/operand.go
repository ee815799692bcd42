package machine

// The sizes of operands, in bytes.
const (
	LaneSize    = 4
	QuadSize    = 4 * LaneSize
	IntegerSize = 8
)

// Operand is a [Reg], a [Pair], a [Mem], a [Repeated], an [Imm] or a [Label].
type Operand interface{ isOperand() }

func (Reg) isOperand()      {}
func (Pair) isOperand()     {}
func (Mem) isOperand()      {}
func (Repeated) isOperand() {}
func (Imm) isOperand()      {}
func (Label) isOperand()    {}

// Class is a kind of register.
type Class uint8

// The classes. Only a predicated instruction set has Masks.
const (
	Vectors Class = iota
	Masks
	Integers
	Classes
)

func (c Class) String() string { return [...]string{"vector", "mask", "integer"}[c] }

// Reg is the low Size bytes of a register. Its zero value is no register.
type Reg struct {
	v    *vreg
	Size int
}

// vreg is a virtual register. It lives in one register, or in one place in memory, all its life.
type vreg struct {
	id     int
	class  Class
	number int  // Of its register; -1 for none.
	fixed  bool // Whether its user chose the number, and the allocator leaves it alone.
	home   Mem  // Where it is if it has no register.
	// constant is its value, if home is in the pool. It then gets a register only if a move fills it.
	constant *Constant
	carried  bool // Whether it passes from one round of a loop to the next.

	merged   *vreg   // The vreg that it has become part of.
	hints    []*vreg // Those whose register would save a move.
	spans    []span
	weight   float64 // How often it is used.
	priority float64
}

func (v *vreg) root() *vreg {
	for v.merged != nil {
		v = v.merged
	}
	return v
}

// Exists tells whether r is a register.
func (r Reg) Exists() bool { return r.v != nil }

// Class returns the register's class.
func (r Reg) Class() Class { return r.v.class }

// Number returns the register's place in its [RegisterSet], once registers have been allocated.
func (r Reg) Number() int { return r.v.root().number }

// Low returns the low size bytes of r.
func (r Reg) Low(size int) Reg { return Reg{r.v, size} }

// Half returns the lower half of a vector.
func (r Reg) Half() Reg { return r.Low(r.Size / 2) }

// Quad returns the first four lanes of a vector.
func (r Reg) Quad() Reg { return r.Low(QuadSize) }

// Int32 returns the low 32 bits of an integer register.
func (r Reg) Int32() Reg { return r.Low(4) }

// Pair holds a float64 for each lane. Which register has which lanes is the back end's choice.
type Pair [2]Reg

// Area is what the address of a [Mem] counts from.
type Area uint8

// The areas.
const (
	Pointed   Area = iota // The register Base.
	Parameter             // The function's arguments and results, among which Name is this one.
	Stack                 // The function's own frame.
	Data                  // The file's read-only table of that Name.
)

// Mem is a place in memory: Disp + Index*Scale bytes into an area.
type Mem struct {
	Area        Area
	Name        string
	Base, Index Reg
	Scale, Disp int

	// Size is the bytes of each number there. Zero stands for a whole integer register, or a lane.
	Size int
	// Signed tells whether a number narrower than 32 bits is extended by its sign.
	Signed bool
}

// At returns the place so many bytes past the address in a register.
func At(base Reg, disp int) Mem { return Mem{Base: base, Disp: disp} }

// Offset returns the place so many bytes further on.
func (m Mem) Offset(bytes int) Mem { m.Disp += bytes; return m }

// Indexed returns the place index*scale bytes further on. The scale is 1, 2, 4 or 8.
func (m Mem) Indexed(index Reg, scale int) Mem { m.Index, m.Scale = index, scale; return m }

// Sized returns the same place, holding numbers of size bytes.
func (m Mem) Sized(size int) Mem { m.Size = size; return m }

// Int32 returns the same place, holding 32-bit numbers.
func (m Mem) Int32() Mem { return m.Sized(4) }

// Narrow tells whether the numbers are narrower than a lane.
func (m Mem) Narrow() bool { return m.Size == 1 || m.Size == 2 }

// Repeated is one number in memory, which stands in every lane.
type Repeated Mem

// Imm is a constant integer.
type Imm int64

// Label names a place in a function's code.
type Label string
