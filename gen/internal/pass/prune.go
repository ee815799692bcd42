package pass

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// Prune drops, in place, whatever no store, fault or query depends on.
func Prune(f *ir.Func) *ir.Func {
	p := pruner{parent: map[*ir.Value]*ir.Value{}, live: map[*ir.Value]bool{}}
	ir.Walk(f.Body, func(region *ir.Value) {
		for _, v := range slices.Concat(region.Phis, region.Body) {
			p.parent[v] = region
		}
	})
	p.mark(f.Main())
	ir.Walk(f.Body, func(v *ir.Value) {
		if v.Acts() && (v.Op != ir.Fault || !v.Args[0].Is(0)) {
			p.mark(v)
		}
	})
	f.Body = p.sweep(f.Body)
	return f
}

type pruner struct {
	parent map[*ir.Value]*ir.Value
	live   map[*ir.Value]bool
}

func (p pruner) mark(v *ir.Value) {
	if v == nil || p.live[v] {
		return
	}
	p.live[v] = true
	for _, arg := range v.Args {
		p.mark(arg)
	}
	p.mark(p.parent[v])
	p.mark(v.Repeat)
}

func (p pruner) sweep(body []*ir.Value) []*ir.Value {
	body = slices.DeleteFunc(body, func(v *ir.Value) bool { return !p.live[v] })
	for _, v := range body {
		v.Phis, v.Body = p.sweep(v.Phis), p.sweep(v.Body)
	}
	return body
}
