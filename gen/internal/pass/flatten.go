package pass

import (
	"maps"
	"math"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

const (
	// worthSkipping is the work that repays a test and the risk of a mispredicted jump.
	worthSkipping = 24
	// worthSkippingRare is that for a branch that is hardly ever taken, and so is predicted.
	worthSkippingRare = 10
	// worthSkippingHits is that for a branch among neighbours, where some lane usually takes it, and where a jump would
	// also keep messages from being interleaved.
	worthSkippingHits = 100
	// perResult is the further work for each value that leaves such a branch, and has to be chosen again after it.
	perResult = 4
)

// Flatten removes the guards that are not worth their jump. It runs before [Seal].
func Flatten(f *ir.Func) *ir.Func {
	flat := map[*ir.Value]bool{}
	chooseFlat(f.Body, flat, countResults(f), nil, false)
	return ir.Rewrite(f, false, func(r *ir.Rewriter, old *ir.Value) bool {
		if flat[old] {
			r.Body(old.Body)
		}
		return flat[old]
	})
}

// chooseFlat returns the cost that body cannot skip.
func chooseFlat(body []*ir.Value, flat map[*ir.Value]bool, results map[*ir.Value]int, parent *ir.Value, amongHits bool) int {
	total := ir.Cost(body)
	for _, v := range body {
		if v.Op == ir.Loop {
			chooseFlat(v.Body, flat, results, v, v.Imm == ir.Hits)
		}
		if v.Op != ir.Guard {
			continue
		}
		cost, limit := chooseFlat(v.Body, flat, results, v, amongHits), worthSkipping
		if v.Imm == ir.Rare && ir.DeepCost(v.Body) >= worthSkippingRare {
			limit = 0
		} else if inLoop := amongHits || parent != nil && parent.Op == ir.Loop && parent.Imm == ir.Span; inLoop && isUnequal(v.Args[1]) {
			limit = math.MaxInt
		} else if amongHits {
			limit = worthSkippingHits + perResult*results[v]
		}
		// The range test is for Compact to remove.
		if flat[v] = cost < limit && v != rangeTest(parent) && !holdsLoop(v.Body, flat); flat[v] {
			total += cost
		}
	}
	return total
}

// isUnequal tells whether a condition is that two numbers differ, in lanes that have their own. Between an agent and a
// message that nearly always holds in some lane.
func isUnequal(cond *ir.Value) bool {
	return cond.Op == ir.Not && !cond.Uniform && !slices.ContainsFunc(conjuncts(cond.Args[0]), func(v *ir.Value) bool { return v.Op != ir.Eq })
}

// countResults counts, for each guard, the Selects outside it that take a value from it. A few are nothing to weigh.
func countResults(f *ir.Func) map[*ir.Value]int {
	const few = 8
	home, results := map[*ir.Value]*ir.Value{}, map[*ir.Value]int{}
	ir.Walk(f.Body, func(v *ir.Value) {
		for _, inner := range v.Body {
			home[inner] = v
		}
		for i := 1; v.Op == ir.Select && i <= 2; i++ {
			if from := home[v.Args[i]]; from != nil && home[from] == home[v] {
				results[from]++
			}
		}
	})
	maps.DeleteFunc(results, func(_ *ir.Value, n int) bool { return n <= few })
	return results
}

// holdsLoop tells whether body has a loop that no remaining guard covers.
func holdsLoop(body []*ir.Value, flat map[*ir.Value]bool) bool {
	for _, v := range body {
		if v.Op == ir.Loop || flat[v] && holdsLoop(v.Body, flat) {
			return true
		}
	}
	return false
}
