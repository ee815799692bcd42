package pass

import "github.com/shoal/shoal/gen/internal/ir"

// Scalar specialises a sealed function for one lane. A guard is then a true branch, and its condition holds inside it.
func Scalar(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, false, func(r *ir.Rewriter, old *ir.Value) bool {
		switch {
		case old.Op == ir.Lanes, old.Op == ir.Answer && old.Imm == ir.AnswerLanes:
			r.Set(old, r.Bool(true))
		case old.Op == ir.Guard:
			scalarGuard(r, old)
		default:
			return false
		}
		return true
	})
}

func scalarGuard(r *ir.Rewriter, old *ir.Value) {
	mask := r.Of(old.Args[0])
	if mask.Is(1) {
		r.Inline(old)
		return
	}
	outside := map[*ir.Value]*ir.Value{}
	var assume func(v *ir.Value, holds bool)
	assume = func(v *ir.Value, holds bool) {
		if _, seen := outside[v]; seen || v.Op == ir.Const {
			return
		}
		outside[v] = r.Of(v)
		r.Set(v, r.Bool(holds))
		if v.Op == ir.Not || v.Op == ir.And && holds || v.Op == ir.Or && !holds {
			for _, arg := range v.Args {
				assume(arg, holds != (v.Op == ir.Not))
			}
		}
	}
	r.CopyRegion(old, []*ir.Value{mask, mask}, func() {
		assume(old.Args[0], true)
		r.Body(old.Body)
	})
	for v, before := range outside {
		r.Set(v, before)
	}
}
