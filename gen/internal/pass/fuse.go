package pass

import "github.com/shoal/shoal/gen/internal/ir"

// Fuse turns the nested Selects of nested branches into one, under a mask that they all share.
func Fuse(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Select {
			return false
		}
		mask, x, y := r.Of(old.Args[0]), r.Of(old.Args[1]), r.Of(old.Args[2])
		inner, other := x, y
		if inner.Op != ir.Select || inner.Args[1] != other && inner.Args[2] != other {
			inner, other, mask = y, x, r.Do(ir.Not, mask)
		}
		switch {
		case inner.Op != ir.Select:
			return false
		case inner.Args[2] == other:
			r.Set(old, r.Do(ir.Select, r.Do(ir.And, mask, inner.Args[0]), inner.Args[1], other))
		case inner.Args[1] == other:
			r.Set(old, r.Do(ir.Select, r.Do(ir.And, mask, r.Do(ir.Not, inner.Args[0])), inner.Args[2], other))
		default:
			return false
		}
		return true
	})
}
