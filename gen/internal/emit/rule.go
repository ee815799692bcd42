package emit

import (
	"cmp"
	"fmt"
	"go/types"
	"math"
	"reflect"
	"strings"

	"github.com/shoal/shoal/gen/internal/backend"
	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/portable"
	"github.com/shoal/shoal/gen/internal/source"
	"github.com/shoal/shoal/internal/slot"
)

func ruleName(prog *source.Program, step *types.Func) (string, error) {
	recv := types.Unalias(step.Signature().Recv().Type())
	if p, ok := recv.(*types.Pointer); ok {
		recv = types.Unalias(p.Elem())
	}
	named, ok := recv.(*types.Named)
	if !ok || step.Name() != "Step" {
		return "", prog.Refuse(step.Pos(), "only a rule's method Step can be a kernel: its helpers need no mark")
	}
	if own, index, _ := types.LookupFieldOrMethod(named, true, nil, "ShoalKernel"); len(index) == 1 && own != nil {
		return "", prog.Refuse(own.Pos(), "the engine finds a compiled rule by its method ShoalKernel: rename this")
	}
	return named.Obj().Name(), nil
}

// rule writes a rule's shoalimpl.Kernel, the method that leads to it, and its portable twin.
func (w *writer) rule(k *kernel) error {
	w.printf("// ShoalKernel returns the compiled form of Step, for the engine.")
	w.printf("func (*%s) ShoalKernel() *shoalimpl.Kernel { return &%s }\n", k.name, k.symbol("Kernel"))
	if k.locator != nil {
		if err := w.descriptor(k.locator); err != nil {
			return err
		}
	}
	return w.descriptor(k)
}

// descriptor writes a shoalimpl.Kernel and its portable twin.
func (w *writer) descriptor(k *kernel) error {
	paths := pathWriter{kernel: k}
	w.printf("var %s = shoalimpl.Kernel{\nRule: reflect.TypeFor[*%s](),\nAgent: reflect.TypeFor[%s](),\nStale: %s,",
		k.symbol("Kernel"), k.name, w.spell(k.agent()), w.name("Stale"))
	list := func(field, typ string, n int, item func(i int) string) {
		if n > 0 {
			w.printf("%s: []%s{", field, typ)
			for i := range n {
				w.printf("%s,", item(i))
			}
			w.printf("},")
		}
	}
	l, orderBy := k.layout, k.orderBy
	list("Words", "shoalimpl.Word", len(l.Words), func(i int) string {
		return fmt.Sprintf("{Path: %q, Kind: %s, High: %t}", paths.shared(l.Words[i].Path), kindName(l.Words[i].Kind), l.Words[i].High)
	})
	list("Views", "shoalimpl.Access", len(l.Views), func(i int) string { return paths.view(l.Views[i], l.Trusted[l.Views[i]]) })
	list("Sites", "shoalimpl.Site", len(l.Sites), func(i int) string {
		return fmt.Sprintf("{Path: %q, Cost: %d}", paths.shared(l.Sites[i].Path), k.siteCost(l.Sites[i]))
	})
	list("OrderBy", "string", len(orderBy), func(i int) string { return fmt.Sprintf("%q", paths.leaf(k.agent(), orderBy[i])) })
	if k.locator != nil {
		w.printf("Locator: &%s,", k.locator.symbol("Kernel"))
	}
	scratch := 64
	for _, isa := range backend.AMD64.ISAs {
		scratch = max(scratch, k.stats[isa].Scratch)
		w.printf("%s: %s,", isa.Name, k.symbol(isa.Name))
	}
	w.printf("Portable: %s,\nScratch: %d,\n}\n", k.symbol("Portable"), scratch)
	w.printf("func %s(f *shoalimpl.Frame) {\n%s}\n", k.symbol("Portable"), portable.Rule(k.Func, l))
	return paths.err
}

func (k *kernel) agent() types.Type {
	return types.Unalias(k.fn.Signature().Params().At(0).Type()).(*types.Pointer).Elem()
}

// pathWriter turns the front end's paths, which name every field, into those that generated code may hold.
type pathWriter struct {
	*kernel
	err error // The first.
}

func (p *pathWriter) follow(t types.Type, parts []string) source.Path {
	path, err := p.prog.Path(t, parts)
	p.err = cmp.Or(p.err, err)
	return path
}

// fromRoot follows a path that starts at the rule or the context.
func (p *pathWriter) fromRoot(name string) source.Path {
	parts, root := slot.Parts(name), p.fn.Signature().Recv()
	if parts[0] == "c" {
		root = p.fn.Signature().Params().At(1)
	}
	path := p.follow(root.Type(), parts[1:])
	path.Text = parts[0] + path.Text
	return path
}

func (p *pathWriter) shared(name string) string { return p.fromRoot(name).Text }

func (p *pathWriter) leaf(whole types.Type, name string) string {
	return strings.TrimPrefix(p.follow(whole, slot.Parts(name)).Text, ".")
}

func kindName(kind reflect.Kind) string {
	return "reflect." + strings.ToUpper(kind.String()[:1]) + kind.String()[1:]
}

func (p *pathWriter) view(v ir.View, sites []int) string {
	switch v.Mem.Space {
	case ir.ID:
		return "{Use: shoalimpl.ReadID}"
	case ir.Dead:
		return "{Use: shoalimpl.WriteDead}"
	case ir.Position:
		return "{Use: shoalimpl.WritePosition, Axis: " + v.Mem.Leaf + "}"
	}
	slice, elem := source.Path{}, p.agent()
	if v.Mem.Path != "" {
		if slice = p.fromRoot(v.Mem.Path); p.err != nil {
			return "{}"
		}
		elem = slice.End.Underlying().(interface{ Elem() types.Type }).Elem()
	}
	use := [...]string{ir.Table: "Table", ir.Read: "Read", ir.Write: "Write"}[v.Use]
	literal := fmt.Sprintf("{Use: shoalimpl.%s, Path: %q, Leaf: %q, Kind: %s", use, slice.Text, p.leaf(elem, v.Mem.Leaf), kindName(v.Mem.Kind))
	if sites != nil {
		literal += fmt.Sprintf(", Sites: %#v", sites)
	}
	return literal + "}"
}

// siteCost returns the operations that a candidate costs away from a periodic seam, before a split loop drops it.
func (k *kernel) siteCost(site *ir.Site) int {
	cost, staging := math.MaxInt16, 0
	for _, s := range k.stats[backend.AMD64.ISAs[0]].Loops {
		if kind := s.Loop.Imm; (kind == ir.Hits || kind == ir.Staging || kind == ir.Packing) && s.Loop.Args[0].Site == site {
			own := ir.DeepCost(s.Loop.Body) - rareCost(s.Loop.Body)
			if kind == ir.Staging {
				staging = own
			} else {
				cost, staging = min(cost, staging+own), 0
			}
		}
	}
	return cost
}

func rareCost(body []*ir.Value) (cost int) {
	for _, v := range body {
		if v.Op == ir.Guard && v.Imm == ir.Rare {
			cost += ir.DeepCost(v.Body)
		} else {
			cost += rareCost(v.Body)
		}
	}
	return cost
}
