package space

import (
	"errors"
	"fmt"
	"io"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/roster"
	"github.com/shoal/shoal/step"
)

// MaxAgents is the most agents that a space holds.
const MaxAgents = 1 << 27

var (
	// ErrPosition reports a position that is not finite, or lies outside a space that is not periodic.
	ErrPosition = errors.New("invalid position")
	// ErrRadius reports a radius that is negative or not finite.
	ErrRadius = errors.New("invalid radius")
	// ErrSize reports a space that cannot be made.
	ErrSize = errors.New("invalid size")
	// ErrOccupied reports a second agent in a cell of an exclusive grid.
	ErrOccupied = errors.New("cell is occupied")
	// ErrID reports an id that is zero, or is in the space already.
	ErrID = errors.New("invalid id")
	// ErrTracked reports a direct change to a space that follows a population.
	ErrTracked = errors.New("space follows a population: change the agent instead")
)

var errNotMade = errors.New("the space is a zero value or a copy: keep the pointer that NewGrid or NewContinuous returns")

const changedInLoop = "space: changed during a loop over it: collect the ids first"

// Option sets up a space.
type Option func(*options)

type options struct{ periodic, exclusive bool }

// Periodic joins each side of a space to the opposite one. Positions beyond a side are wrapped.
func Periodic() Option { return func(o *options) { o.periodic = true } }

// Exclusive allows at most one agent in each cell of a grid.
func Exclusive() Option { return func(o *options) { o.exclusive = true } }

func optionsOf(opts []Option) (o options) {
	for _, opt := range opts {
		opt(&o)
	}
	return o
}

// layout is what differs between the kinds of space. It knows an agent by its slot.
type layout[P, V any] struct {
	space  step.State
	read   func(r io.Reader, keep bool) error
	put    func(slot int32, id uint64, at P, v V) error // The slot is either free or one past the last.
	update func(slot int32, at P, v V) error
	take   func(slot int32)
	get    func(slot int32) (P, V)
}

// directory gives each id a slot. Its methods are those that all spaces share.
type directory[P, V any] struct {
	self    *directory[P, V] // The layout's functions are bound to this one, and not to a copy.
	layout  layout[P, V]
	roster  roster.Roster // Its rows are the slots.
	free    []int32
	tracked bool
	changes uint32 // Lets a loop notice that it has lost its place.
}

func (d *directory[P, V]) isOriginal() bool { return d.self == d }

// checkDirect reports why the space cannot be changed by a call.
func (d *directory[P, V]) checkDirect() error {
	switch {
	case !d.isOriginal():
		return errNotMade
	case d.tracked:
		return ErrTracked
	}
	return nil
}

// Len returns the number of agents.
func (d *directory[P, V]) Len() int { return len(d.roster.IDs) - len(d.free) }

// Get returns an agent's position and value.
func (d *directory[P, V]) Get(id uint64) (at P, v V, ok bool) {
	slot, ok := d.roster.Row(id)
	if ok {
		at, v = d.layout.get(int32(slot))
	}
	return at, v, ok
}

// Insert places a new agent.
func (d *directory[P, V]) Insert(id uint64, at P, v V) error {
	if err := d.checkDirect(); err != nil {
		return err
	}
	return d.insertNew(id, at, v)
}

// Move gives an agent a new position.
func (d *directory[P, V]) Move(id uint64, to P) error {
	slot, err := d.changeable(id)
	if err != nil {
		return err
	}
	_, v := d.layout.get(slot)
	return d.layout.update(slot, to, v)
}

// Set gives an agent a new value.
func (d *directory[P, V]) Set(id uint64, v V) error {
	slot, err := d.changeable(id)
	if err != nil {
		return err
	}
	at, _ := d.layout.get(slot)
	return d.layout.update(slot, at, v)
}

// Remove takes an agent out.
func (d *directory[P, V]) Remove(id uint64) error {
	slot, err := d.changeable(id)
	if err == nil {
		d.remove(slot)
	}
	return err
}

func (d *directory[P, V]) changeable(id uint64) (int32, error) {
	if err := d.checkDirect(); err != nil {
		return 0, err
	}
	slot, ok := d.roster.Row(id)
	if !ok {
		return 0, fmt.Errorf("id %d: %w", id, agents.ErrNoAgent)
	}
	return int32(slot), nil
}

func (d *directory[P, V]) insertNew(id uint64, at P, v V) error {
	if _, taken := d.roster.Row(id); taken || id == 0 {
		return fmt.Errorf("%w: %d is zero or in the space already", ErrID, id)
	}
	_, err := d.insert(id, at, v)
	return err
}

func (d *directory[P, V]) insert(id uint64, at P, v V) (int32, error) {
	slot, last := int32(len(d.roster.IDs)), len(d.free)-1
	if last >= 0 {
		slot = d.free[last]
	} else if slot == MaxAgents {
		return 0, fmt.Errorf("%w: a space holds at most %d agents", agents.ErrFull, MaxAgents)
	}
	if last < 0 {
		d.roster.IDs = buffer.Grow(d.roster.IDs, 1) // Before anything changes, since it panics for want of memory.
	}
	if err := d.layout.put(slot, id, at, v); err != nil {
		return 0, err
	}
	if last >= 0 {
		d.free = d.free[:last]
		d.roster.Fill(int(slot), id)
	} else {
		d.roster.Push(id)
	}
	return slot, nil
}

func (d *directory[P, V]) remove(slot int32) {
	d.layout.take(slot)
	d.roster.Vacate(int(slot))
	d.free = append(buffer.Grow(d.free, 1), slot)
}

// adopt takes over the slots of a space that was loaded aside.
func (d *directory[P, V]) adopt(loaded *directory[P, V]) {
	d.roster.Clear()
	d.roster.IDs = buffer.Grow(d.roster.IDs, len(loaded.roster.IDs))
	for _, id := range loaded.roster.IDs {
		d.roster.Push(id)
	}
	d.free = d.free[:0]
	d.changes++
}

// Entry is an agent in a space.
type Entry[P, V any] struct {
	ID    uint64
	At    P
	Value V
}

// load inserts saved entries into an empty space.
func (d *directory[P, V]) load(entries []Entry[P, V]) error {
	for _, e := range entries {
		if err := d.insertNew(e.ID, e.At, e.Value); err != nil {
			return fmt.Errorf("%w: %w", codec.ErrCorrupt, err)
		}
	}
	return nil
}
