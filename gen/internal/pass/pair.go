package pass

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
)

// Pair gives a column function with loops a body that runs two tiles side by side, in place. A loop that iterates a
// formula is one long chain, and the CPU cannot reach the next tile by itself until that loop has ended. The two tiles
// share their branches and loops, as the halves of a wider vector would. It runs on a sealed function.
func Pair(f *ir.Func, t Target) *ir.Func {
	if main := f.Main(); main.Imm == ir.Rows && isWorthPairing(main, t) {
		p := pairing{{clones: map[*ir.Value]*ir.Value{}}, {clones: map[*ir.Value]*ir.Value{}}}
		main.Wide = &ir.Unrolled{Count: 2, Body: p.body(main.Body)}
	}
	return f
}

// isWorthPairing tells whether there are loops that carry a chain, and all of them are light and leave enough registers.
func isWorthPairing(main *ir.Value, t Target) (worth bool) {
	const lightLoop = 80
	fits := true
	var visit func(body []*ir.Value)
	visit = func(body []*ir.Value) {
		for _, v := range body {
			if v.Op == ir.Loop && !ir.Contains(v.Body, ir.Loop) {
				worth = worth || slices.ContainsFunc(v.Phis, func(phi *ir.Value) bool { return phi.Type == ir.F32 || phi.Type == ir.F64 })
				fits = fits && 3*carriedRegisters(v) <= t.Registers && ir.Cost(v.Body) <= lightLoop
			} else if v.Op != ir.Guard || v.Imm != ir.Rare {
				visit(v.Body)
			}
		}
	}
	visit(main.Body)
	return worth && fits
}

// pairing knows what each value has become in each tile.
type pairing [2]cloner

func (p pairing) body(body []*ir.Value) (paired []*ir.Value) {
	for _, v := range body {
		if v.Op != ir.Guard && v.Op != ir.Loop {
			paired = append(paired, p.value(v)...)
			continue
		}
		region := new(*v)
		p[0].clones[v], p[1].clones[v], region.Args, region.Phis, region.Wide = region, region, p[0].args(v), nil, nil
		if v.Op == ir.Guard {
			region.Args[0] = p.either(v.Args[0], &paired)
		}
		p.fill(region, v)
		paired = append(paired, region)
	}
	return paired
}

// value copies a value for each tile, or once if they share it.
func (p pairing) value(v *ir.Value) (copies []*ir.Value) {
	for tile, c := range p {
		isTile := v.Op == ir.Counter && v.Region.Imm == ir.Rows
		if tile == 1 && v.Uniform && !isTile {
			c.clones[v] = copies[0]
			break
		}
		clone := new(*v)
		if clone.Args, clone.Region = c.args(v), c.of(v.Region); isTile {
			clone.Imm = uint64(tile)
		}
		c.clones[v], copies = clone, append(copies, clone)
	}
	return copies
}

// either adds to a body the union of both tiles' masks.
func (p pairing) either(mask *ir.Value, body *[]*ir.Value) *ir.Value {
	union := &ir.Value{Op: ir.Or, Type: ir.Bool, Args: []*ir.Value{p[0].of(mask), p[1].of(mask)}}
	*body = append(*body, union)
	return union
}

func (p pairing) fill(region, old *ir.Value) {
	for _, phi := range old.Phis {
		region.Phis = append(region.Phis, p.value(phi)...)
	}
	region.Body = p.body(old.Body)
	for _, phi := range old.Phis {
		for _, c := range p {
			c.of(phi).Args[1] = c.of(phi.Args[1])
		}
	}
	if old.Repeat != nil {
		again := p.either(old.Repeat.Args[1], &region.Body)
		region.Repeat = &ir.Value{Op: ir.Phi, Type: ir.Bool, Args: []*ir.Value{p[0].of(old.Repeat).Args[0], again}, Region: region}
		region.Phis = append(region.Phis, region.Repeat)
	}
}
