// Package inuse lets a running simulation hold a list, so that a second one is refused and does not race with it.
package inuse

import "sync/atomic"

// Flag makes the struct that embeds it something that can be held. It adds no exported method.
type Flag struct{ held atomic.Bool }

func (f *Flag) flag() *Flag { return f }

type flagged interface{ flag() *Flag }

// Acquire holds v, or reports false if it is held already. What embeds no [Flag] can always be acquired.
func Acquire[T any](v T) bool {
	f, ok := any(v).(flagged)
	return !ok || f.flag().held.CompareAndSwap(false, true)
}

// Release lets go of what [Acquire] held.
func Release[T any](v T) {
	if f, ok := any(v).(flagged); ok {
		f.flag().held.Store(false)
	}
}
