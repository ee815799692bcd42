package agents

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/step"
)

// Store is a [Population] of any type. See there for the methods.
type Store interface {
	step.State
	Name() string
	Len() int
	IDs() []uint64
	Row(id uint64) (row int, ok bool)
	NextID() uint64
	Leaves() []step.Leaf
	Pointers() []unsafe.Pointer
	Bytes(leaf int) []byte
	Extend(n int, fill func(first int) error) error
	Remove(id uint64) bool
	Clear()
	Sync() error

	core() *table
}

// Population holds agents of type A.
type Population[A any] struct {
	table
	space Space[A]
	spare A // What the space is shown of an agent that has no record. A local would escape to the heap.
}

// Option sets up a population.
type Option func(*options)

type options struct {
	name     string
	capacity int
}

// Named names a population in errors, files and checkpoints. The default is the agent type's name in lower case.
func Named(name string) Option { return func(o *options) { o.name = name } }

// Capacity makes room for n agents at the start.
func Capacity(n int) Option { return func(o *options) { o.capacity = n } }

// New returns an empty population. It panics with the error that [TryNew] returns.
func New[A any](opts ...Option) *Population[A] { return must(TryNew[A](opts...)) }

// TryNew returns an empty population. It fails unless A is made of numbers and bools.
func TryNew[A any](opts ...Option) (*Population[A], error) {
	agent := reflect.TypeFor[A]()
	o := options{name: "agent"}
	if name, _, _ := strings.Cut(agent.Name(), "["); name != "" {
		o.name = strings.ToLower(name)
	}
	for _, opt := range opts {
		opt(&o)
	}
	leaves, err := step.Leaves(agent)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.name, err)
	}
	p := &Population[A]{table: table{
		name: o.name, leaves: leaves, size: agent.Size(), nextID: 1,
		limit:   min(MaxAgents, math.MaxInt/2/max(int(agent.Size()), 8)),
		columns: make([]unsafe.Pointer, len(leaves)),
	}}
	for _, leaf := range leaves {
		p.sizes = append(p.sizes, leaf.Type.Size())
	}
	if err := p.makeRoom(o.capacity); err != nil {
		return nil, err
	}
	return p, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (t *table) core() *table { return t }

// Add adds an agent and returns its id. It panics with the error that [Population.TryAdd] returns.
func (p *Population[A]) Add(a A) uint64 { return must(p.TryAdd(a)) }

// TryAdd adds an agent and returns its id. If the population is full or its space refuses the agent, nothing changes.
func (p *Population[A]) TryAdd(a A) (uint64, error) {
	if p.lease == columnLease {
		return 0, p.errBusy("a rule cannot add to it: use deferred.Births")
	}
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

// Admit is [Population.TryAdd] with an id from Reserve. A port may call it from End.
func (p *Population[A]) Admit(t Ticket, a A) error {
	if t.id == 0 || t.id >= p.nextID {
		return fmt.Errorf("%s: id %d was not reserved", p.name, t.id)
	}
	return p.add(t.id, a)
}

func (p *Population[A]) add(id uint64, a A) error {
	row := p.rows()
	if row >= p.room() || id >= 1<<step.IDBits {
		if err := p.makeRoom(1); err != nil {
			return err
		}
	}
	if p.tracked {
		slot := int32(unplaced) // Under a rule, the space must first see who has moved or died.
		if p.lease != columnLease {
			var err error
			p.spare = a
			if slot, err = p.space.Insert(id, &p.spare); err != nil {
				return p.errAgent(id, err)
			}
		}
		p.slots = append(p.slots, slot)
	}
	p.roster.Push(id)
	p.write(row, &a)
	return nil
}

// room returns the number of rows that need no growth.
func (t *table) room() int {
	if t.inRecords {
		return min(t.recordRoom, cap(t.roster.ids))
	}
	return min(t.columnRoom, cap(t.roster.ids))
}

// Append adds n agents. Each starts as the zero A, and init sets up the i-th. If one cannot be added, none is.
func (p *Population[A]) Append(n int, init func(i int, a *A)) error {
	if p.lease == columnLease {
		return p.errBusy("a rule cannot add to it: use deferred.Births")
	}
	if err := p.makeRoom(n); err != nil {
		return err
	}
	first := p.rows()
	var a, zero A
	for i := range n {
		a = zero
		init(i, &a)
		if _, err := p.TryAdd(a); err != nil {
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
	if err := p.makeRoom(n); err != nil {
		return err
	}
	first := p.rows()
	for range n {
		p.roster.Push(p.Reserve().id)
		if p.tracked {
			p.slots, p.stale = append(p.slots, unplaced), true
		}
	}
	for leaf, size := range p.sizes {
		clear(p.bytes(leaf)[first*int(size):])
	}
	var err error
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

// truncate removes the agents from row first on.
func (p *Population[A]) truncate(first int) {
	for row := p.rows() - 1; row >= first; row-- {
		if p.roster.ids[row] != 0 {
			p.RemoveRow(row)
		}
	}
}

// Get returns a copy of the agent with that id.
func (p *Population[A]) Get(id uint64) (a A, ok bool) {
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

// All yields the id and a copy of each agent, in row order. The loop may call Set. To remove agents, collect their ids first.
func (p *Population[A]) All() iter.Seq2[uint64, A] {
	return func(yield func(uint64, A) bool) {
		var a A
		for row := 0; row < p.rows(); row++ {
			if id := p.roster.ids[row]; id != 0 {
				if p.read(&a, row); !yield(id, a) {
					return
				}
			}
		}
	}
}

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
	if p.roster.ids[row] == 0 {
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
	id := p.roster.ids[last]
	p.roster.Vacate(last)
	p.roster.Fill(row, id)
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

func (t *table) dropVacant() {
	for t.rows() > 0 && t.roster.ids[t.rows()-1] == 0 {
		t.roster.pop()
	}
	if t.tracked {
		t.slots = t.slots[:t.rows()]
	}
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

func (t *table) errAgent(id uint64, err error) error { return fmt.Errorf("%s %d: %w", t.name, id, err) }
