package main

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// packer moves a mask's lanes to the front of vectors.
type packer struct {
	machine.Packer
	r     *routine
	count reg // The number of lanes kept.
}

func (r *routine) packer(mask reg) packer { return r.packerOf(mask, r.integer(op.MaskBits, mask)) }

// packerOf takes a mask both ways, as [machine.Builder.NewPacker] does. It turns the bits into their count.
func (r *routine) packerOf(mask, bits reg) packer {
	return packer{r.NewPacker(mask, bits), r, r.countOnes(bits)}
}

// packerOfFirst is a packer for those of a mask's lanes that are among the first n.
func (r *routine) packerOfFirst(mask, n reg) packer {
	if !r.ISA.Has(op.Compress) {
		bits := r.integer(op.MaskBits, mask)
		r.Do(op.KeepLowest, bits.Int32(), n)
		return r.packerOf(reg{}, bits)
	}
	first := r.New(machine.Integers).Int32()
	r.Do(op.Set, first, r.allLanes())
	r.Do(op.KeepLowest, first, n)
	return r.packer(r.Mask(op.MaskAnd, mask, r.Mask(op.MaskFromBits, first)))
}

// store writes a whole vector that starts with the kept lanes of v.
func (p packer) store(to mem, v reg) { p.r.store(to, p.Pack(v)) }

// countOnes replaces a mask's bits by their count, in place, since on some CPUs counting waits for its destination.
func (r *routine) countOnes(bits reg) reg {
	r.Do(op.CountOnes, bits, bits.Int32())
	return bits
}

// allLanes returns the bits of a full mask.
func (r *routine) allLanes() imm { return 1<<r.lanes - 1 }
