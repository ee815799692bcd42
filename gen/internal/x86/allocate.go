package x86

import (
	"cmp"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// allocate gives each vreg a register or a home in memory. Those used most for their length choose first. The rest cost
// little, since an instruction takes one operand from memory for free.
func (l *lowering) allocate() {
	findLives(l.code)
	l.coalesce()
	var asks []span
	for i, in := range l.code {
		if in.kind == ask {
			asks = append(asks, span{2 * i, 2 * i})
		}
	}
	l.vregs = slices.DeleteFunc(l.vregs, func(r *vreg) bool { return r.spans == nil })
	l.rank()

	var taken [2][32]occupancy
	var slots []*slot
	for _, r := range l.vregs {
		if !overlap(r.spans, asks) {
			for _, n := range l.choices(r) {
				if taken[r.class][n].take(r.spans) {
					r.register = n
					break
				}
			}
		}
		if r.register >= 0 || r.constant {
			continue
		}
		i := slices.IndexFunc(slots, func(s *slot) bool { return s.take(r.spans) })
		if i < 0 {
			i, slots = len(slots), append(slots, &slot{occupancy{slices.Clone(r.spans)}, l.slot(4 * l.isa.Lanes())})
		}
		r.home = slots[i].mem
	}
}

// rank sorts the vregs by the use that they would make of a register, for the time that they would hold it.
func (l *lowering) rank() {
	elapsed := make([]float64, len(l.code)+1)
	for i, in := range l.code {
		elapsed[i+1] = elapsed[i] + in.frequency
	}
	priority := map[*vreg]float64{}
	for _, r := range l.vregs {
		held := 0.0
		for _, s := range r.spans {
			held += elapsed[s.to/2+1] - elapsed[s.from/2]
		}
		// Colder code chooses later, but a value that sits unused through a hot loop falls behind that loop's own.
		switch priority[r] = r.weight * math.Sqrt(r.weight) / held; {
		case r.phi:
			priority[r] *= 16 // In memory it would lengthen the loop's chain.
		case r.constant:
			priority[r] /= 4 // It is never stored.
		}
	}
	slices.SortStableFunc(l.vregs, func(a, b *vreg) int { return cmp.Compare(priority[b], priority[a]) })
}

// choices lists the registers that r may have, those that would save a move first.
func (l *lowering) choices(r *vreg) (registers []int) {
	for _, hint := range r.hints {
		if n := hint.root().register; n >= 0 {
			registers = append(registers, n)
		}
	}
	for n := range [...]int{vectors: l.isa.target().Registers, masks: 8}[r.class] {
		if !slices.Contains(spares[r.class][:], n) {
			registers = append(registers, n)
		}
	}
	return registers
}

func (r *vreg) root() *vreg {
	for r.same != nil {
		r = r.same
	}
	return r
}

// coalesce makes one vreg of a move's two where their lives do not overlap, the most frequent moves first.
func (l *lowering) coalesce() {
	moves := slices.DeleteFunc(slices.Clone(l.code), func(in *inst) bool { return in.kind != move && in.kind != split })
	slices.SortStableFunc(moves, func(a, b *inst) int { return cmp.Compare(b.frequency, a.frequency) })
	for _, in := range moves {
		from, to := in.args[0].r.root(), in.args[1].r.root()
		switch {
		case from == to:
		case in.kind == split || from.constant || overlap(from.spans, to.spans):
			from.hints, to.hints = append(from.hints, to), append(to.hints, from)
		default:
			to.spans, to.hints = normalize(append(to.spans, from.spans...)), append(to.hints, from.hints...)
			to.weight, to.phi = to.weight+from.weight-2*in.frequency, to.phi || from.phi
			from.same, from.spans = to, nil
		}
	}
	for _, in := range l.code {
		for i, a := range in.args {
			if a.r != nil {
				in.args[i].r = a.r.root()
			}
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

type slot struct {
	occupancy
	mem *operand.Mem
}
