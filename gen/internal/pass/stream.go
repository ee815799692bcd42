package pass

import (
	"math"

	"github.com/shoal/shoal/gen/internal/ir"
)

// Stream turns a column function's look-ups at its index plus a shared offset, as in a stencil, into plain loads. Where
// every element makes such a look-up, its check comes down to a limit on the rows, which the loop is given. The twin takes
// over there, and fails. It also takes over long before a counter can run away, so those checks go too.
// It runs on a hoisted function.
func Stream(f *ir.Func) *ir.Func {
	main := f.Main()
	if main.Imm != ir.Rows {
		return f
	}
	s := streams{outside: map[*ir.Value]bool{}, offsets: map[*ir.Value]*ir.Value{}}
	ir.Walk(f.Body[:len(f.Body)-1], func(v *ir.Value) { s.outside[v] = true })
	return ir.Rewrite(f, true, func(r *ir.Rewriter, old *ir.Value) bool {
		switch offset := s.offsets[old]; {
		case old == main:
			r.CopyRegion(main, s.plan(r, main), func() { r.Body(main.Body) })
		case old.Op == ir.Fault && old.Imm == ir.Runaway:
		case offset != nil && old.Op == ir.Lookup:
			r.Set(old, r.Emit(ir.Value{Op: ir.LoadAhead, Type: old.Type, Mem: old.Mem, Args: []*ir.Value{r.Counter(r.Of(main)), offset}}))
		case offset != nil:
			r.Set(old, r.Bool(true))
		default:
			return false
		}
		return true
	})
}

type streams struct {
	outside map[*ir.Value]bool
	offsets map[*ir.Value]*ir.Value // Of the look-ups that become loads, and of the comparisons that become true.
}

// plan finds the offsets, and returns the loop's arguments.
func (s *streams) plan(r *ir.Rewriter, main *ir.Value) (args []*ir.Value) {
	limit := r.Int(math.MaxInt32)
	for _, v := range main.Body {
		switch {
		case v.Op == ir.Lookup && len(v.Args) == 2 && v.Args[1].Is(1):
			s.offsets[v] = s.offset(r, v.Args[0])
		case v.Op == ir.Fault && v.Args[0].Op == ir.Not:
			test := v.Args[0].Args[0]
			if test.Op != ir.Below && test.Op != ir.Lt || test.Args[0].Type != ir.I32 || !s.isShared(test.Args[1]) || !ir.NonNegative(test.Args[1]) {
				continue
			}
			if offset := s.offset(r, test.Args[0]); offset != nil && (test.Op == ir.Below || ir.NonNegative(test.Args[0])) {
				// A negative offset fails at the first row.
				rows := r.Do(ir.Select, r.Do(ir.Lt, offset, r.Int(0)), r.Int(0), r.Do(ir.Sub, r.Of(test.Args[1]), offset))
				s.offsets[test], limit = offset, r.Do(ir.Min, limit, rows)
				args = []*ir.Value{r.Do(ir.Max, limit, r.Int(0))}
			}
		}
	}
	return args
}

func (s *streams) isShared(v *ir.Value) bool { return v.Op == ir.Const || s.outside[v] }

// offset returns how far an index is ahead of the row, or nil if that is not the same for all rows.
func (s *streams) offset(r *ir.Rewriter, index *ir.Value) *ir.Value {
	if index.Op == ir.RowIndex {
		return r.Int(0)
	}
	if index.Op != ir.Add && index.Op != ir.Sub {
		return nil
	}
	x, y := index.Args[0], index.Args[1]
	if index.Op == ir.Add && s.isShared(x) {
		x, y = y, x
	}
	if !s.isShared(y) {
		return nil
	}
	if offset := s.offset(r, x); offset != nil {
		return r.Do(index.Op, offset, r.Of(y))
	}
	return nil
}
