package machine

import (
	"errors"
	"math/bits"

	"github.com/shoal/shoal/gen/internal/machine/op"
)

// Packer moves the lanes of one mask to the front of vectors. Without op.Compress, it permutes by a table.
type Packer struct {
	b           *Builder
	mask, order Reg
}

// NewPacker takes a mask both as it is and as op.MaskBits gives it. It needs the former only if there is op.Compress, and
// the latter only if there is not.
func (b *Builder) NewPacker(mask, maskBits Reg) Packer {
	if b.ISA.Has(op.Compress) {
		return Packer{b: b, mask: mask}
	}
	return Packer{b: b, order: b.permutation(maskBits, nthLane)}
}

// Pack returns a vector that starts with the mask's lanes of x.
func (p Packer) Pack(x Reg) Reg {
	if p.order.Exists() {
		return p.b.Vector(op.Permute, x, p.order)
	}
	packed := p.b.NewVector()
	p.b.Apply(Operation{Op: op.Compress, Dst: packed, X: x, Mask: p.mask})
	return packed
}

// Indexes returns a vector that starts with the numbers of the mask's lanes, each added to a uniform vector.
func (p Packer) Indexes(first Reg) Reg {
	if p.order.Exists() {
		return p.b.Vector(op.AddI32, first, p.order)
	}
	return p.Pack(p.b.Vector(op.AddI32, first, p.b.LaneNumbers()))
}

// Unpacker spreads consecutive numbers over the lanes of one mask. Without op.Expand, it permutes by a table.
type Unpacker struct {
	b           *Builder
	mask, order Reg
}

// NewUnpacker sets a mask from its bits. It may change the integer register spare, which is not the temporary one.
func (b *Builder) NewUnpacker(mask Reg, maskBits Mem, spare Reg) Unpacker {
	if b.ISA.Has(op.Expand) {
		b.Do(op.MaskFromBits, mask, maskBits)
		return Unpacker{b: b, mask: mask}
	}
	b.Do(op.Set, spare, maskBits.Int32())
	order := b.permutation(spare, laneRank)
	b.Apply(Operation{Op: op.CompareI32, Dst: mask, X: b.Splat(1<<32 - 1), Y: order, Cond: op.Less})
	return Unpacker{b, mask, order}
}

// Unpack fills the mask's lanes of dst from memory, and leaves garbage in the others.
func (u Unpacker) Unpack(dst Reg, from Mem) {
	if u.order.Exists() {
		u.b.Do(op.Permute, dst, from, u.order)
	} else {
		u.b.Apply(Operation{Op: op.Expand, Dst: dst, X: from, Mask: u.mask})
	}
}

// UnpackMask is [Unpacker.Unpack] for numbers that are -1 or 0. The mask dst is clear in the other lanes.
func (u Unpacker) UnpackMask(dst Reg, from Mem) {
	spread := u.b.NewVector()
	if u.Unpack(spread, from); u.order.Exists() {
		u.b.Do(op.MaskAnd, dst, spread, u.mask)
	} else {
		u.b.Apply(Operation{Op: op.NonZero, Dst: dst, X: spread, Mask: u.mask})
	}
}

// tableLanes is the width of the masks that a table of permutations serves. One for 16 lanes would take a megabyte.
const tableLanes = 8

// permutation loads a mask's row of a table that has a signed byte for each lane.
func (b *Builder) permutation(maskBits Reg, entry func(mask uint8, lane int) uint8) Reg {
	if b.ISA.Lanes != tableLanes {
		b.fail(errNoTable)
	}
	const size, perVector = tableLanes << tableLanes, LaneSize * len(Constant{})
	table := make([]Constant, size/perVector)
	for i := range size {
		table[i/perVector][i%perVector/LaneSize] |= uint32(entry(uint8(i/tableLanes), i%tableLanes)) << (8 * (i % LaneSize))
	}
	order := b.NewVector()
	row := At(b.Invariant(op.Address, b.File.Pool(table...), b.Temporary()), 0).Indexed(maskBits, tableLanes)
	row.Size, row.Signed = 1, true
	b.Do(op.Load, order, row)
	return order
}

var errNoTable = errors.New("an instruction set that cannot compress and expand must have 8 lanes")

// nthLane is the entry of the table that packs lanes: which lane is the nth one set.
func nthLane(mask uint8, n int) uint8 {
	for range n {
		mask &= mask - 1
	}
	return uint8(bits.TrailingZeros8(mask) % tableLanes)
}

// laneRank is the entry of the table that unpacks them: how many set lanes come before this one, or -1 if it is clear.
func laneRank(mask uint8, lane int) uint8 {
	if mask>>lane&1 == 0 {
		return 0xff
	}
	return uint8(bits.OnesCount8(mask & (1<<lane - 1)))
}
