package machine

import (
	"cmp"
	"errors"
	"slices"
)

// span is a stretch of a vreg's life, both ends included. Instruction i reads at 2i and writes at 2i+1.
type span struct{ from, to int }

// block is a run of instructions that is entered only at its first.
type block struct {
	first, last int
	before      []*block
}

// blocksOf returns the block of each instruction.
func blocksOf(code []*Instruction) (of []*block) {
	labelled := map[Label]*block{}
	var b *block
	previous := exit
	for i, in := range code {
		if in.Label != "" || previous == jump || previous == branch || previous == exit {
			next := &block{first: i}
			if previous != jump && previous != exit {
				next.before = []*block{b}
			}
			b = next
		}
		if in.Label != "" {
			labelled[in.Label] = b
		}
		b.last, of, previous = i, append(of, b), in.kind
	}
	for i, in := range code {
		if to := labelled[in.target]; to != nil {
			to.before = append(to.before, of[i])
		}
	}
	return of
}

// dropUnread removes the instructions that write a vector or a mask that nothing else reads. Patterns look through values,
// and leave such behind. Integers are left alone, since a branch may depend on their arithmetic.
func (b *Builder) dropUnread() {
	written := func(in *Instruction) *vreg {
		for _, a := range in.Args {
			if v := a.virtual(); a.Writes && v != nil && v.class != Integers {
				return v
			}
		}
		return nil
	}
	for before := -1; before != len(b.code); {
		before = len(b.code)
		read := make([]bool, len(b.vregs))
		for _, in := range b.code {
			own := written(in)
			for v, a := range in.registers {
				read[v.id] = read[v.id] || a.Reads && v != own
			}
		}
		b.code = slices.DeleteFunc(b.code, func(in *Instruction) bool {
			v := written(in)
			return v != nil && !read[v.id]
		})
	}
}

// findLives sets each vreg's spans and weight, by walking back from each read to the writes that reach it.
func (b *Builder) findLives() {
	blocks, reads, writes := blocksOf(b.code), make([][]int, len(b.vregs)), make([][]int, len(b.vregs))
	for i, in := range b.code {
		for v, a := range in.registers {
			if v.weight += in.context.Frequency; a.Reads {
				reads[v.id] = append(reads[v.id], i)
			}
			if a.Writes {
				writes[v.id] = append(writes[v.id], i)
			}
		}
	}
	for _, v := range b.vregs {
		if writes[v.id] != nil {
			v.spans = life(blocks, reads[v.id], writes[v.id])
		} else if reads[v.id] != nil && v.constant == nil {
			b.fail(errUnwritten)
		}
	}
}

var errUnwritten = errors.New("it reads a register that it never writes")

// life returns the spans of a vreg, given the instructions that read it and those that write it, in order.
func life(blocks []*block, reads, writes []int) (spans []span) {
	liveOut := map[*block]bool{}
	var reach func(b *block, to int)
	reach = func(b *block, to int) {
		if n, _ := slices.BinarySearch(writes, (to+1)/2); n > 0 && writes[n-1] >= b.first {
			spans = append(spans, span{2*writes[n-1] + 1, to})
			return
		}
		spans = append(spans, span{2 * b.first, to})
		for _, p := range b.before {
			if !liveOut[p] {
				liveOut[p] = true
				reach(p, 2*p.last+1)
			}
		}
	}
	for _, i := range writes {
		spans = append(spans, span{2*i + 1, 2*i + 1})
	}
	for _, i := range reads {
		reach(blocks[i], 2*i)
	}
	return normalize(spans)
}

// normalize sorts spans, and joins those that touch.
func normalize(spans []span) (merged []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range spans {
		if n := len(merged); n > 0 && s.from <= merged[n-1].to+1 {
			merged[n-1].to = max(merged[n-1].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// overlap takes normalized spans.
func overlap(few, many []span) bool {
	for _, s := range few {
		i, _ := slices.BinarySearchFunc(many, s.from, func(m span, from int) int { return cmp.Compare(m.to, from) })
		if i < len(many) && many[i].from <= s.to {
			return true
		}
	}
	return false
}

// liveAt tells whether v holds a value as instruction i starts.
func (v *vreg) liveAt(i int) bool { return overlap([]span{{2 * i, 2 * i}}, v.spans) }
