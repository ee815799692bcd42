package agents

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/internal/turn"
)

// Add adds an agent and returns its id. It panics with the error that [Population.TryAdd] returns.
func (p *Population[A]) Add(a A) uint64 { return must(p.TryAdd(a)) }

// TryAdd adds an agent and returns its id. If the population is full or its space refuses the agent, nothing changes.
func (p *Population[A]) TryAdd(a A) (uint64, error) {
	if err := p.add(p.nextID, a); err != nil {
		return 0, err
	}
	p.nextID++
	return p.nextID - 1, nil
}

// Ticket is an id set aside for an agent that is still to be added.
type Ticket struct{ id uint64 }

// ID returns the id that the agent will have.
func (t Ticket) ID() uint64 { return t.id }

// Reserve sets an id aside for one call of [Population.Admit]. Package deferred queues births with it.
func (t *table) Reserve() Ticket {
	t.nextID++
	return Ticket{t.nextID - 1}
}

// Admit is [Population.TryAdd] with an id from Reserve.
func (p *Population[A]) Admit(t Ticket, a A) error {
	if t.id == 0 || t.id >= p.nextID {
		return fmt.Errorf("%s: id %d was not reserved", p.name, t.id)
	}
	return p.add(t.id, a)
}

// AdmitAll adds agents in order. Unlike the other ways to add, it may be called by a port at the end of a rule's step.
// If one cannot be added, none is.
func (p *Population[A]) AdmitAll(born []A) error {
	if p.lease != columnLease {
		return p.addEach(len(born), func(i int) A { return born[i] })
	}
	// The space hears of them on release, after it has seen who moved or died.
	first, err := p.addRows(len(born))
	if err == nil && len(born) > 0 {
		for i, leaf := range p.leaves {
			leaf.Extract(p.cell(i, first), unsafe.Pointer(&born[0]), p.size, len(born))
		}
	}
	return err
}

// addRows adds n agents that are not yet written or placed, and returns the row of the first.
func (t *table) addRows(n int) (first int, err error) {
	if err := t.makeRoom(n); err != nil {
		return 0, err
	}
	first = t.rows()
	for range n {
		t.roster.Push(t.Reserve().id)
		if t.tracked {
			t.slots, t.stale = append(t.slots, unplaced), true
		}
	}
	return first, nil
}

func (p *Population[A]) add(id uint64, a A) error {
	if p.lease == columnLease {
		return p.errRuleAdds()
	}
	row := p.rows()
	if row >= p.room() || id >= 1<<turn.IDBits {
		if err := p.makeRoom(1); err != nil {
			return err
		}
	}
	if p.tracked {
		p.spare = a
		slot, err := p.space.Insert(id, &p.spare)
		if err != nil {
			return p.errAgent(id, err)
		}
		p.slots = append(p.slots, slot)
	}
	p.roster.Push(id)
	p.write(row, &a)
	return nil
}

func (t *table) errRuleAdds() error { return t.errBusy("a rule cannot add to it: use deferred.Births") }

// room returns the number of rows that need no growth.
func (t *table) room() int {
	if t.inRecords {
		return min(t.recordRoom, cap(t.roster.ids))
	}
	return min(t.columnRoom, cap(t.roster.ids))
}

// Append adds n agents. Each starts as the zero A, and init sets up the i-th. If one cannot be added, none is.
func (p *Population[A]) Append(n int, init func(i int, a *A)) error {
	var a, zero A
	return p.addEach(n, func(i int) A {
		a = zero
		init(i, &a)
		return a
	})
}

func (p *Population[A]) addEach(n int, agent func(i int) A) error {
	if p.lease == columnLease {
		return p.errRuleAdds()
	}
	if err := p.makeRoom(n); err != nil {
		return err
	}
	first := p.rows()
	for i := range n {
		if _, err := p.TryAdd(agent(i)); err != nil {
			p.truncate(first)
			return err
		}
	}
	return nil
}

// Extend adds n agents of zero value from row first on, and calls fill, unless it is nil, to write their columns.
// If fill fails or the space refuses an agent, none is added.
func (p *Population[A]) Extend(n int, fill func(first int) error) error {
	if p.lease != noLease {
		return p.errBusy("it cannot be extended")
	}
	p.toColumns()
	first, err := p.addRows(n)
	if err != nil {
		return err
	}
	for leaf, size := range p.sizes {
		clear(p.bytes(leaf)[first*int(size):])
	}
	if fill != nil {
		err = fill(first)
	}
	if err == nil {
		err = p.Sync()
	}
	if err != nil {
		p.truncate(first)
	}
	return err
}
