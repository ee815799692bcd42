package machine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Allocate gives each virtual register a real one, or a home in scratch memory, and writes the deferred code. What is
// emitted afterwards may name only registers that are fixed, or that deferred code was told of.
func (b *Builder) Allocate() {
	b.code, b.cold = append(b.code, b.cold...), nil
	b.dropUnread()
	b.findLives()
	b.coalesce()
	b.vregs = slices.DeleteFunc(b.vregs, func(v *vreg) bool { return v.spans == nil })
	// Where nothing may be spilled, the order of writing packs registers better than any order of merit.
	if b.spills {
		b.rank()
	}
	if b.assign(); b.err == nil {
		b.rewrite()
	}
}

// assign lets each vreg in turn take the first register that is free all its life.
func (b *Builder) assign() {
	var clobbers []span
	for i, in := range b.code {
		if in.kind == clobber {
			clobbers = append(clobbers, span{2 * i, 2 * i})
		}
	}
	var registers [Classes][]occupancy
	var available [Classes][]int
	for class, set := range b.ISA.Registers {
		registers[class], available[class] = make([]occupancy, set.Count), b.available(set)
	}
	var slots []*slot
	for _, v := range b.vregs {
		if !overlap(v.spans, clobbers) {
			for _, n := range append(v.hinted(), available[v.class]...) {
				if registers[v.class][n].take(v.spans) {
					v.number = n
					break
				}
			}
		}
		if v.number >= 0 || v.constant != nil {
			continue
		}
		if !b.spills {
			b.fail(fmt.Errorf("it needs more than %d %s registers", len(available[v.class]), v.class))
			return
		}
		i := slices.IndexFunc(slots, func(s *slot) bool { return s.take(v.spans) })
		if i < 0 {
			i, slots = len(slots), append(slots, &slot{occupancy{slices.Clone(v.spans)}, b.Slot(b.ISA.VectorSize())})
		}
		v.home = slots[i].mem
	}
}

// available lists the registers to give out. A function that never spills gets the spares too, when all else is taken.
func (b *Builder) available(set RegisterSet) (numbers []int) {
	for n := range set.Count {
		if !slices.Contains(set.Spares, n) {
			numbers = append(numbers, n)
		}
	}
	if !b.spills {
		numbers = append(numbers, set.Spares...)
	}
	return numbers
}

// hinted lists the registers that would save v a move.
func (v *vreg) hinted() (numbers []int) {
	for _, hint := range v.hints {
		if n := hint.root().number; n >= 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// rank sorts the vregs by the use that they would make of a register, for the time that they would hold it.
func (b *Builder) rank() {
	elapsed := make([]float64, len(b.code)+1)
	for i, in := range b.code {
		elapsed[i+1] = elapsed[i] + in.context.Frequency
	}
	for _, v := range b.vregs {
		held := 0.0
		for _, s := range v.spans {
			held += elapsed[s.to/2+1] - elapsed[s.from/2]
		}
		// Colder code chooses later, but a value that sits unused through a hot loop falls behind that loop's own.
		switch v.priority = v.weight * math.Sqrt(v.weight) / held; {
		case v.carried:
			v.priority *= 16 // In memory it would lengthen the loop's chain.
		case v.constant != nil:
			v.priority /= 4 // It is never stored.
		}
	}
	slices.SortStableFunc(b.vregs, func(x, y *vreg) int { return cmp.Compare(y.priority, x.priority) })
}

// coalesce makes one vreg of a move's two where their lives do not overlap, the most frequent moves first.
func (b *Builder) coalesce() {
	moves := slices.DeleteFunc(slices.Clone(b.code), func(in *Instruction) bool { return in.kind != move && in.kind != split })
	slices.SortStableFunc(moves, func(x, y *Instruction) int { return cmp.Compare(y.context.Frequency, x.context.Frequency) })
	for _, in := range moves {
		from, to := in.Args[0].virtual(), in.Args[1].virtual()
		switch {
		case from == to:
		case in.kind == split || from.constant != nil || overlap(from.spans, to.spans):
			from.hints, to.hints = append(from.hints, to), append(to.hints, from)
		default:
			to.spans, to.hints = normalize(append(to.spans, from.spans...)), append(to.hints, from.hints...)
			to.weight, to.carried = to.weight+from.weight-2*in.context.Frequency, to.carried || from.carried
			from.merged, from.spans = to, nil
		}
	}
}

// occupancy is when a register or a slot is in use.
type occupancy struct{ spans []span }

func (o *occupancy) take(spans []span) bool {
	if overlap(spans, o.spans) {
		return false
	}
	for _, s := range spans {
		i, _ := slices.BinarySearchFunc(o.spans, s, func(a, b span) int { return cmp.Compare(a.from, b.from) })
		o.spans = slices.Insert(o.spans, i, s)
	}
	return true
}

// slot is scratch memory that spilled values share.
type slot struct {
	occupancy
	mem Mem
}
