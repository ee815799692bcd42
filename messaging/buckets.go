package messaging

import (
	"io"

	"github.com/shoal/shoal/step"
)

// Buckets is a list of messages with keys, whose readers see those of one key. A key is any 64-bit number, such as an
// agent's id, and memory is linear in the messages however sparse the keys. Its zero value is an empty list.
//
// One goroutine writes it and finalizes it. Then any number may read it, until [Buckets.Clear].
type Buckets[M any] struct {
	keyed[M]
	sorted []M     // The messages, grouped by key, once finalized.
	order  []int32 // The place in output order of each of those.
}

// NewBuckets returns an empty list. It panics with [ErrInvalidCapacity] on a capacity outside [0, MaxMessages].
func NewBuckets[M any](capacity ...Capacity) *Buckets[M] {
	return &Buckets[M]{keyed: newKeyed[M](capacity)}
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
	l.table.count(l.keys)
	slots := l.table.slots
	var end int32
	for i := range slots {
		end += slots[i].count
		slots[i].first = end
	}
	// Filling each bucket from its end leaves first at its start.
	l.sorted, l.order = resize(l.sorted, len(l.msgs)), resize(l.order, len(l.msgs))
	for i := len(l.msgs) - 1; i >= 0; i-- {
		slot := &slots[l.table.slotOf[i]]
		slot.first--
		l.sorted[slot.first], l.order[slot.first] = l.msgs[i], int32(i)
	}
	l.finalized = true
}

// Of returns the messages of a key, in output order. They belong to the list: do not change them, or keep them past
// [Buckets.Clear]. It panics where [Buckets.TryOf] fails.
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
	first, count := l.table.find(key)
	return l.sorted[first:][:count:count], nil
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (l *Buckets[M]) Clear() {
	l.reset()
	l.sorted = l.release(l.sorted)
}

// Out returns a port for a rule that writes the list.
func (l *Buckets[M]) Out() BucketOut[M] { return BucketOut[M]{list: l} }

// In returns a port for a rule that reads the list.
func (l *Buckets[M]) In() BucketIn[M] { return BucketIn[M]{l} }

// Seal implements [step.List].
func (l *Buckets[M]) Seal(*step.Scope) error {
	l.Finalize()
	return nil
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (l *Buckets[M]) SaveState(w io.Writer) error { return l.save(w) }

// LoadState implements [step.State].
func (l *Buckets[M]) LoadState(r io.Reader) error {
	loaded, err := loadKeyed[M](r)
	if err != nil {
		return err
	}
	l.keyed, l.finalized = loaded, false
	if loaded.finalized {
		l.Finalize()
	}
	return nil
}

// BucketOut is the field through which a rule writes a [Buckets] list.
type BucketOut[M any] struct {
	list *Buckets[M]
	keyedDraft[M]
}

// Link implements [step.Port].
func (o *BucketOut[M]) Link() (step.Link, error) { return link(o.list, true) }

// Begin implements [step.Port].
func (o *BucketOut[M]) Begin(s *step.Scope) error { return o.begin(&o.list.keyed, s) }

// End implements [step.Port].
func (o *BucketOut[M]) End(s *step.Scope) error { return o.end(&o.list.keyed, s) }

// BucketIn is the field through which a rule reads a [Buckets] list.
type BucketIn[M any] struct{ list *Buckets[M] }

// Link implements [step.Port].
func (in *BucketIn[M]) Link() (step.Link, error) { return link(in.list, false) }

// Begin implements [step.Port].
func (in *BucketIn[M]) Begin(*step.Scope) error { return in.list.beginReading() }

// End implements [step.Port].
func (in *BucketIn[M]) End(*step.Scope) error { return nil }
