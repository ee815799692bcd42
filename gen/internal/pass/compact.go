package pass

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// Compact takes the heavy part of a neighbour loop out of the lanes that are out of range, which are about two in three.
//
// Where much work hangs on a few numbers, as a force does on d², the loop becomes four. The first computes those numbers.
// The second packs them for the pairs in range, one after another. The third does the work on them with every lane busy.
// The last goes through the messages that any lane needed, hands the results back to their lanes, and adds them up in the
// old order. The first two are apart because the CPU overlaps short chains far better than one long one.
//
// It runs on a sealed function, and removes the guard of each range test, whether it splits the loop or not.
func Compact(f *ir.Func) *ir.Func {
	tests := map[*ir.Value]bool{}
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if tests[old] {
			r.Inline(old)
			return true
		}
		if rangeTest(old) == nil {
			return false
		}
		tests[rangeTest(old)] = true
		s := newSplit(old)
		if s != nil {
			s.rewrite(r)
		}
		return s != nil
	})
}

// rangeTest returns the guard that ends a neighbour loop, unless it has a loop to protect, or nil.
func rangeTest(loop *ir.Value) *ir.Value {
	if loop != nil && loop.Op == ir.Loop && loop.Imm == ir.Hits {
		for _, v := range slices.Backward(loop.Body) {
			if v.Op == ir.Guard && !ir.Contains(v.Body, ir.Loop) {
				return v
			}
			if !v.Pure() {
				break
			}
		}
	}
	return nil
}

func (s *split) rewrite(r *ir.Rewriter) {
	var inputs []*ir.Value
	for i, leaf := range s.leaves {
		if s.inputs>>i&1 != 0 {
			inputs = append(inputs, leaf)
		}
	}
	outputs := s.outputs()
	s.stage(r, inputs)
	s.pack(r, inputs)
	s.computePairs(r, inputs, outputs)
	s.unpack(r, outputs)
}

// copyIf rewrites those values of the test's body that keep picks.
func (s *split) copyIf(r *ir.Rewriter, keep func(*ir.Value) bool) {
	r.Body(slices.DeleteFunc(slices.Clone(s.test.Body), func(v *ir.Value) bool { return !keep(v) || slices.Contains(s.order, v) }))
}

// assume runs body with some old values standing for others.
func assume(r *ir.Rewriter, values map[*ir.Value]*ir.Value, body func()) {
	for old, now := range values {
		defer r.Set(old, r.Of(old))
		r.Set(old, now)
	}
	body()
}

// conjuncts lists the conditions that a mask is made of.
func conjuncts(mask *ir.Value) []*ir.Value {
	if mask.Op == ir.And {
		return append(conjuncts(mask.Args[0]), conjuncts(mask.Args[1])...)
	}
	return []*ir.Value{mask}
}

// conjoin unites conditions one at a time, so that each comparison can run under those before it. It leaves out x <= y
// where x < y is tested too, as in a rule that wants an open ball.
func conjoin(r *ir.Rewriter, conds []*ir.Value) *ir.Value {
	mask := r.Bool(true)
	for _, c := range conds {
		stricter := func(d *ir.Value) bool { return c.Op == ir.Le && d.Op == ir.Lt && slices.Equal(c.Args, d.Args) }
		if !slices.ContainsFunc(conds, stricter) {
			mask = r.Do(ir.And, mask, c)
		}
	}
	return mask
}

// packedConditions returns what the test and the filters come to for packed pairs, given a mask of them.
func (s *split) packedConditions(r *ir.Rewriter, packed *ir.Value) map[*ir.Value]*ir.Value {
	values := map[*ir.Value]*ir.Value{s.test.Args[0]: packed, s.test.Args[1]: packed}
	for cond, holds := range s.filters {
		values[cond] = r.Bool(holds)
	}
	return values
}

// staged tells whether an input takes any computing.
func (s *split) staged(input *ir.Value) bool {
	return !input.Uniform && slices.Contains(s.before, input)
}

func (s *split) stage(r *ir.Rewriter, inputs []*ir.Value) {
	loop := r.Open(ir.Loop, ir.Staging, r.Of(s.loop.Args[0]))
	r.Set(s.loop, loop)
	r.Body(s.before)
	for i, v := range inputs {
		if s.staged(v) {
			r.Emit(ir.Value{Op: ir.StorePacked, Imm: uint64(i), Args: []*ir.Value{r.Counter(loop), r.Of(v)}})
		}
	}
	r.Close()
}

func (s *split) pack(r *ir.Rewriter, inputs []*ir.Value) {
	r.Line = s.loop.Line
	loop := r.Open(ir.Loop, ir.Packing, r.Of(s.loop.Args[0]))
	r.Set(s.loop, loop)
	for _, v := range s.before {
		if i := slices.Index(inputs, v); i >= 0 && s.staged(v) {
			r.Set(v, r.Emit(ir.Value{Op: ir.LoadPacked, Type: v.Type, Imm: uint64(i), Args: []*ir.Value{r.Counter(loop)}}))
		} else {
			r.Body([]*ir.Value{v})
		}
	}
	s.copyIf(r, func(v *ir.Value) bool { return v.Op == ir.Fetch })
	r.Body(s.filtering)
	conds := conjuncts(r.Of(s.test.Args[0]))
	for _, cond := range s.order {
		meets := r.Of(cond)
		if !s.filters[cond] {
			meets = r.Do(ir.Not, meets)
		}
		conds = append(conds, conjuncts(meets)...)
	}
	args := []*ir.Value{r.Emit(ir.Value{Op: ir.Hit, Type: ir.I32, Args: []*ir.Value{r.Counter(loop)}}), conjoin(r, conds)}
	for _, v := range inputs {
		args = append(args, r.Of(v))
	}
	r.Emit(ir.Value{Op: ir.Pack, Args: args})
	r.Close()
}

func (s *split) computePairs(r *ir.Rewriter, inputs, outputs []*ir.Value) {
	r.Line = s.loop.Line
	position := r.Counter(r.Open(ir.Loop, ir.Pairs))
	given := s.packedConditions(r, r.Bool(true))
	for i, v := range inputs {
		given[v] = r.Emit(ir.Value{Op: ir.LoadPacked, Type: v.Type, Imm: uint64(i), Args: []*ir.Value{position}})
	}
	assume(r, given, func() {
		s.copyIf(r, func(v *ir.Value) bool { return s.runsOnPairs(v) || s.needs[v] == 0 && v.Op != ir.Fetch })
		var results []*ir.Value
		for _, v := range outputs {
			switch v.Type {
			case ir.Bool:
				results = append(results, r.Do(ir.Select, r.Of(v), r.Int(-1), r.Int(0)))
			case ir.F64:
				lo, hi := r.Halves(r.Of(v))
				results = append(results, lo, hi)
			default:
				results = append(results, r.Of(v))
			}
		}
		for i, result := range results {
			r.Emit(ir.Value{Op: ir.StorePacked, Imm: uint64(i), Args: []*ir.Value{position, result}})
		}
	})
	r.Close()
}

func (s *split) unpack(r *ir.Rewriter, outputs []*ir.Value) {
	r.Line = s.loop.Line
	r.CopyRegion(s.loop, nil, func() {
		r.Of(s.loop).Imm = ir.Kept
		position := r.Counter(r.Of(s.loop))
		r.Body(s.before)
		lanes := r.Emit(ir.Value{Op: ir.KeptLanes, Type: ir.Bool, Args: []*ir.Value{position}})
		buffers := uint64(0)
		next := func(t ir.Type) *ir.Value {
			buffers++
			return r.Emit(ir.Value{Op: ir.Unpack, Type: t, Imm: buffers - 1, Args: []*ir.Value{lanes}})
		}
		for _, v := range outputs {
			if v.Type == ir.F64 {
				r.Set(v, r.Do(ir.Join, next(ir.I32), next(ir.I32)))
			} else {
				r.Set(v, next(v.Type))
			}
		}
		assume(r, s.packedConditions(r, lanes), func() { s.copyIf(r, func(v *ir.Value) bool { return !s.runsOnPairs(v) }) })
		for _, phi := range s.test.Phis {
			r.Set(phi, r.Of(phi.Args[1]))
		}
	})
}
