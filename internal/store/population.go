// Package store keeps a population's agents, and lends them to the steps that run over them. Package agents is its
// public face.
package store

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// Population holds agents of type A.
type Population[A any] struct {
	Table
	space Space[A]
	spare A // What the space is shown of an agent that has no record. A local would escape to the heap.
}

// Init readies an empty population with room for that many agents. It fails unless A is made of numbers and bools.
func (p *Population[A]) Init(name string, capacity int) error {
	agent := reflect.TypeFor[A]()
	leaves, err := layout.Leaves(agent)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p.Table = Table{
		name: name, leaves: leaves, size: agent.Size(), nextID: 1,
		limit:   min(MaxAgents, math.MaxInt/2/max(int(agent.Size()), 8)),
		columns: make([]unsafe.Pointer, len(leaves)),
	}
	for _, leaf := range leaves {
		p.sizes = append(p.sizes, leaf.Type.Size())
	}
	return p.makeRoom(capacity)
}

// Get returns a copy of the agent with that id.
func (p *Population[A]) Get(id uint64) (a A, ok bool) {
	if p.halfWritten {
		panic(p.errHalfWritten())
	}
	row, ok := p.roster.Row(id)
	if ok {
		p.read(&a, row)
	}
	return a, ok
}

// Set replaces the agent with that id. If there is none or its space refuses the change, nothing changes.
func (p *Population[A]) Set(id uint64, a A) error {
	if p.lease == columnLease {
		return p.errBusy("a rule can change only its own agent")
	}
	row, ok := p.roster.Row(id)
	if !ok {
		return p.errAgent(id, ErrNoAgent)
	}
	if p.tracked && p.slots[row] != unplaced {
		p.spare = a
		if err := p.space.Update(p.slots[row], &p.spare); err != nil {
			return p.errAgent(id, err)
		}
	}
	p.write(row, &a)
	return nil
}

// All yields the id and a copy of each agent, in row order. The loop may call Set, and may remove the agent at hand.
// It panics if other removals make it lose its place.
func (p *Population[A]) All() iter.Seq2[uint64, A] {
	return func(yield func(uint64, A) bool) {
		if p.halfWritten {
			panic(p.errHalfWritten())
		}
		var a A
		for row, moves := 0, p.moves; row < p.rows(); row++ {
			id := p.roster.IDs[row]
			if id == 0 {
				continue
			}
			if p.read(&a, row); !yield(id, a) {
				return
			}
			if p.moves != moves {
				row, moves = p.backUp(row, moves), p.moves
			}
		}
	}
}

// backUp returns the last row that a loop has seen, now that agents have moved into gaps.
func (t *Table) backUp(row, moves int) int {
	if t.moves != moves+1 || t.movedTo < row {
		panic(fmt.Errorf("%s: other agents were removed during a loop over all: collect their ids first", t.name))
	}
	return min(row, t.movedTo-1)
}

func (p *Population[A]) record(row int) *A {
	return (*A)(unsafe.Add(p.records, uintptr(row)*unsafe.Sizeof(p.spare)))
}

func (p *Population[A]) read(a *A, row int) {
	if p.inRecords {
		*a = *p.record(row)
	} else {
		p.readColumns(unsafe.Pointer(a), row)
	}
}

func (p *Population[A]) write(row int, a *A) {
	if p.inRecords {
		*p.record(row) = *a
	} else {
		p.writeColumns(row, unsafe.Pointer(a))
	}
}

func (t *Table) errAgent(id uint64, err error) error { return fmt.Errorf("%s %d: %w", t.name, id, err) }
