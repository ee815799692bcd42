package store

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/step"
)

// Space is agents.Space, which says what each method does.
type Space[A any] interface {
	Insert(id uint64, a *A) (slot int32, err error)
	Update(slot int32, a *A) error
	Remove(slot int32)
	Len() int
	Slot(id uint64) (slot int32, ok bool)
	step.State
}

// unplaced is the slot of an agent that is not in the space, until the next Sync.
const unplaced = -1

// Attach puts every agent in an empty space. From then on each birth, change and death reaches population and space
// together, or neither. A population has at most one space.
func (p *Population[A]) Attach(space Space[A]) error {
	switch {
	case p.tracked:
		return fmt.Errorf("%s already has a space", p.name)
	case space.Len() != 0:
		return fmt.Errorf("the space for %s is not empty", p.name)
	case p.lease != noLease:
		return p.errBusy("a space cannot be attached")
	}
	p.space, p.tracked, p.stale = space, true, true
	p.slots = slices.Grow(slices.Repeat([]int32{unplaced}, p.rows()), p.room()-p.rows())
	err := p.Sync()
	if err != nil {
		for _, slot := range p.slots {
			if slot != unplaced {
				space.Remove(slot)
			}
		}
		p.space, p.tracked, p.stale, p.slots = nil, false, false, nil
	}
	return err
}

// HasSpace reports whether a space is attached.
func (t *Table) HasSpace() bool { return t.tracked }

// Space returns the space as the modeller holds it, or nil.
func (p *Population[A]) Space() step.State {
	if adapter, ok := p.space.(interface{ Tracked() step.State }); ok {
		return adapter.Tracked()
	}
	return p.space
}

// Sync shows the population's space what was written to columns. A simulation calls it around every step.
//
// Agents may trade places. One that the space refuses stays out of it, and Sync fails until it is mended or removed.
func (p *Population[A]) Sync() error {
	if !p.stale || p.lease != noLease {
		return nil
	}
	for row, slot := range p.slots {
		if p.read(&p.spare, row); slot != unplaced && p.space.Update(slot, &p.spare) != nil {
			p.space.Remove(slot)
			p.slots[row] = unplaced
		}
	}
	for row, slot := range p.slots {
		if slot != unplaced {
			continue
		}
		p.read(&p.spare, row)
		slot, err := p.space.Insert(p.roster.IDs[row], &p.spare)
		if err != nil {
			return p.errAgent(p.roster.IDs[row], err)
		}
		p.slots[row] = slot
	}
	p.stale = p.borrowed // Its lender may write at any time.
	return nil
}
