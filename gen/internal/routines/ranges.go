package main

import (
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// The layout of routines.Ranges.
const (
	maxRanges             = 31
	rangeHi, rangeSize    = 4, 8
	rangesNext, rangesLen = rangeSize * (maxRanges + 1), rangeSize*(maxRanges+1) + 8
)

// vectorBudget is the most vectors that one call examines, which keeps it well under 100 µs.
const vectorBudget = 4096

// rangeLoop is a loop over a queue of ranges, a vector at a time. Ranges are a vector or two long, and no predictor can
// tell which, so it moves from one to the next by conditional moves and has one loop exit in all.
type rangeLoop struct {
	*routine
	columns [3]reg
	hits    reg
	count   reg // The hits so far.
	i       reg // The vector's first point.
	end     reg // The end of its range.
	next    reg // The address of the range after that.
	budget  reg
	stride  int // The points in one round.

	lastRange, lastCount, lastStart mem // The greatest values of next, count and i for which a round is safe.
}

// newRangeLoop loads the parameters ranges, hits and room. The routine returns the count, or -1 for an unsafe range.
func newRangeLoop(r *routine, stride int) *rangeLoop {
	slot := func() mem { return r.Slot(machine.IntegerSize) }
	l := &rangeLoop{
		routine: r, stride: stride, hits: r.arg("hits"), count: r.integer(op.Clear), budget: r.New(machine.Integers).Int32(),
		lastRange: slot(), lastCount: slot(), lastStart: slot(),
	}
	r.Do(op.Set, l.budget, imm(vectorBudget))
	room := r.arg("room")
	r.Tested(op.Sub, room, imm(max(stride, maxLanes)))
	r.Branch(op.Less, "return")
	r.Do(op.Set, l.lastCount, room)

	ranges := r.arg("ranges")
	l.next = r.integer(op.Set, at(ranges, rangesNext))
	length := r.integer(op.Set, at(ranges, rangesLen))
	r.JumpIf(length, op.Above, imm(maxRanges), "unsafe")
	r.JumpIf(l.next, op.AboveEqual, length, "return")
	r.Do(op.Set, l.lastRange, r.integer(op.Address, at(ranges, 0).Indexed(length, rangeSize)))
	r.Do(op.Address, l.next, at(ranges, rangeSize).Indexed(l.next, rangeSize))
	l.i, l.end = r.integer(op.Set, l.current()), r.integer(op.Set, l.current().Offset(rangeHi))
	return l
}

// current returns the start of the range in hand.
func (l *rangeLoop) current() mem { return at(l.next, -rangeSize).Int32() }

// loadColumns loads the first columns of the parameter points, and finds the last place where all hold a whole vector.
func (l *rangeLoop) loadColumns(dims int) {
	points := l.arg("points")
	least := l.integer(op.Set, at(points, sliceCap))
	for axis := range dims {
		l.columns[axis] = l.integer(op.Set, at(points, axis*sliceSize))
		if capacity := at(points, axis*sliceSize+sliceCap); axis > 0 {
			l.SetIf(l.Compare(least, op.Greater, capacity), least, capacity)
		}
	}
	l.Tested(op.Sub, least, imm(maxLanes))
	l.Branch(op.Less, "unsafe")
	l.Do(op.Set, l.lastStart, least)
}

// column loads this round's coordinates along an axis.
func (l *rangeLoop) column(axis int) reg { return l.load(element(l.columns[axis], l.i)) }

// left returns how many of this round's points lie within their range.
func (l *rangeLoop) left() reg {
	left := l.integer(op.Set, l.end.Int32())
	l.Do(op.Sub, left, l.i.Int32())
	stride := l.New(machine.Integers).Int32()
	l.Do(op.Set, stride, imm(l.stride))
	l.SetIf(l.Compare(left, op.Above, stride), left, stride)
	return left
}

// loop runs body, which returns the number of hits that it has stored, until the ranges, the room or the budget run out.
func (l *rangeLoop) loop(name label, body func() reg) {
	l.Mark(name)
	l.Do(op.Add, l.count, body())
	l.Comment("On to the next vector, or else to the next range")
	after := l.integer(op.Address, at(l.next, rangeSize))
	l.Do(op.Add, l.i.Int32(), imm(l.stride))
	finished := l.Compare(l.i.Int32(), op.AboveEqual, l.end)
	l.SetIf(finished, l.i, at(l.next, 0).Int32())
	l.SetIf(finished, l.end, at(l.next, rangeHi).Int32())
	l.SetIf(finished, l.next, after)
	l.JumpIf(l.next, op.Above, l.lastRange, "stop")
	l.JumpIf(l.count, op.Above, l.lastCount, "stop")
	l.countDown(l.budget, name)
	l.Jump("stop")
}

// filter is a loop that lists the points for which test sets its mask. It calls keep to store more about them.
func (l *rangeLoop) filter(name label, dims int, test func() reg, keep func(p packer)) {
	l.loadColumns(dims)
	l.loop(name, func() reg {
		l.JumpIf(l.i, op.Above, l.lastStart, "unsafe")
		p := l.packerOfFirst(test(), l.left())
		l.store(element(l.hits, l.count), p.Indexes(l.Vector(op.BroadcastI32, l.i)))
		keep(p)
		return p.count
	})
}

// finish writes back what is left of the ranges, and returns.
func (l *rangeLoop) finish() {
	l.Mark("stop")
	ranges := l.arg("ranges")
	l.Do(op.Set, l.current(), l.i)
	l.Do(op.Sub, l.next, ranges)
	l.Do(op.ShiftRight, l.next, imm(3))
	l.Do(op.Decrement, l.next)
	l.Do(op.Set, at(ranges, rangesNext), l.next)
	l.Mark("return")
	l.leave(l.count)
	l.Mark("unsafe")
	l.leave(imm(-1))
}
