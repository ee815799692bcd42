//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/step"
)

// Emit sends a message to a key's bucket. An agent may call it at most once a step.
func (o *BucketOut[M]) Emit(c *step.Ctx, m M, key uint64) {
	o.port.outbox.emit(c, m)
	*o.port.keys.rows.At(c) = key
}

// Of yields the messages of a key, in output order.
func (in *BucketIn[M]) Of(key uint64) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		first, count := in.port.list.table.Find(key)
		for i := range count {
			if !yield(&in.port.list.sorted[first+i]) {
				return
			}
		}
	}
}

// Others is [BucketIn.Of] without the agent's own messages.
func (in *BucketIn[M]) Others(c *step.Ctx, key uint64) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		l := in.port.list
		first, count := l.table.Find(key)
		for i := range count {
			if l.senders[l.order[first+i]] != c.Sender() && !yield(&l.sorted[first+i]) {
				return
			}
		}
	}
}

// Count returns the number of messages of a key.
func (in *BucketIn[M]) Count(key uint64) int32 {
	_, count := in.port.list.table.Find(key)
	return count
}

// Bid bids for a key. The highest priority wins. An agent may call it at most once a step.
func (o *ClaimOut) Bid(c *step.Ctx, key uint64, priority float32) {
	o.port.outbox.emit(c, priority)
	*o.port.keys.rows.At(c) = key
}

// Won reports whether the agent won a key.
func (in *ClaimIn) Won(c *step.Ctx, key uint64) bool {
	winner, ok := in.port.list.winner(key)
	return ok && winner == c.Sender()
}

// Winner returns the [step.Ctx.Sender] of the agent that won a key, or false if none bid for it.
func (in *ClaimIn) Winner(key uint64) (sender uint64, ok bool) { return in.port.list.winner(key) }

// Taken reports whether any agent won a key.
func (in *ClaimIn) Taken(key uint64) bool {
	_, count := in.port.list.table.Find(key)
	return count > 0
}

func (l *Claims) winner(key uint64) (bidder uint64, ok bool) {
	best, count := l.table.Find(key)
	if count > 0 {
		bidder = l.senders[best]
	}
	return bidder, count > 0
}
