package pass

import (
	"math/bits"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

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
	filters    map[*ir.Value]bool // Further conditions that a pair must meet to be packed, and whether they hold or fail.
	order      []*ir.Value        // The same, from the outermost.
	filtering  []*ir.Value        // What those take, in order.
	inputs     sources
	// unpacked are the message's numbers that a look-up or a branch counts on being the same in all lanes.
	unpacked sources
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
	s.narrow()
	s.trace()
	best := 0
	for inputs := sources(1); inputs < 1<<len(s.leaves); inputs++ {
		if bits.OnesCount64(uint64(inputs)) > maxInputs || inputs&s.unpacked != 0 {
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

// narrow looks for cheap conditions, like "if at.D2 > 0", that all of the body's work is under. Testing them while packing
// saves handing them back.
func (s *split) narrow() {
	const worthTesting = 6
	s.filters = map[*ir.Value]bool{}
	if len(s.loop.Phis) == 0 || ir.Contains(s.test.Body, ir.Fault) {
		return
	}
	var updates []*ir.Value
	for _, phi := range s.loop.Phis {
		updates = append(updates, phi.Args[1].Args[1])
	}
	for {
		cond, holds, ok := s.peel(updates)
		if !ok {
			return
		}
		if cond == s.test.Args[1] {
			continue
		}
		needed, ok := s.dependencies(cond)
		if !ok || ir.Cost(needed) > worthTesting {
			return
		}
		s.filters[cond], s.needs[cond], s.filtering, s.order = holds, 0, needed, append(s.order, cond)
	}
}

// peel takes off the updates a Select that they all share, whose other arm is the old value.
func (s *split) peel(updates []*ir.Value) (cond *ir.Value, holds, ok bool) {
	first := updates[0]
	if first.Op != ir.Select {
		return nil, false, false
	}
	cond, holds = first.Args[0], first.Args[2] == s.loop.Phis[0]
	changed := map[bool]int{true: 1, false: 2}[holds]
	for i, v := range updates {
		if v.Op != ir.Select || v.Args[0] != cond || v.Args[3-changed] != s.loop.Phis[i] {
			return nil, false, false
		}
		updates[i] = v.Args[changed]
	}
	return cond, holds, true
}

// dependencies lists the values of the test's body that cond and the filters so far take, unless one is a Phi.
func (s *split) dependencies(cond *ir.Value) (needed []*ir.Value, ok bool) {
	wanted := map[*ir.Value]bool{cond: true}
	for _, v := range slices.Backward(s.test.Body) {
		if wanted[v] || slices.Contains(s.filtering, v) {
			needed = append(needed, v)
			for _, a := range v.Args {
				wanted[a] = true
			}
		}
	}
	for v := range wanted {
		if v.Op == ir.Phi && (v.Region == s.loop || slices.Contains(s.test.Body, v.Region)) {
			return nil, false
		}
	}
	slices.Reverse(needed)
	return needed, true
}

// trace finds the leaves that each value of the test's body needs. An inner guard counts as one value.
func (s *split) trace() {
	for _, top := range s.test.Body {
		if _, isFilter := s.filters[top]; isFilter || top.Op == ir.Fetch {
			continue
		}
		var needs sources
		scalar := false
		inside := map[*ir.Value]bool{}
		ir.Walk([]*ir.Value{top}, func(v *ir.Value) { inside[v] = true })
		ir.Walk([]*ir.Value{top}, func(v *ir.Value) {
			// The last round over the pairs runs on garbage, which must never become an address.
			if v.Op == ir.Fault || v.Op == ir.Fetch || v.Op == ir.Lookup {
				needs |= ordered
			}
			scalar = scalar || v.Op == ir.Lookup && len(v.Args) == 1 || v.Op == ir.Guard && v.Args[1].Uniform
			for _, a := range v.Args {
				if !inside[a] {
					needs |= s.need(a)
				}
			}
		})
		for v := range inside {
			s.needs[v] = needs
		}
		for i, leaf := range s.leaves {
			if scalar && leaf.Uniform {
				s.unpacked |= needs & (1 << i)
			}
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

// runsOnPairs tells whether a value moves to the loop over pairs.
func (s *split) runsOnPairs(v *ir.Value) bool {
	return s.needs[v] != 0 && s.needs[v]&^s.inputs == 0 && !slices.Contains(s.leaves, v)
}

// outputs lists the values that the last loop takes from the one over pairs.
func (s *split) outputs() (outputs []*ir.Value) {
	ir.Walk([]*ir.Value{s.test}, func(v *ir.Value) {
		for _, a := range v.Args {
			if !s.runsOnPairs(v) && !slices.Contains(s.order, v) && s.runsOnPairs(a) && !slices.Contains(outputs, a) {
				outputs = append(outputs, a)
			}
		}
	})
	return outputs
}

// gain estimates the operations saved for each candidate.
func (s *split) gain() int {
	const perNumber, perCandidate = 3, 5
	numbers := bits.OnesCount64(uint64(s.inputs))
	for _, v := range s.outputs() {
		if numbers++; v.Type == ir.F64 {
			numbers += 2 // Its other half, and taking it apart.
		}
	}
	moved := slices.DeleteFunc(slices.Clone(s.test.Body), func(v *ir.Value) bool { return !s.runsOnPairs(v) })
	return ir.Cost(moved)*2/3 - perNumber*numbers - perCandidate
}
