package pass

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// maxFused bounds the Selects that take over an outer one's mask.
const maxFused = 4

// Fuse turns the nested Selects of nested branches into fewer, under masks that they share. Where a branch chooses between
// an old value and some choices that end in the same old value, its condition moves into those.
func Fuse(f *ir.Func) *ir.Func {
	users := map[*ir.Value]int{}
	countUsers(f.Body, users)
	// Of the branches around such choices, the outermost moves all their conditions at once.
	wrapped := map[*ir.Value]bool{}
	ir.Walk(f.Body, func(v *ir.Value) {
		for arm := 1; v.Op == ir.Select && arm <= 2; arm++ {
			inner := v.Args[arm]
			wrapped[inner] = inner.Op == ir.Select && users[inner] == 1 && slices.Contains(inner.Args[1:], v.Args[3-arm])
		}
	})
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Select {
			return false
		}
		for arm := 1; arm <= 2; arm++ {
			mask, inner := r.Of(old.Args[0]), old.Args[arm]
			if arm == 2 {
				mask = r.Do(ir.Not, mask)
			}
			depth := 1
			if users[inner] == 1 && !wrapped[old] {
				depth = maxFused
			}
			chosen, before := r.Of(inner), r.Of(old.Args[3-arm])
			whole := fuse(r, mask, chosen, before, 1)
			if whole != nil && whole.Op == ir.Select && whole.Args[2] == before {
				mask, chosen = whole.Args[0], whole.Args[1]
			}
			if fused := cmp.Or(fuse(r, mask, chosen, before, depth), whole); fused != nil {
				r.Set(old, fused)
				return true
			}
		}
		return false
	})
}

// fuse returns v in the lanes of mask and otherwise old, if v is a chain of at most so many Selects that ends in old.
func fuse(r *ir.Rewriter, mask, v, old *ir.Value, depth int) *ir.Value {
	if v == old {
		return old
	}
	for arm := 2; arm >= 1 && v.Op == ir.Select && depth > 0; arm-- {
		if rest := fuse(r, mask, v.Args[arm], old, depth-1); rest != nil {
			cond := v.Args[0]
			if arm == 1 {
				cond = r.Do(ir.Not, cond)
			}
			return r.Do(ir.Select, r.Do(ir.And, mask, cond), v.Args[3-arm], rest)
		}
	}
	return nil
}

// countUsers counts the uses of each value, other than in branches that hardly ever run.
func countUsers(body []*ir.Value, users map[*ir.Value]int) {
	for _, v := range body {
		for _, a := range v.Args {
			users[a]++
		}
		for _, phi := range v.Phis {
			users[phi.Args[0]]++
			users[phi.Args[1]]++
		}
		if v.Op != ir.Guard || v.Imm != ir.Rare {
			countUsers(v.Body, users)
		}
	}
}
