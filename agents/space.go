package agents

import "github.com/shoal/shoal/step"

// Space is an index of agents that their population keeps up to date. Package space has two, and a model may bring its own.
// It gives each agent a slot: any number, not negative, by which the population then refers to it.
type Space[A any] interface {
	// Insert places an agent. If it fails, nothing has changed.
	Insert(id uint64, a *A) (slot int32, err error)
	// Update follows what may have been a change to an agent. If it fails, nothing has changed.
	Update(slot int32, a *A) error
	// Remove takes an agent out.
	Remove(slot int32)
	// Len returns the number of agents placed.
	Len() int
	// Slot returns an agent's slot. It is called after LoadState, which may give out other slots than there were.
	Slot(id uint64) (slot int32, ok bool)
	// State is saved and loaded as part of the population's.
	step.State
}

// Attach puts every agent in an empty space. From then on each birth, change and death reaches population and space
// together, or neither. A population has at most one space.
func (p *Population[A]) Attach(space Space[A]) error { return p.store().Attach(space) }

// Sync shows the population's space what was written to columns. A simulation calls it around every step.
//
// Agents may trade places. One that the space refuses stays out of it, and Sync fails until it is mended or removed.
func (p *Population[A]) Sync() error { return p.store().Sync() }
