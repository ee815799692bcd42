package pass

import (
	"reflect"
	"strconv"

	"github.com/shoal/shoal/gen/internal/ir"
)

// FirstQuery returns a rule's first search, or nil.
func FirstQuery(f *ir.Func) (query *ir.Value) {
	ir.Walk(f.Body, func(v *ir.Value) {
		if v.Op == ir.Query && query == nil {
			query = v
		}
	})
	return query
}

// Locate returns a kernel that only works out where each agent makes the rule's first search, along so many axes. The
// executor groups the agents by that. Of a loop around the search it runs the first round, and only speed depends on it.
// It runs before [Seal].
func Locate(f *ir.Func, axes int) *ir.Func {
	query, main, found := FirstQuery(f), f.Main(), false
	return Prune(ir.Rewrite(f, false, func(r *ir.Rewriter, old *ir.Value) bool {
		switch {
		case found:
		case old == query:
			for axis, position := range query.Args[:axes] {
				mem := ir.Mem{Space: ir.Position, Leaf: strconv.Itoa(axis), Kind: reflect.Float32}
				r.Emit(ir.Value{Op: ir.StoreRow, Mem: mem, Args: []*ir.Value{r.Counter(r.Of(main)), r.Of(position)}})
			}
			found = true
		case old != main && ir.Contains(old.Body, ir.Query):
			for _, phi := range old.Phis {
				r.Set(phi, r.Of(phi.Args[0]))
			}
			r.Body(old.Body)
		case old.Op == ir.Counter && old.Region != main && ir.Contains(old.Region.Body, ir.Query):
			r.Set(old, r.Of(old.Region.Args[0]))
		case old.Op == ir.Fetch && r.Of(old.Args[0]).Op != ir.Counter:
			r.Set(old, r.Emit(ir.Value{Op: ir.Lookup, Type: old.Type, Mem: old.Mem, Args: []*ir.Value{r.Of(old.Args[0])}}))
		default:
			// A fault matters here only if a loop might go on for ever without it.
			return old.Op == ir.Fault && !r.InInnerLoop()
		}
		return true
	}))
}
