package store

// Remove removes the agent with that id, from its space too, and reports whether there was one.
func (p *Population[A]) Remove(id uint64) bool {
	row, ok := p.roster.Row(id)
	if ok {
		p.RemoveRow(row)
	}
	return ok
}

// RemoveRow removes the agent in a row, from its space too.
func (p *Population[A]) RemoveRow(row int) {
	p.refuse(p.lease == columnLease, "a rule cannot remove from it: call Die")
	if p.roster.IDs[row] == 0 {
		return
	}
	if p.tracked && p.slots[row] != unplaced {
		p.space.Remove(p.slots[row])
	}
	p.roster.Vacate(row)
	if p.lease == recordLease {
		p.gaps = append(p.gaps, int32(row))
	} else {
		p.closeGap(row)
	}
}

// Clear removes every agent. Ids carry on from where they were.
func (p *Population[A]) Clear() { p.truncate(0) }

// closeGap moves the last agent into a vacant row, if that is before it, and drops vacant rows from the end.
func (p *Population[A]) closeGap(row int) {
	p.dropVacant()
	last := p.rows() - 1
	if row > last {
		return
	}
	id := p.roster.IDs[last]
	p.roster.Vacate(last)
	p.roster.Fill(row, id)
	p.moves, p.movedTo = p.moves+1, row
	if p.inRecords {
		*p.record(row) = *p.record(last)
	} else {
		for leaf, size := range p.sizes {
			copyNumber(p.cell(leaf, row), p.cell(leaf, last), size)
		}
	}
	if p.tracked {
		p.slots[row] = p.slots[last]
	}
	p.dropVacant()
}

func (t *Table) dropVacant() {
	for t.rows() > 0 && t.roster.IDs[t.rows()-1] == 0 {
		t.roster.Pop()
	}
	if t.tracked {
		t.slots = t.slots[:t.rows()]
	}
}

// truncate removes the agents from row first on.
func (p *Population[A]) truncate(first int) {
	for row := p.rows() - 1; row >= first; row-- {
		if p.roster.IDs[row] != 0 {
			p.RemoveRow(row)
		}
	}
}
