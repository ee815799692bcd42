package pass

import "github.com/shoal/shoal/gen/internal/ir"

// MaskAdds turns "if mask { sum += x }" into "sum += x & mask", which takes the blend off a loop's chain of additions.
// Adding +0 changes only -0, so a float sum must be known never to be that. Subtracting +0 changes nothing.
func MaskAdds(f *ir.Func) *ir.Func {
	minusZero := mayBeMinusZero(f)
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		if old.Op != ir.Select {
			return false
		}
		for arm := 1; arm <= 2; arm++ {
			changed, sum := old.Args[arm], old.Args[3-arm]
			term := termOf(changed, sum)
			if term == nil || changed.Op == ir.Add && sum.Type == ir.F32 && minusZero(sum) {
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

// mayBeMinusZero finds the floats that may be -0. It rests on x+y being -0 only if both are, and x-y only if x is.
func mayBeMinusZero(f *ir.Func) func(*ir.Value) bool {
	found := map[*ir.Value]bool{}
	may := func(v *ir.Value) bool { return found[v] || v.Is(1<<31) }
	for grown := true; grown; {
		grown = false
		ir.Walk(f.Body, func(v *ir.Value) {
			now := true
			switch v.Op {
			case ir.Add:
				now = may(v.Args[0]) && may(v.Args[1])
			case ir.Sub, ir.Result:
				now = may(v.Args[0])
			case ir.Phi, ir.Select:
				now = may(v.Args[len(v.Args)-2]) || may(v.Args[len(v.Args)-1])
			}
			if now && !found[v] {
				found[v], grown = true, true
			}
		})
	}
	return may
}
