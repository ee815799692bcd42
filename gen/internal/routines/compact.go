package main

import (
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// compaction is scheduled by hand because where an element goes depends on the lanes before it.
var compaction = []definition{
	{"count", "(mask []bool) int", count},
	{"compact", "(dst, x []float32, keep []bool) int", compact},
}

// count adds up a mask of whole 64-byte rounds.
func count(r *routine) {
	mask, n, i := r.base("mask"), r.length("mask"), r.integer(op.Clear)
	zero, sums := r.zero(), r.zero()
	rounds := func(loop label, size int) {
		r.repeatWhileWhole(loop, i, n, size, func() {
			first := at(mask, 0).Indexed(i, 1)
			bytes := r.load(first)
			for offset := r.ISA.VectorSize(); offset < size; offset += r.ISA.VectorSize() {
				r.update(op.AddI8, bytes, first.Offset(offset))
			}
			r.Comment("sums += the sum of bytes")
			r.update(op.AddI32, sums, r.Vector(op.SumBytes, bytes, zero))
		})
	}
	rounds("fours", 256)
	rounds("rounds", 64)
	r.leave(r.lane(r.fold(op.AddI32, sums), 0))
}

// compact takes the whole vectors of x. It never writes past dst, which is what lets a caller keep the rest of a buffer.
func compact(r *routine) {
	dst, room, x, n, keep := r.base("dst"), r.length("dst"), r.base("x"), r.length("x"), r.base("keep")
	i, out, lastStore := r.integer(op.Clear), r.integer(op.Clear), r.integer(op.Address, at(room, -r.lanes))
	zero := r.zero()
	kept := func() reg { return r.greater(r.load(at(keep, 0).Indexed(i, 1).Sized(1)), zero) }

	r.Comment("While dst has room for a whole vector, pack the kept lanes and store them all")
	r.repeatWhileWhole("vectors", i, n, r.lanes, func() {
		r.JumpIf(out, op.Greater, lastStore, "vectorsDone")
		p := r.packer(kept())
		p.store(element(dst, out), r.load(element(x, i)))
		r.Do(op.Add, out, p.count)
	})

	r.Comment("Then copy the last few one at a time")
	r.repeatWhileWhole("singles", i, n, r.lanes, func() {
		lanes := r.integer(op.MaskBits, kept())
		r.JumpIf(lanes, op.Equal, imm(0), "next")
		r.Mark("lane")
		r.JumpIf(out, op.AboveEqual, room, "singlesDone")
		from := r.integer(op.TrailingZeros, lanes)
		r.Do(op.Add, from, i)
		r.Do(op.Set, element(dst, out), r.integer(op.Set, element(x, from)))
		r.Do(op.Increment, out)
		r.Tested(op.ClearLowest, lanes)
		r.Branch(op.NotEqual, "lane")
		r.Mark("next")
	})
	r.leave(out)
}
