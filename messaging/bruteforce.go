package messaging

import (
	"io"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/step"
)

// BruteForce is a list whose readers see every message, in output order. Its zero value is an empty list.
//
// One goroutine writes it and finalizes it. Then any number may read it, until [BruteForce.Clear].
type BruteForce[M any] struct {
	store[M]
	withSenders []sentMessage[M] `slot:"withSenders"` // A copy for the rules that read.
}

// NewBruteForce returns an empty list. It panics with [ErrInvalidCapacity] on a capacity outside [0, MaxMessages].
func NewBruteForce[M any](capacity ...Capacity) *BruteForce[M] {
	b := new(BruteForce[M])
	b.init(capacityOf(capacity))
	return b
}

// Output adds a message. It panics where [BruteForce.TryOutput] fails.
func (b *BruteForce[M]) Output(msg M) { must(b.TryOutput(msg)) }

// TryOutput adds a message, or fails with [ErrAlreadyFinalized] or [ErrTooManyMessages].
func (b *BruteForce[M]) TryOutput(msg M) error {
	if b.finalized || len(b.msgs) == MaxMessages {
		return b.admit(1)
	}
	b.msgs = append(b.msgs, msg)
	return nil
}

// OutputAll adds all the messages, or fails as [BruteForce.TryOutput] does and adds none.
func (b *BruteForce[M]) OutputAll(msgs []M) error {
	if err := b.admit(len(msgs)); err != nil {
		return err
	}
	b.msgs = append(b.msgs, msgs...)
	return nil
}

// Finalize ends writing and allows reading. A second call does nothing.
func (b *BruteForce[M]) Finalize() { b.finalized = true }

// ReadAll returns the messages in output order. The slice is the list's own memory, which the next tick's messages
// reuse. It panics where [BruteForce.TryReadAll] fails.
func (b *BruteForce[M]) ReadAll() []M {
	msgs, err := b.TryReadAll()
	must(err)
	return msgs
}

// TryReadAll is [BruteForce.ReadAll], or fails with [ErrNotFinalized].
func (b *BruteForce[M]) TryReadAll() ([]M, error) {
	if !b.finalized {
		return nil, ErrNotFinalized
	}
	return b.msgs[:len(b.msgs):len(b.msgs)], nil
}

// Clear empties the list and allows writing again. It keeps the list's memory.
func (b *BruteForce[M]) Clear() {
	if b.reset(); !b.flat {
		clear(b.withSenders)
	}
	b.withSenders = b.withSenders[:0]
}

func (b *BruteForce[M]) beginReading(s *step.Scope) error {
	if err := b.store.beginReading(s); err != nil {
		return err
	}
	b.withSenders = buffer.Resize(b.withSenders, len(b.msgs))
	for i := range b.msgs {
		b.withSenders[i] = sentMessage[M]{b.senders[i], b.msgs[i]}
	}
	return nil
}

// Out returns a port for a rule that writes the list.
func (b *BruteForce[M]) Out() Out[M] { return Out[M]{bruteForceOut[M]{list: b}} }

// In returns a port for a rule that reads the list.
func (b *BruteForce[M]) In() In[M] { return In[M]{reader[*BruteForce[M]]{b}} }

// Seal implements [step.List].
func (b *BruteForce[M]) Seal(*step.Scope) error {
	b.Finalize()
	return nil
}

// SaveState implements [step.State]. It fails if M holds anything but numbers and bools.
func (b *BruteForce[M]) SaveState(w io.Writer) error { return b.save(w, b.msgs) }

// LoadState implements [step.State].
func (b *BruteForce[M]) LoadState(r io.Reader) error {
	loaded, err := readSaved[M](r)
	if err == nil {
		b.Clear()
		b.restore(loaded)
		b.finalized = loaded.finalized
	}
	return err
}

func (b *BruteForce[M]) public() step.List { return b }

// Out is the field through which a rule writes a [BruteForce] list.
type Out[M any] struct{ port bruteForceOut[M] }

// In is the field through which a rule reads a [BruteForce] list.
type In[M any] struct{ port reader[*BruteForce[M]] }

type bruteForceOut[M any] struct {
	list   *BruteForce[M]
	outbox outbox[M]
}

func (o *bruteForceOut[M]) Link() (step.Link, error) { return link(o.list, true) }

func (o *bruteForceOut[M]) Begin(s *step.Scope) error { return o.outbox.begin(&o.list.store, s) }

func (o *bruteForceOut[M]) End(s *step.Scope) error { return o.outbox.end(&o.list.store, s) }

func (o *bruteForceOut[M]) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
