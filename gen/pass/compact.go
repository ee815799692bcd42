package pass

import (
	"math/bits"
	"slices"

	"github.com/shoal/shoal/gen/ir"
)

// Compact takes the heavy part of a neighbour loop out of the lanes that are out of range, which are about two in three.
//
// Where much work hangs on a few numbers, as a force does on d², the loop becomes three. The first packs those numbers
// for the pairs in range, one after another. The second does the work on them with every lane busy. The third goes
// through the messages that any lane needed, hands the results back to their lanes, and adds them up in the old order.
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

// sources is a set of a split's leaves.
type sources uint64

// ordered stands for the loop's Phis, and for all else that must stay in lanes.
const ordered sources = 1 << 63

const maxLeaves, maxInputs = 12, 3

// split is a plan for one loop.
type split struct {
	loop, test *ir.Value
	before     []*ir.Value // The loop's values up to the test.
	leaves     []*ir.Value // What the test's body takes from the tile or the message.
	needs      map[*ir.Value]sources
	inputs     sources
}

// newSplit returns nil for a loop that cannot be split, or would not gain.
func newSplit(loop *ir.Value) *split {
	n := len(loop.Body) - 1
	if loop.Repeat != nil || loop.Body[n] != rangeTest(loop) || ir.Contains(loop.Body, ir.Loop) {
		return nil
	}
	s := &split{loop: loop, test: loop.Body[n], before: loop.Body[:n], needs: map[*ir.Value]sources{}}
	// A message that no lane needs must change nothing, and which those are must not depend on the sums.
	for _, phi := range loop.Phis {
		if next := phi.Args[1]; next.Op != ir.Phi || next.Region != s.test || next.Args[0] != phi {
			return nil
		}
		s.needs[phi] = ordered
	}
	for _, v := range s.before {
		if !v.Pure() || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Region == loop && a.Op == ir.Phi }) {
			return nil
		}
	}
	s.needs[s.test.Args[0]], s.needs[s.test.Args[1]] = 0, 0
	s.trace()
	best := 0
	for inputs := sources(1); inputs < 1<<len(s.leaves); inputs++ {
		if bits.OnesCount64(uint64(inputs)) > maxInputs {
			continue
		}
		trial := *s
		if trial.inputs = inputs; trial.gain() > best {
			best, s.inputs = trial.gain(), inputs
		}
	}
	if best == 0 {
		return nil
	}
	return s
}

// trace finds the leaves that each value of the test's body needs. An inner guard counts as one value.
func (s *split) trace() {
	for _, top := range s.test.Body {
		if top.Op == ir.Fetch {
			continue
		}
		var needs sources
		inside := map[*ir.Value]bool{}
		ir.Walk([]*ir.Value{top}, func(v *ir.Value) { inside[v] = true })
		ir.Walk([]*ir.Value{top}, func(v *ir.Value) {
			if v.Op == ir.Fault || v.Op == ir.Fetch {
				needs |= ordered
			}
			for _, a := range v.Args {
				if !inside[a] {
					needs |= s.need(a)
				}
			}
		})
		for v := range inside {
			s.needs[v] = needs
		}
	}
}

func (s *split) need(v *ir.Value) sources {
	needs, known := s.needs[v]
	switch {
	case known, v.Uniform && v.Op != ir.Fetch && !slices.Contains(s.before, v):
		return needs
	case len(s.leaves) == maxLeaves || v.Type == ir.Bool || v.Type == ir.F64:
		return ordered
	}
	s.needs[v], s.leaves = 1<<len(s.leaves), append(s.leaves, v)
	return s.needs[v]
}

// dense tells whether a value moves to the second loop.
func (s *split) dense(v *ir.Value) bool {
	return s.needs[v] != 0 && s.needs[v]&^s.inputs == 0 && !slices.Contains(s.leaves, v)
}

// outputs lists the values that the third loop takes from the second.
func (s *split) outputs() (outputs []*ir.Value) {
	ir.Walk([]*ir.Value{s.test}, func(v *ir.Value) {
		for _, a := range v.Args {
			if !s.dense(v) && s.dense(a) && !slices.Contains(outputs, a) {
				outputs = append(outputs, a)
			}
		}
	})
	return outputs
}

// gain estimates the operations saved for each candidate.
func (s *split) gain() int {
	const perNumber, perCandidate = 3, 5
	outputs := s.outputs()
	if slices.ContainsFunc(outputs, func(v *ir.Value) bool { return v.Type == ir.F64 }) {
		return 0
	}
	moved := slices.DeleteFunc(slices.Clone(s.test.Body), func(v *ir.Value) bool { return !s.dense(v) })
	return ir.Cost(moved)*2/3 - perNumber*(bits.OnesCount64(uint64(s.inputs))+len(outputs)) - perCandidate
}

func (s *split) rewrite(r *ir.Rewriter) {
	var inputs []*ir.Value
	for i, leaf := range s.leaves {
		if s.inputs>>i&1 != 0 {
			inputs = append(inputs, leaf)
		}
	}
	outputs := s.outputs()
	s.pack(r, inputs)
	s.work(r, inputs, outputs)
	s.unpack(r, outputs)
}

// copyIf rewrites those values of the test's body that keep picks.
func (s *split) copyIf(r *ir.Rewriter, keep func(*ir.Value) bool) {
	r.Body(slices.DeleteFunc(slices.Clone(s.test.Body), func(v *ir.Value) bool { return !keep(v) }))
}

// assume runs body with some old values standing for others.
func assume(r *ir.Rewriter, values map[*ir.Value]*ir.Value, body func()) {
	for old, now := range values {
		defer r.Set(old, r.Of(old))
		r.Set(old, now)
	}
	body()
}

func (s *split) pack(r *ir.Rewriter, inputs []*ir.Value) {
	loop := r.Open(ir.Loop, ir.Packing, r.Of(s.loop.Args[0]))
	r.Set(s.loop, loop)
	r.Body(s.before)
	s.copyIf(r, func(v *ir.Value) bool { return v.Op == ir.Fetch })
	args := []*ir.Value{r.Emit(ir.Value{Op: ir.Hit, Type: ir.I32, Args: []*ir.Value{r.Counter(loop)}}), r.Of(s.test.Args[0])}
	for _, v := range inputs {
		args = append(args, r.Of(v))
	}
	r.Emit(ir.Value{Op: ir.Pack, Args: args})
	r.Close()
}

func (s *split) work(r *ir.Rewriter, inputs, outputs []*ir.Value) {
	r.Line = s.loop.Line
	position := r.Counter(r.Open(ir.Loop, ir.Pairs))
	given := map[*ir.Value]*ir.Value{s.test.Args[0]: r.Bool(true), s.test.Args[1]: r.Bool(true)}
	for i, v := range inputs {
		given[v] = r.Emit(ir.Value{Op: ir.LoadPacked, Type: v.Type, Imm: uint64(i), Args: []*ir.Value{position}})
	}
	assume(r, given, func() {
		s.copyIf(r, func(v *ir.Value) bool { return s.dense(v) || s.needs[v] == 0 && v.Op != ir.Fetch })
		for i, v := range outputs {
			result := r.Of(v)
			if v.Type == ir.Bool {
				result = r.Do(ir.Select, result, r.Int(-1), r.Int(0))
			}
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
		for i, v := range outputs {
			r.Set(v, r.Emit(ir.Value{Op: ir.Unpack, Type: v.Type, Imm: uint64(i), Args: []*ir.Value{lanes}}))
		}
		for _, mask := range s.test.Args {
			r.Set(mask, lanes)
		}
		s.copyIf(r, func(v *ir.Value) bool { return !s.dense(v) })
		for _, phi := range s.test.Phis {
			r.Set(phi, r.Of(phi.Args[1]))
		}
	})
}
