// Package pass improves a kernel's IR. No pass changes a bit of any active lane's result.
package pass

import "github.com/shoal/shoal/gen/internal/ir"

// Target is what the passes need to know of a vector back end.
type Target struct {
	// Predicated tells whether an operation can leave some lanes of its destination alone at no cost.
	Predicated bool
	Registers  int
}

// ForVectors returns a copy of f that is ready for a vector back end.
func ForVectors(f *ir.Func, t Target) *ir.Func {
	f = Prune(Flatten(f))
	f = Seal(Prune(Stream(Prune(Hoist(f)))))
	f = Prune(Fuse(Prune(Compact(f))))
	if t.Predicated {
		f = Prune(Commute(f))
	} else {
		f = Prune(MaskAdds(f))
	}
	return Interleave(Pair(f, t), t)
}

// ForScalars returns a copy of f that is ready for a back end of one lane.
func ForScalars(f *ir.Func) *ir.Func {
	return Prune(Scalar(Seal(Prune(Hoist(f)))))
}

// Hoist moves each pure value out of the loops that it does not depend on. What all agents share leaves the loop over
// tiles, and is computed once.
func Hoist(f *ir.Func) *ir.Func { return ir.Rewrite(f, true, nil) }
