package main

import (
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// interleaving is scheduled by hand because it moves values between lanes.
var interleaving = []definition{{"interleave", "(dst, a, b, c, d []uint32)", interleave}}

// interleave takes the whole vectors of a.
func interleave(r *routine) {
	dst, n := r.base("dst"), r.length("a")
	columns := []reg{r.base("a"), r.base("b"), r.base("c"), r.base("d")}
	i := r.integer(op.Clear)
	r.repeatWhileWhole("vectors", i, n, r.lanes, func() {
		var v [4]reg
		for j, column := range columns {
			v[j] = r.load(element(column, i))
		}
		r.Comment("Transpose within quads: quad q of row r becomes a, b, c, d of element 4q+r")
		for range 2 {
			v = [4]reg{
				r.Vector(op.ZipLow, v[0], v[2]), r.Vector(op.ZipHigh, v[0], v[2]),
				r.Vector(op.ZipLow, v[1], v[3]), r.Vector(op.ZipHigh, v[1], v[3]),
			}
		}
		r.Comment("Put the quads in order, by taking the even ones and then the odd ones")
		for quads := r.lanes / 4; quads > 1; quads /= 2 {
			v = [4]reg{
				r.Vector(op.EvenQuads, v[0], v[1]), r.Vector(op.EvenQuads, v[2], v[3]),
				r.Vector(op.OddQuads, v[0], v[1]), r.Vector(op.OddQuads, v[2], v[3]),
			}
		}
		for j, row := range v {
			r.store(at(dst, j*r.ISA.VectorSize()), row)
		}
		r.Do(op.Add, dst, imm(len(v)*r.ISA.VectorSize()))
	})
	r.Return()
}
