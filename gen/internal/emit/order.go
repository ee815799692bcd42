package emit

import (
	"slices"

	"github.com/shoal/shoal/gen/internal/ir"
	"github.com/shoal/shoal/gen/internal/lower"
	"github.com/shoal/shoal/gen/internal/machine"
	"github.com/shoal/shoal/gen/internal/pass"
)

// planOrder decides how the executor learns where a rule's agents search, so that it can put neighbours in one tile. It
// reads the position from the agent if that is three fields as they stand. Otherwise a kernel of its own works it out.
func (k *kernel) planOrder() {
	query := pass.FirstQuery(k.Func)
	if query == nil {
		return
	}
	position := query.Args[:3]
	if position[2].Op == ir.Const {
		position = position[:2]
	}
	for _, v := range position {
		if v.Op == ir.LoadRow && v.Mem.Space == ir.Agent && !slices.Contains(k.orderBy, v.Mem.Leaf) {
			k.orderBy = append(k.orderBy, v.Mem.Leaf)
		}
	}
	if len(k.orderBy) == len(position) {
		return
	}
	k.orderBy = nil
	locator, translated := *k, *k.Kernel
	translated.Func = pass.Locate(k.Func, len(position))
	locator.Kernel, locator.layout, locator.stats = &translated, ir.NewLayout(translated.Func), map[*machine.ISA]lower.Stats{}
	locator.role, k.locator = "Locator", &locator
}

// parts lists the kernels that make up a rule or a column function.
func (k *kernel) parts() []*kernel {
	if k.locator != nil {
		return []*kernel{k, k.locator}
	}
	return []*kernel{k}
}
