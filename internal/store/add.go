package store

import (
	"unsafe"

	"github.com/shoal/shoal/internal/turn"
)

// TryAdd adds an agent and returns its id. If the population is full or its space refuses the agent, nothing changes.
func (p *Population[A]) TryAdd(a A) (uint64, error) {
	if err := p.Admit(p.nextID, a); err != nil {
		return 0, err
	}
	p.nextID++
	return p.nextID - 1, nil
}

// Reserve sets an id aside for one call of [Population.Admit].
func (t *Table) Reserve() uint64 {
	t.nextID++
	return t.nextID - 1
}

// AddBorn adds agents in order, at the end of a rule's step, which may be over this population. If one cannot be added,
// none is.
func (p *Population[A]) AddBorn(born []A) error {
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

// RemoveBorn takes back the last call of [Population.AddBorn], which added n agents, and frees their ids.
func (p *Population[A]) RemoveBorn(n int) {
	lease := p.lease
	p.lease = noLease
	p.truncate(p.rows() - n)
	p.lease, p.nextID = lease, p.nextID-uint64(n)
}

// addRows adds n agents that are not yet written or placed, and returns the row of the first.
func (t *Table) addRows(n int) (first int, err error) {
	if err := t.makeRoom(n); err != nil {
		return 0, err
	}
	first = t.rows()
	for range n {
		t.roster.Push(t.Reserve())
		if t.tracked {
			t.slots, t.stale = append(t.slots, unplaced), true
		}
	}
	return first, nil
}

// Admit is [Population.TryAdd] with an id that no agent has had, and that no later one will get.
func (p *Population[A]) Admit(id uint64, a A) error {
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

func (t *Table) errRuleAdds() error { return t.errBusy("a rule cannot add to it: use deferred.Births") }

// room returns the number of rows that need no growth.
func (t *Table) room() int {
	if t.inRecords {
		return min(t.recordRoom, cap(t.roster.IDs))
	}
	return min(t.columnRoom, cap(t.roster.IDs))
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
