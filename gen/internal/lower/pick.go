package lower

import (
	"math/bits"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/machine/op"
)

// leastPicked is the length at which an array is quicker to load from than to choose among.
const leastPicked = 3

// pick is a choice by a shared index among vectors that a loop does not change. They lie in memory, and one is loaded.
type pick struct {
	index   *ir.Value
	options machine.Mem
	count   int
}

// chainOf returns the options of the Selects that read an array at a shared index. The first is also the default.
func chainOf(v *ir.Value) (index *ir.Value, options []*ir.Value) {
	if v.Op != ir.Select || v.Args[0].Op != ir.Eq || v.Args[0].Args[1].Op != ir.Const || !v.Args[0].Uniform || v.Args[0].Args[0].Type != ir.I32 {
		return nil, nil
	}
	index, n := v.Args[0].Args[0], v.Args[0].Args[1].Imm
	if n == 1 {
		return index, []*ir.Value{v.Args[2], v.Args[1]}
	}
	if inner, options := chainOf(v.Args[2]); inner == index && uint64(len(options)) == n {
		return index, append(options, v.Args[1])
	}
	return nil, nil
}

// preparePicks stores the arrays that an inner loop picks from.
func (l *lowering) preparePicks(loop *ir.Value) {
	inside := map[*ir.Value]bool{}
	var values []*ir.Value
	visit := func(v *ir.Value) { inside[v], values = true, append(values, v) }
	if ir.Walk([]*ir.Value{loop}, visit); loop.Wide != nil {
		ir.Walk(loop.Wide.Body, visit)
	}
	changes := func(v *ir.Value) bool { return inside[v] }
	links := map[*ir.Value]bool{}
	for _, v := range slices.Backward(values) {
		index, options := chainOf(v)
		if index == nil {
			continue
		}
		if links[v.Args[2]] = true; links[v] && l.users[v] == 1 || len(options) < leastPicked || slices.ContainsFunc(options, changes) {
			continue
		}
		l.picks[v] = pick{index, l.storeOptions(options), len(options)}
	}
}

func (l *lowering) storeOptions(options []*ir.Value) machine.Mem {
	size, halves := l.ISA.VectorSize(), 1
	if options[0].Type == ir.F64 {
		halves = 2
	}
	buffer := l.Buffer(halves * len(options) * size)
	for i := range halves * len(options) {
		l.Do(op.Store, buffer.Offset(i*size), l.pair(options[i%len(options)])[i/len(options)])
	}
	return buffer
}

func (l *lowering) pick(p pick, dst []machine.Reg) {
	l.toInteger(l.first, p.index)
	l.Do(op.Clear, l.second)
	l.SetIf(l.Compare(l.first, op.AboveEqual, machine.Imm(p.count)), l.first, l.second)
	l.Do(op.ShiftLeft, l.first, machine.Imm(bits.TrailingZeros(uint(l.ISA.VectorSize()))))
	for half, r := range dst {
		l.Do(op.Load, r, p.options.Offset(half*p.count*l.ISA.VectorSize()).Indexed(l.first, 1))
	}
}
