package machine

import "github.com/shoal/shoal/gen/internal/machine/op"

// NewMask returns a new virtual register for a mask.
func (b *Builder) NewMask() Reg {
	if b.ISA.Predicated {
		return b.New(Masks)
	}
	return b.NewVector()
}

// Mask returns the result of an operation in a new mask.
func (b *Builder) Mask(o op.Op, sources ...Operand) Reg {
	dst := b.NewMask()
	b.Do(o, dst, sources...)
	return dst
}

// UniformMask returns the constant mask with all lanes or none.
func (b *Builder) UniformMask(set bool) Reg {
	mask, bits := b.NewMask(), uint32(0)
	if set {
		bits = 1<<32 - 1
	}
	lanes := b.Splat(bits)
	mask.v.constant, mask.v.home = lanes.v.constant, lanes.v.home
	return mask
}

// CompareLanes returns the mask of the lanes where x and y meet a condition. The operation is CompareI32 or CompareF32.
func (b *Builder) CompareLanes(o op.Op, x Operand, c op.Condition, y Operand) (mask Reg) {
	if size := b.widthOf(x, y); size < b.ISA.VectorSize() {
		mask = b.NewVector().Low(size)
	} else {
		mask = b.NewMask()
	}
	b.Apply(Operation{Op: o, Dst: mask, X: x, Y: y, Cond: c})
	return mask
}

// CompareWithin is [Builder.CompareLanes] for the lanes of a mask. The others are clear in the result.
func (b *Builder) CompareWithin(mask Reg, o op.Op, x Operand, c op.Condition, y Operand) Reg {
	if b.ISA.Predicated {
		dst := b.NewMask()
		b.Apply(Operation{Op: o, Dst: dst, X: x, Y: y, Cond: c, Mask: mask})
		return dst
	}
	if plain, negated := c.Split(); negated {
		return b.Mask(op.MaskAndNot, mask, b.CompareLanes(o, x, plain, y))
	}
	return b.Mask(op.MaskAnd, mask, b.CompareLanes(o, x, c, y))
}

// Select returns x in the lanes of a mask, and y in the others.
func (b *Builder) Select(mask, x, y Reg) Reg {
	dst := b.NewVector()
	b.Apply(Operation{Op: op.Select, Dst: dst, X: x, Y: y, Mask: mask})
	return dst
}

// MasksAsVectors returns the rules that all instruction sets with no mask registers share.
func MasksAsVectors() Rules {
	as := func(o op.Op) Rule {
		return func(b *Builder, mask Operation) { b.Do(o, mask.Dst, mask.X, mask.Y) }
	}
	return Rules{
		op.MaskAnd: as(op.AndBits), op.MaskOr: as(op.OrBits), op.MaskXor: as(op.XorBits), op.MaskAndNot: as(op.AndNotBits),
		op.CopyMask: func(b *Builder, o Operation) { b.copy(Vectors, o.Dst, o.X) },
		op.Keep:     func(b *Builder, o Operation) { b.Do(op.AndBits, o.Dst, o.Mask, o.X) },
		op.MaskFromBits: func(b *Builder, o Operation) {
			all, own := b.NewVector(), b.Constant(func(i int) uint32 { return 1 << i })
			b.Do(op.BroadcastI32, all, o.X)
			b.Apply(Operation{Op: op.CompareI32, Dst: o.Dst, X: b.Vector(op.AndBits, all, own), Y: own, Cond: op.Equal})
		},
	}
}
