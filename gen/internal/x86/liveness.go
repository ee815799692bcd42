package x86

import (
	"cmp"
	"slices"
)

// span is a stretch of a vreg's life, both ends included. Instruction i reads at 2i and writes at 2i+1.
type span struct{ from, to int }

// block is a run of instructions that is entered only at its first.
type block struct {
	first, last int
	before      []*block
}

func blocksOf(code []*inst) (of []*block) {
	labelled := map[string]*block{}
	var b *block
	for i, in := range code {
		if i == 0 || in.kind == label || code[i-1].kind == jump || code[i-1].kind == branch {
			next := &block{first: i}
			if i > 0 && code[i-1].kind != jump && code[i-1].kind != exit {
				next.before = []*block{b}
			}
			b = next
		}
		if in.kind == label {
			labelled[in.label] = b
		}
		b.last, of = i, append(of, b)
	}
	for i, in := range code {
		if in.kind == jump || in.kind == branch {
			labelled[in.label].before = append(labelled[in.label].before, of[i])
		}
	}
	return of
}

// findLives sets each vreg's spans and weight, by walking back from each read to the writes that reach it.
func findLives(code []*inst) {
	blocks, reads, writes := blocksOf(code), map[*vreg][]int{}, map[*vreg][]int{}
	for i, in := range code {
		for _, a := range in.args {
			if a.r == nil {
				continue
			}
			if a.r.weight += in.frequency; a.reads {
				reads[a.r] = append(reads[a.r], i)
			}
			if a.writes {
				writes[a.r] = append(writes[a.r], i)
			}
		}
	}
	for r, written := range writes {
		liveOut := map[*block]bool{}
		var reach func(b *block, to int)
		reach = func(b *block, to int) {
			if n, _ := slices.BinarySearch(written, (to+1)/2); n > 0 && written[n-1] >= b.first {
				r.spans = append(r.spans, span{2*written[n-1] + 1, to})
				return
			}
			r.spans = append(r.spans, span{2 * b.first, to})
			for _, p := range b.before {
				if !liveOut[p] {
					liveOut[p] = true
					reach(p, 2*p.last+1)
				}
			}
		}
		for _, i := range written {
			r.spans = append(r.spans, span{2*i + 1, 2*i + 1})
		}
		for _, i := range reads[r] {
			reach(blocks[i], 2*i)
		}
		r.spans = normalize(r.spans)
	}
}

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

// liveAt tells whether r holds a value as instruction i starts.
func (r *vreg) liveAt(i int) bool { return overlap([]span{{2 * i, 2 * i}}, r.spans) }
