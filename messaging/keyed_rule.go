//shoal:shared

package messaging

import (
	"iter"

	"github.com/shoal/shoal/step"
)

// keySlot is a key's place in a keyTable.
type keySlot struct {
	low, high uint32 // The key's halves, if it was hashed. A slot whose low is zero is vacant.
	first     int32  // Where the key's messages start; for a claim, the winning bid.
	count     int32
}

// halves splits a key as slots hold it: lanes are 32 bits wide.
func (t *keyTable) halves(key uint64) (low, high uint32) {
	return uint32(key) ^ t.salt[0], uint32(key >> 32)
}

// home returns the slot at which the search for a key starts.
func (t *keyTable) home(low, high uint32) int32 {
	h := low * 0x9e3779b1
	h = ((h ^ h>>15) + (high ^ t.salt[1])) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h^h>>16) & (t.spare - 1)
}

// find returns the first and count of a key's slot. The count is zero if the key is absent.
func (t *keyTable) find(key uint64) (first, count int32) {
	at := t.spare
	if t.direct {
		if key-t.base < uint64(t.spare) {
			at = int32(key - t.base)
		}
	} else if low, high := t.halves(key); !t.narrow || high == uint32(t.base>>32) {
		for at = t.home(low, high); ; at = (at + 1) & (t.spare - 1) {
			if held := t.slots[at].low; held == 0 || held == low && (t.narrow || t.slots[at].high == high) {
				break
			}
		}
	}
	return t.slots[at].first, t.slots[at].count
}

// Emit sends a message to a key's bucket. An agent may call it at most once a step.
func (o *BucketOut[M]) Emit(c *step.Ctx, m M, key uint64) {
	o.draft.emit(c, m)
	*o.keys.col.At(c) = key
}

// Of yields the messages of a key, in output order.
func (in *BucketIn[M]) Of(key uint64) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		first, count := in.list.table.find(key)
		for i := range count {
			if !yield(&in.list.sorted[first+i]) {
				return
			}
		}
	}
}

// Others is [BucketIn.Of] without the agent's own messages.
func (in *BucketIn[M]) Others(c *step.Ctx, key uint64) iter.Seq[*M] {
	return func(yield func(*M) bool) {
		l := in.list
		first, count := l.table.find(key)
		for i := range count {
			if l.senders[l.order[first+i]] != c.Sender() && !yield(&l.sorted[first+i]) {
				return
			}
		}
	}
}

// Count returns the number of messages of a key.
func (in *BucketIn[M]) Count(key uint64) int32 {
	_, count := in.list.table.find(key)
	return count
}

// Bid bids for a key. The highest priority wins. An agent may call it at most once a step.
func (o *ClaimOut) Bid(c *step.Ctx, key uint64, priority float32) {
	o.draft.emit(c, priority)
	*o.keys.col.At(c) = key
}

// Won reports whether the agent won a key.
func (in *ClaimIn) Won(c *step.Ctx, key uint64) bool {
	winner, ok := in.list.winner(key)
	return ok && winner == c.Sender()
}

// Winner returns the [step.Ctx.Sender] of the agent that won a key, or false if none bid for it.
func (in *ClaimIn) Winner(key uint64) (sender uint64, ok bool) { return in.list.winner(key) }

// Taken reports whether any agent won a key.
func (in *ClaimIn) Taken(key uint64) bool {
	_, count := in.list.table.find(key)
	return count > 0
}

func (l *Claims) winner(key uint64) (bidder uint64, ok bool) {
	best, count := l.table.find(key)
	if count > 0 {
		bidder = l.senders[best]
	}
	return bidder, count > 0
}
