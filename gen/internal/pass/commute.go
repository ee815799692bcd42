package pass

import "github.com/shoal/shoal/gen/internal/ir"

// Commute turns message - x into message + -x, which has the same bits, where -x can be taken out of the loop. An
// instruction can broadcast only its last operand from memory.
func Commute(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Sub || old.Type != ir.F32 || old.Args[0].Op != ir.Fetch {
			return false
		}
		x := r.Of(old.Args[1])
		if r.InLoop(x) {
			return false
		}
		// The sign is flipped in the bits, or folding would undo this.
		negated := r.To(ir.Bitcast, ir.F32, r.Do(ir.Xor, r.To(ir.Bitcast, ir.I32, x), r.Int(-1<<31)))
		r.Set(old, r.Do(ir.Add, r.Of(old.Args[0]), negated))
		return true
	})
}
