package agents

import (
	"io"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/internal/store"
	"github.com/shoal/shoal/step"
)

// MaxAgents is the most agents that a population holds.
const MaxAgents = store.MaxAgents

var (
	// ErrFull reports an agent more than a population can hold.
	ErrFull = store.ErrFull
	// ErrMemory reports more agents or messages than the machine's memory holds.
	ErrMemory = memory.ErrExhausted
	// ErrNoAgent reports an id that is not in the population.
	ErrNoAgent = store.ErrNoAgent
	// ErrBusy reports a call that would pull a population from under the step that is running over it.
	ErrBusy = store.ErrBusy
)

// Store is a [Population] of any type. See there for the methods.
type Store interface {
	store.Holder
	step.State
	Name() string
	Len() int
	ID(row int) uint64
	IDs() []uint64
	Row(id uint64) (row int, ok bool)
	NextID() uint64
	Remove(id uint64) bool
	Clear()
	Sync() error
}

// Population holds agents of type A.
type Population[A any] struct{ handle[A] }

type handle[A any] = store.Handle[A]

func (p *Population[A]) store() *store.Population[A] { return store.In(&p.handle) }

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
	o := options{name: "agent"}
	if name, _, _ := strings.Cut(reflect.TypeFor[A]().Name(), "["); name != "" {
		o.name = strings.ToLower(name)
	}
	for _, opt := range opts {
		opt(&o)
	}
	p := new(Population[A])
	if err := p.store().Init(o.name, o.capacity); err != nil {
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

// Name returns the population's name.
func (p *Population[A]) Name() string { return p.store().Name() }

// Len returns the number of agents.
func (p *Population[A]) Len() int { return p.store().Len() }

// ID returns the id of the agent in a row. While an agent step is running over the population, the rows of agents removed
// in it hold zero.
func (p *Population[A]) ID(row int) uint64 { return p.store().IDs()[row] }

// IDs returns a new slice with the [Population.ID] of each row.
func (p *Population[A]) IDs() []uint64 { return slices.Clone(p.store().IDs()) }

// Row returns the row of the agent with that id.
func (p *Population[A]) Row(id uint64) (row int, ok bool) { return p.store().Row(id) }

// NextID returns the id that the next agent will get. All ids given so far are below it.
func (p *Population[A]) NextID() uint64 { return p.store().NextID() }

// SkipIDs leaves the ids below next unused, so that no later agent gets one of them.
func (p *Population[A]) SkipIDs(next uint64) error { return p.store().SkipIDs(next) }

// Add adds an agent and returns its id. It panics with the error that [Population.TryAdd] returns.
func (p *Population[A]) Add(a A) uint64 { return must(p.store().TryAdd(a)) }

// TryAdd adds an agent and returns its id. If the population is full or its space refuses the agent, nothing changes.
func (p *Population[A]) TryAdd(a A) (uint64, error) { return p.store().TryAdd(a) }

// Append adds n agents. Each starts as the zero A, and init sets up the i-th. If one cannot be added, none is.
func (p *Population[A]) Append(n int, init func(i int, a *A)) error { return p.store().Append(n, init) }

// AppendWithIDs is [Population.Append] for agents that have ids already, as those of a saved table do. The ids are
// distinct, in any order, below 2⁴⁸, and not below [Population.NextID].
func (p *Population[A]) AppendWithIDs(ids []uint64, init func(i int, a *A)) error {
	return p.store().AppendWithIDs(ids, init)
}

// Get returns a copy of the agent with that id.
func (p *Population[A]) Get(id uint64) (a A, ok bool) { return p.store().Get(id) }

// Set replaces the agent with that id. If there is none or its space refuses the change, nothing changes.
func (p *Population[A]) Set(id uint64, a A) error { return p.store().Set(id, a) }

// All yields the id and a copy of each agent, in row order. The loop may call Set, and may remove the agent at hand.
// It panics if other removals make it lose its place.
func (p *Population[A]) All() iter.Seq2[uint64, A] { return p.store().All() }

// Remove removes the agent with that id, from its space too, and reports whether there was one.
func (p *Population[A]) Remove(id uint64) bool { return p.store().Remove(id) }

// Clear removes every agent. Ids carry on from where they were.
func (p *Population[A]) Clear() { p.store().Clear() }

// SaveState implements [step.State]. It writes the next id, the ids, each column, and the space if there is one.
func (p *Population[A]) SaveState(w io.Writer) error { return p.store().SaveState(w) }

// LoadState implements [step.State]. The agents change only if all was read.
func (p *Population[A]) LoadState(r io.Reader) error { return p.store().LoadState(r) }
