package main

import (
	"math"

	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The types of package machine that every routine names.
type (
	reg   = machine.Reg
	mem   = machine.Mem
	imm   = machine.Imm
	label = machine.Label
)

const (
	laneSize = machine.LaneSize
	maxLanes = 16 // As shoalimpl.MaxLanes.

	// The layout of a slice.
	sliceLen, sliceCap, sliceSize = 8, 16, 24
)

// routine builds one function for one instruction set. Methods that return a register return a new one.
type routine struct {
	*machine.Builder
	lanes int
}

func at(base reg, offset int) mem { return machine.At(base, offset) }

// element addresses base[index], of 32-bit elements.
func element(base, index reg) mem { return at(base, 0).Indexed(index, laneSize).Int32() }

// vectorAt addresses a column some elements on from an index.
func vectorAt(column, index reg, elements int) mem {
	return element(column, index).Offset(laneSize * elements)
}

// integer returns the result of an operation on integers that does not read its destination.
func (r *routine) integer(o op.Op, sources ...machine.Operand) reg {
	dst := r.New(machine.Integers)
	r.Do(o, dst, sources...)
	return dst
}

// arg loads an integer or pointer parameter.
func (r *routine) arg(name string) reg { return r.integer(op.Set, r.Param(name)) }

// base loads the address of a slice parameter's first element.
func (r *routine) base(name string) reg { return r.arg(name + "_base") }

// length loads a slice parameter's length.
func (r *routine) length(name string) reg { return r.arg(name + "_len") }

// leave returns integers to Go.
func (r *routine) leave(results ...machine.Operand) {
	for i, result := range results {
		r.Do(op.Set, r.Result(i), result)
	}
	r.Return()
}

func (r *routine) load(from mem) reg { return r.Vector(op.Load, from) }

func (r *routine) store(to mem, v reg) { r.Do(op.Store, to, v) }

func (r *routine) zero() reg { return r.Vector(op.Zero) }

// copyOf returns a vector that can be changed without changing v.
func (r *routine) copyOf(v reg) reg {
	dst := r.NewVector()
	r.Move(dst, v)
	return dst
}

// update sets the vector v to the result of an operation on v and y.
func (r *routine) update(o op.Op, v reg, y machine.Operand) { r.Do(o, v, v, y) }

// broadcast fills a vector with 32 bits from memory.
func (r *routine) broadcast(from mem) reg { return r.Vector(op.Broadcast, from) }

// splat loads a bit pattern into each lane. Unlike the builder's constants, it takes a register from here on.
func (r *routine) splat(bits uint32) reg { return r.broadcast(r.File.Word(bits)) }

// quadOf loads a float into each lane of a quad.
func (r *routine) quadOf(f float32) reg {
	v := r.NewVector().Quad()
	r.Do(op.Broadcast, v, r.File.Word(math.Float32bits(f)))
	return v
}

// perAxis broadcasts the first floats at an offset from a pointer parameter.
func (r *routine) perAxis(name string, offset, dims int) (v [3]reg) {
	base := r.arg(name)
	for axis := range dims {
		v[axis] = r.broadcast(at(base, offset+laneSize*axis))
	}
	return v
}

// greater returns the mask of the int32 lanes where x > y.
func (r *routine) greater(x, y reg) reg { return r.CompareLanes(op.CompareI32, x, op.Greater, y) }

// fold combines all of a vector's lanes into the first.
func (r *routine) fold(combine op.Op, v reg) reg { return r.Fold(combine, v, laneSize) }

// lane returns a lane of a quad as an integer.
func (r *routine) lane(quad reg, i int) reg { return r.integer(op.ToInteger, quad, imm(i)) }

// nonFinite returns +0 in the lanes where v is finite, and NaN in the others.
func (r *routine) nonFinite(v reg) reg { return r.Vector(op.SubF32, v, v) }

// sumOfSquares returns a squared distance, given the offset along each axis.
func (r *routine) sumOfSquares(dims int, offset func(axis int) reg) (d2 reg) {
	r.Comment("d2 = (dx*dx + dy*dy) + dz*dz")
	for axis := range dims {
		d := offset(axis)
		if square := r.Vector(op.MulF32, d, d); axis == 0 {
			d2 = square
		} else {
			d2 = r.Vector(op.AddF32, d2, square)
		}
	}
	return d2
}
