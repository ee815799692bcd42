package messaging

import (
	"io"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/step"
)

// Buckets is a list of messages with keys, whose readers see those of one key. A key is any 64-bit number, such as an
// agent's id, and memory is linear in the messages however sparse the keys. Its zero value is an empty list.
//
// One goroutine writes it and finalizes it. Then any number may read it, until [Buckets.Clear].
type Buckets[M any] struct {
	keyed[M]
	sorted []M     `slot:"sorted"` // The messages, grouped by key, once finalized.
	order  []int32 `slot:"order"`  // The place in output order of each of those.
}

// NewBuckets returns an empty list. It panics with [ErrInvalidCapacity] on a capacity outside [0, MaxMessages].
func NewBuckets[M any](capacity ...Capacity) *Buckets[M] {
	l := new(Buckets[M])
	l.init(capacityOf(capacity))
	return l
}

// Output adds a message to a key's bucket. It panics where [Buckets.TryOutput] fails.
func (l *Buckets[M]) Output(msg M, key uint64) { must(l.output(msg, key)) }

// TryOutput adds a message to a key's bucket, or fails with [ErrAlreadyFinalized] or [ErrTooManyMessages].
func (l *Buckets[M]) TryOutput(msg M, key uint64) error { return l.output(msg, key) }

// Finalize ends writing, groups the messages and allows reading. A second call does nothing.
func (l *Buckets[M]) Finalize() {
	if l.finalized {
		return
	}
	l.table.Count(l.keys)
	slots := l.table.Slots
	var end int32
	for i := range slots {
		end += slots[i].Count
		slots[i].First = end
	}
	// Filling each bucket from its end leaves First at its start.
	l.sorted, l.order = buffer.Resize(l.sorted, len(l.msgs)), buffer.Resize(l.order, len(l.msgs))
	for i := len(l.msgs) - 1; i >= 0; i-- {
		slot := &slots[l.table.SlotOf[i]]
		slot.First--
		l.sorted[slot.First], l.order[slot.First] = l.msgs[i], int32(i)
	}
	l.finalized = true
}

// Of returns the messages of a key, in output order. The slice is the list's own memory, which the next tick's
// messages reuse. It panics where [Buckets.TryOf] fails.
func (l *Buckets[M]) Of(key uint64) []M {
	msgs, err := l.TryOf(key)
	must(err)
	return msgs
}

// TryOf is [Buckets.Of], or fails with [ErrNotFinalized].
func (l *Buckets[M]) TryOf(key uint64) ([]M, error) {
	if !l.finalized {
		return nil, ErrNotFinalized
	}
	first, count := l.table.Find(key)
	return l.sorted[first:][:count:count], nil
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *Buckets[M]) Clear() {
	l.reset()
	l.sorted = l.release(l.sorted)
}

// Out returns a port for a rule that writes the list.
func (l *Buckets[M]) Out() BucketOut[M] { return BucketOut[M]{bucketOut[M]{list: l}} }

// In returns a port for a rule that reads the list.
func (l *Buckets[M]) In() BucketIn[M] { return BucketIn[M]{reader[*Buckets[M]]{l}} }

// Seal implements [step.List].
func (l *Buckets[M]) Seal(*step.Scope) error {
	l.Finalize()
	return nil
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *Buckets[M]) SaveState(w io.Writer) error {
	return l.save(w, l.inOutputOrder(l.sorted, l.order))
}

// LoadState implements [step.State].
func (l *Buckets[M]) LoadState(r io.Reader) error {
	loaded, keys, err := readKeyed[M](r)
	if err != nil {
		return err
	}
	l.Clear()
	l.restore(loaded)
	if l.keys = keys; loaded.finalized {
		l.Finalize()
	}
	return nil
}

func (l *Buckets[M]) public() step.List { return l }

// BucketOut is the field through which a rule writes a [Buckets] list.
type BucketOut[M any] struct{ port bucketOut[M] }

// BucketIn is the field through which a rule reads a [Buckets] list.
type BucketIn[M any] struct{ port reader[*Buckets[M]] }

type bucketOut[M any] struct {
	list *Buckets[M]
	keyedOutbox[M]
}

func (o *bucketOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *bucketOut[M]) Begin(s *step.Scope) error { return o.begin(&o.list.keyed, s) }

func (o *bucketOut[M]) End(s *step.Scope) error { return o.end(&o.list.keyed, s) }

func (o *bucketOut[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
