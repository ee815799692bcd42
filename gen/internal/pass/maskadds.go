package pass

import "github.com/shoal/shoal/gen/internal/ir"

// MaskAdds turns "if mask { sum += x }" into "sum += x & mask", which takes the blend off a loop's chain of additions.
// Adding +0 changes only -0, so a float sum must be known never to be that. Subtracting +0 changes nothing.
func MaskAdds(f *ir.Func) *ir.Func {
	minusZero := ir.MinusZeros(f)
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Select {
			return false
		}
		for arm := 1; arm <= 2; arm++ {
			changed, sum := old.Args[arm], old.Args[3-arm]
			term := termOf(changed, sum)
			if term == nil || changed.Op == ir.Add && sum.Type != ir.I32 && minusZero(sum) {
				continue
			}
			op, masked := changed.Op, []*ir.Value{r.Of(old.Args[0]), r.Const(sum.Type, 0), r.Const(sum.Type, 0)}
			if masked[arm] = r.Of(term); op == ir.Add && sum.Type == ir.I32 && term.Is(1) {
				op, masked[arm] = ir.Sub, r.Int(-1) // A mask is -1 as it stands.
			}
			r.Set(old, r.Do(op, r.Of(sum), r.Do(ir.Select, masked...)))
			return true
		}
		return false
	})
}

// termOf returns x if v is sum+x or sum-x.
func termOf(v, sum *ir.Value) *ir.Value {
	switch {
	case v.Op != ir.Add && v.Op != ir.Sub:
	case v.Args[0] == sum:
		return v.Args[1]
	case v.Args[1] == sum && v.Op == ir.Add:
		return v.Args[0]
	}
	return nil
}
