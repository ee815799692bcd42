package machine

import "github.com/shoal/shoal/gen/internal/machine/op"

// NewVector returns a new virtual register for a whole vector.
func (b *Builder) NewVector() Reg { return b.New(Vectors) }

// Vector returns the result of an operation in a new register. That is as wide as the first source that is a vector
// register, or else whole.
func (b *Builder) Vector(o op.Op, sources ...Operand) Reg {
	dst := b.NewVector().Low(b.widthOf(sources...))
	b.Do(o, dst, sources...)
	return dst
}

func (b *Builder) widthOf(sources ...Operand) int {
	for _, source := range sources {
		if r, ok := source.(Reg); ok && r.Class() == Vectors {
			return r.Size
		}
	}
	return b.ISA.VectorSize()
}

// Move copies a vector or a mask. It costs nothing where both can have one register.
func (b *Builder) Move(dst, src Reg) { b.add(Instruction{kind: move, Args: []Arg{In(src), Out(dst)}}) }

// Split is a [Builder.Move] after which either side may be spilled without the other.
func (b *Builder) Split(dst, src Reg) {
	b.add(Instruction{kind: split, Args: []Arg{In(src), Out(dst)}})
}

// Constant returns a vector whose lanes are given by a function. It stays in memory, unless an inner loop has a register
// for it.
func (b *Builder) Constant(lane func(i int) uint32) Reg {
	var lanes Constant
	for i := range lanes {
		lanes[i] = lane(i)
	}
	r, known := b.constants[lanes]
	if !known {
		r = b.NewVector()
		r.v.constant, r.v.home, b.constants[lanes] = new(lanes), b.File.Pool(lanes), r
	}
	return b.Local(r)
}

// Splat returns the constant with those bits in each lane.
func (b *Builder) Splat(bits uint32) Reg { return b.Constant(func(int) uint32 { return bits }) }

// Splat64 returns the constant with those bits in each pair of lanes.
func (b *Builder) Splat64(bits uint64) Reg {
	return b.Constant(func(i int) uint32 { return uint32(bits >> (32 * (i % 2))) })
}

// LaneNumbers returns the constant 0, 1, 2 and so on.
func (b *Builder) LaneNumbers() Reg { return b.Constant(func(i int) uint32 { return uint32(i) }) }

// IsConstant tells whether r is a constant.
func (r Reg) IsConstant() bool { return r.v.constant != nil }

// Uniform returns the bits of a constant that is the same in every lane.
func (r Reg) Uniform() (bits uint32, ok bool) {
	if !r.IsConstant() {
		return 0, false
	}
	for _, lane := range r.v.constant {
		if lane != r.v.constant[0] {
			return 0, false
		}
	}
	return r.v.constant[0], true
}

// Home returns where a constant lies in memory.
func (r Reg) Home() Mem { return r.v.home }

// Fold combines the upper half of a vector with the lower, again and again, until size bytes are left.
func (b *Builder) Fold(combine op.Op, v Reg, size int) Reg {
	for v.Size > size {
		upper := b.NewVector().Low(v.Size / 2)
		b.Do(op.UpperHalf, upper, v)
		v = b.Vector(combine, v.Half(), upper)
	}
	return v
}
