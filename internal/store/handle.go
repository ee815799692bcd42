package store

import "github.com/shoal/shoal/step"

// Handle holds a population so that a public type can embed it and show none of its methods.
type Handle[A any] struct{ population Population[A] }

// Holder is a type that embeds a [Handle].
type Holder interface{ untyped() Any }

// Any is a [Population] of any type.
type Any interface {
	step.State
	Remove(id uint64) bool
	Sync() error
	Space() step.State
	table() *Table
}

func (h *Handle[A]) untyped() Any { return &h.population }
func (t *Table) table() *Table    { return t }

//nolint:unused // Of calls it, through a generic interface that the linter cannot follow.
func (h *Handle[A]) typed() *Population[A] { return &h.population }

// In returns the population in a handle.
func In[A any](h *Handle[A]) *Population[A] { return &h.population }

// Of returns the population of a type that embeds a handle.
func Of[A any](holder interface{ typed() *Population[A] }) *Population[A] { return holder.typed() }

// AnyOf is [Of] for a population whose type is not known.
func AnyOf(holder Holder) Any { return holder.untyped() }

// TableOf returns the part of a holder's population that does not depend on the agent's type.
func TableOf(holder Holder) *Table { return holder.untyped().table() }
