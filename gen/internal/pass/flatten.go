package pass

import "github.com/shoal/shoal/gen/internal/ir"

const (
	// worthSkipping is the work that repays a test and the risk of a mispredicted jump.
	worthSkipping = 24
	// worthSkippingRare is that for a branch that is hardly ever taken, and so is predicted.
	worthSkippingRare = 10
	// worthSkippingHits is that for a branch among neighbours, where some lane usually takes it, and where a jump would
	// also keep messages from being interleaved.
	worthSkippingHits = 100
)

// Flatten removes the guards that are not worth their jump. It runs before [Seal].
func Flatten(f *ir.Func) *ir.Func {
	flat := map[*ir.Value]bool{}
	chooseFlat(f.Body, flat, nil, false)
	return ir.Rewrite(f, false, func(r *ir.Rewriter, old *ir.Value) bool {
		if flat[old] {
			r.Body(old.Body)
		}
		return flat[old]
	})
}

// chooseFlat returns the cost that body cannot skip.
func chooseFlat(body []*ir.Value, flat map[*ir.Value]bool, parent *ir.Value, amongHits bool) int {
	total := ir.Cost(body)
	for _, v := range body {
		if v.Op == ir.Loop {
			chooseFlat(v.Body, flat, v, v.Imm == ir.Hits)
		}
		if v.Op != ir.Guard {
			continue
		}
		cost, limit := chooseFlat(v.Body, flat, v, amongHits), worthSkipping
		if v.Imm == ir.Rare && ir.DeepCost(v.Body) >= worthSkippingRare {
			limit = 0
		} else if amongHits {
			limit = worthSkippingHits
		}
		// The range test is for Compact to remove.
		if flat[v] = cost < limit && v != rangeTest(parent) && !holdsLoop(v.Body, flat); flat[v] {
			total += cost
		}
	}
	return total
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
