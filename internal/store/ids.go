package store

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/internal/turn"
)

// AppendWithIDs is [Population.Append] for agents that have ids already, as those of a saved table do. The ids are
// distinct, in any order, below 2⁴⁸, and not below [Population.NextID].
func (p *Population[A]) AppendWithIDs(ids []uint64, init func(i int, a *A)) error {
	if len(ids) == 0 {
		return nil
	}
	if err := checkIDs(ids, 1<<turn.IDBits); err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	if least := slices.Min(ids); least < p.nextID {
		return fmt.Errorf("%s: id %d may have been used: new ids start at %d", p.name, least, p.nextID)
	}
	if p.lease == columnLease {
		return p.errRuleAdds()
	}
	if err := p.makeRoom(len(ids)); err != nil {
		return err
	}
	p.nextID = slices.Max(ids) + 1
	first := p.rows()
	var a, zero A
	for i, id := range ids {
		a = zero
		init(i, &a)
		if err := p.Admit(id, a); err != nil {
			p.truncate(first)
			return err
		}
	}
	return nil
}

// SkipIDs leaves the ids below next unused, so that no later agent gets one of them.
func (p *Population[A]) SkipIDs(next uint64) error {
	if next > 1<<turn.IDBits {
		return fmt.Errorf("%s: id %d is past the limit of 2^%d", p.name, next, turn.IDBits)
	}
	p.nextID = max(p.nextID, next)
	return nil
}
