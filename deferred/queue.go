package deferred

import (
	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/internal/store"
)

// Queue holds insertions and removals, for any populations, until [Queue.Apply]. Its zero value is empty.
type Queue struct {
	actions    []action
	insertions []insertions
}

// action removes id from a store, or else admits the next agent of one of the insertions.
type action struct {
	from agents.Store
	id   uint64
	into int // Its index in insertions.
}

// insertions holds the agents that wait to join one population.
type insertions interface {
	admitNext() error
	clear()
}

type insertionsInto[A any] struct {
	into     *store.Population[A]
	waiting  []newborn[A]
	admitted int
}

type newborn[A any] struct {
	id    uint64
	agent A
}

func (n *insertionsInto[A]) admitNext() error {
	next := &n.waiting[n.admitted]
	n.admitted++
	return n.into.Admit(next.id, next.agent)
}

func (n *insertionsInto[A]) clear() { n.waiting, n.admitted = n.waiting[:0], 0 }

// Insert queues the addition of a to p, and returns the id that it will have.
func Insert[A any](q *Queue, p *agents.Population[A], a A) uint64 {
	into := store.Of[A](p)
	for i := 0; ; i++ {
		if i == len(q.insertions) {
			q.insertions = append(q.insertions, &insertionsInto[A]{into: into})
		}
		if n, ok := q.insertions[i].(*insertionsInto[A]); ok && n.into == into {
			id := into.Reserve()
			n.waiting = append(n.waiting, newborn[A]{id, a})
			q.actions = append(q.actions, action{into: i})
			return id
		}
	}
}

// Remove queues the removal of an agent from p. If it is gone by then, nothing happens.
func Remove(q *Queue, p agents.Store, id uint64) {
	q.actions = append(q.actions, action{from: p, id: id})
}

// Len returns the number of actions that wait.
func (q *Queue) Len() int { return len(q.actions) }

// Apply carries out the actions in the order in which they were queued, and empties the queue. It stops at an insertion
// that fails: that one and those after it have no effect.
func (q *Queue) Apply() (err error) {
	for i := 0; i < len(q.actions) && err == nil; i++ {
		if a := &q.actions[i]; a.from != nil {
			a.from.Remove(a.id)
		} else {
			err = q.insertions[a.into].admitNext()
		}
	}
	q.Clear()
	return err
}

// Clear drops the actions that wait. The ids of dropped insertions stay unused.
func (q *Queue) Clear() {
	q.actions = q.actions[:0]
	for _, n := range q.insertions {
		n.clear()
	}
}
