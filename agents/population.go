package agents

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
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
	Leaves() []layout.Leaf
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
	leaves, err := layout.Leaves(agent)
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

// All yields the id and a copy of each agent, in row order. The loop may call Set, and may remove the agent at hand.
// It panics if other removals make it lose its place.
func (p *Population[A]) All() iter.Seq2[uint64, A] {
	return func(yield func(uint64, A) bool) {
		var a A
		for row, moves := 0, p.moves; row < p.rows(); row++ {
			id := p.roster.ids[row]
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
func (t *table) backUp(row, moves int) int {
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

func (t *table) errAgent(id uint64, err error) error { return fmt.Errorf("%s %d: %w", t.name, id, err) }
