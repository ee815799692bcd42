package main

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// collation holds routines.Collate's routine.
var collation = []definition{
	{"collate", "(dst []int32, sources [][]int32, run *int32, runs int) (left, written int)", collate},
}

const (
	collateAhead = 32 // How many runs ahead it prefetches.
	runSize      = 12 // A run is three int32: source, start and length.
)

// collate copies a cache line's worth at a time, and stops at the first run for which that would leave a slice.
func collate(r *routine) {
	const line, perLine = machine.CacheLine, machine.CacheLine / laneSize
	dst, sources, run, runs := r.base("dst"), r.base("sources"), r.arg("run"), r.arg("runs")
	room, sourceCount, written := r.length("dst"), r.length("sources"), r.integer(op.Clear)

	// decode reads a run, and the header of its source. Negative fields read as too large.
	decode := func(ahead int, otherwise label) (header mem, start, length reg) {
		field := func(i int) reg { return r.integer(op.Set, at(run, runSize*ahead+laneSize*i).Int32()) }
		source, start, length := field(0), field(1), field(2)
		r.JumpIf(source, op.AboveEqual, sourceCount, otherwise)
		r.Do(op.Address, source, at(source, 0).Indexed(source, 2))
		return at(sources, 0).Indexed(source, sliceSize/3), start, length
	}
	address := func(header mem, start reg) reg {
		r.Do(op.ShiftLeft, start, imm(2))
		r.Do(op.Add, start, header)
		return start
	}

	r.Mark("run")
	r.JumpIf(runs, op.LessEqual, imm(collateAhead), "check")
	header, start, length := decode(collateAhead, "check")
	from := address(header, start)
	for _, place := range []mem{at(from, 0), at(from, line-1), element(from, length)} {
		r.Do(op.Prefetch, nil, place)
	}

	r.Mark("check")
	header, start, length = decode(0, "done")
	end := func(start reg) reg { return r.integer(op.Address, at(start, perLine).Indexed(length, 1)) }
	r.JumpIf(end(start), op.Above, header.Offset(sliceLen), "done")
	r.JumpIf(end(written), op.Above, room, "done")
	from, to := address(header, start), r.integer(op.Address, element(dst, written))
	r.Do(op.Add, written, length)

	r.Mark("copy")
	for offset := 0; offset < line; offset += r.ISA.VectorSize() {
		r.store(at(to, offset), r.load(at(from, offset)))
	}
	r.Do(op.Add, from, imm(line))
	r.Do(op.Add, to, imm(line))
	r.Tested(op.Sub, length, imm(perLine))
	r.Branch(op.Greater, "copy")
	r.Do(op.Add, run, imm(runSize))
	r.countDown(runs, "run")

	r.Mark("done")
	r.leave(runs, written)
}
