package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/keytable"
	"github.com/shoal/shoal/step"
)

// keyed is what buckets and claims share: messages that each have a key.
type keyed[M any] struct {
	store[M]
	keys  []uint64       // In output order.
	table keytable.Table // Valid once finalized.
}

func (l *keyed[M]) init(capacity int) {
	l.store.init(capacity)
	l.keys = buffer.Resize(l.keys, capacity)[:0]
}

func (l *keyed[M]) output(msg M, key uint64) error {
	if l.finalized || len(l.msgs) == MaxKeyedMessages {
		return l.admit(1)
	}
	l.msgs, l.keys = append(l.msgs, msg), append(l.keys, key)
	return nil
}

// admit checks that n more messages may be written.
func (l *keyed[M]) admit(n int) error {
	if n > MaxKeyedMessages-len(l.msgs) {
		return fmt.Errorf("%w: %d and %d more, where a list with keys holds %d", ErrTooManyMessages, len(l.msgs), n, MaxKeyedMessages)
	}
	return l.store.admit(n)
}

func (l *keyed[M]) reset() {
	l.store.reset()
	l.keys = l.keys[:0]
	l.table.Clear()
}

func (l *keyed[M]) truncate(n int) {
	l.store.truncate(n)
	l.keys = l.keys[:n]
}

func (l *keyed[M]) save(w io.Writer, msgs []M) error {
	if err := l.store.save(w, msgs); err != nil {
		return err
	}
	return codec.WriteSlice(w, l.keys)
}

// readKeyed reads what save wrote.
func readKeyed[M any](r io.Reader) (s saved[M], keys []uint64, err error) {
	if s, err = readSaved[M](r); err != nil {
		return s, nil, err
	}
	if keys, err = codec.ReadSlice[uint64](r, min(len(s.msgs), MaxKeyedMessages)); err == nil && len(keys) != len(s.msgs) {
		err = fmt.Errorf("%w: %d messages with %d keys", codec.ErrCorrupt, len(s.msgs), len(keys))
	}
	return s, keys, err
}

// keyedOutbox is an outbox with a key for each message.
type keyedOutbox[M any] struct {
	outbox outbox[M]
	keys   outColumn[uint64] `slot:"key"`
}

func (o *keyedOutbox[M]) begin(list *keyed[M], s *step.Scope) error {
	if err := list.admit(len(s.IDs)); err != nil {
		return err
	}
	if err := o.outbox.begin(&list.store, s); err != nil {
		return err
	}
	o.keys.begin(&list.keys, len(s.IDs), o.outbox.borrowed)
	return nil
}

func (o *keyedOutbox[M]) end(list *keyed[M], s *step.Scope) error {
	if err := list.admit(len(s.IDs)); err != nil {
		return err
	}
	if err := o.outbox.end(&list.store, s); err != nil {
		return err
	}
	o.keys.end(&list.keys, o.outbox.keep)
	return nil
}
