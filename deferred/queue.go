package deferred

import "github.com/shoal/shoal/agents"

// Queue holds insertions and removals, for any populations, until [Queue.Apply]. Its zero value is empty.
type Queue struct {
	actions   []action
	nurseries []nursery
}

// action removes id from a store, or else admits a nursery's next agent.
type action struct {
	from    agents.Store
	id      uint64
	nursery int
}

// nursery holds the agents that wait to join one population.
type nursery interface {
	admitNext() error
	clear()
}

type nurseryOf[A any] struct {
	into     *agents.Population[A]
	waiting  []newborn[A]
	admitted int
}

type newborn[A any] struct {
	ticket agents.Ticket
	agent  A
}

func (n *nurseryOf[A]) admitNext() error {
	next := &n.waiting[n.admitted]
	n.admitted++
	return n.into.Admit(next.ticket, next.agent)
}

func (n *nurseryOf[A]) clear() { n.waiting, n.admitted = n.waiting[:0], 0 }

// Insert queues the addition of a to p, and returns the id that it will have.
func Insert[A any](q *Queue, p *agents.Population[A], a A) uint64 {
	for i := 0; ; i++ {
		if i == len(q.nurseries) {
			q.nurseries = append(q.nurseries, &nurseryOf[A]{into: p})
		}
		if n, ok := q.nurseries[i].(*nurseryOf[A]); ok && n.into == p {
			ticket := p.Reserve()
			n.waiting = append(n.waiting, newborn[A]{ticket, a})
			q.actions = append(q.actions, action{nursery: i})
			return ticket.ID()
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
			err = q.nurseries[a.nursery].admitNext()
		}
	}
	q.Clear()
	return err
}

// Clear drops the actions that wait. The ids of dropped insertions stay unused.
func (q *Queue) Clear() {
	q.actions = q.actions[:0]
	for _, n := range q.nurseries {
		n.clear()
	}
}
