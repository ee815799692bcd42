package store

import (
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// lease says which layout a running step has to itself.
type lease uint8

const (
	noLease lease = iota
	columnLease
	recordLease
)

// LeaseColumns starts a rule's step, and returns what Pointers does. Until [Population.Release], the population refuses
// every change but [Population.AddBorn]. If the rule writes in place, it refuses reads too.
func (t *Table) LeaseColumns(inPlace bool) []unsafe.Pointer {
	t.refuse(t.lease != noLease, "another cannot start")
	t.lease, t.born, t.halfWritten = columnLease, t.nextID, inPlace
	return t.Pointers()
}

// LeaseRecords starts a step that visits agents through [Population.Record]. Until [Population.Release] every agent keeps
// its row: new agents follow the others, and a removal leaves a row whose id is zero.
func (t *Table) LeaseRecords() {
	t.refuse(t.lease != noLease, "another cannot start")
	t.lease, t.born = recordLease, t.nextID
	t.toRecords()
}

// Record returns the agent in a row, under a lease of the records. A call of [Population.Commit] must follow a change.
func (p *Population[A]) Record(row int) *A {
	_ = p.roster.IDs[row]
	return p.record(row)
}

// Prefetch brings the records of some rows into the cache.
func (t *Table) Prefetch(rows []uint32) {
	const cached = 1 << 18 // Fewer bytes than this are there already.
	if uintptr(t.rows())*t.size < cached {
		return
	}
	var touched byte
	for _, row := range rows {
		_ = t.roster.IDs[row]
		touched |= *(*byte)(unsafe.Add(t.records, uintptr(row)*t.size))
	}
	t.touched = touched
}

// Commit completes any changes made through what [Population.Record] returned, given a copy from before them. If the space
// refuses them, the agent is put back as it was.
func (p *Population[A]) Commit(row int, a, before *A) error {
	now := p.record(row)
	if now != a { // The population grew meanwhile.
		*now = *a
	}
	if !p.tracked || p.roster.IDs[row] == 0 {
		return nil
	}
	if err := p.space.Update(p.slots[row], a); err != nil {
		*now = *before
		return p.errAgent(p.roster.IDs[row], err)
	}
	return nil
}

// Release ends a lease, removes the agents whose rows are flagged in dead, which may be nil, and calls [Population.Sync].
// If that fails, the newborn that have no place in the space are removed too.
func (p *Population[A]) Release(dead []bool) error {
	if dead != nil {
		p.lease = recordLease // Rows stay put until all the dead are out.
		for row := layout.NextFlagged(dead, 0); row < len(dead); row = layout.NextFlagged(dead, row+1) {
			p.RemoveRow(row)
		}
	}
	p.lease, p.halfWritten = noLease, false
	for _, row := range p.gaps {
		p.closeGap(int(row))
	}
	p.gaps = p.gaps[:0]
	if p.borrowed {
		p.toColumns()
	}
	err := p.Sync()
	for row := p.rows() - 1; err != nil && row >= 0; row-- {
		if p.slots[row] == unplaced && p.roster.IDs[row] >= p.born {
			p.RemoveRow(row)
		}
	}
	return err
}
