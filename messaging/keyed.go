package messaging

import (
	"fmt"
	"io"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/step"
)

// keyed is what buckets and claims share: messages that each have a key.
type keyed[M any] struct {
	store[M]
	keys  []uint64 // In output order.
	table keyTable // Valid once finalized.
}

func newKeyed[M any](capacity []Capacity) keyed[M] {
	var c config
	for _, n := range capacity {
		must(n.apply(&c))
	}
	return keyed[M]{store: newStore[M](c.capacity), keys: make([]uint64, 0, c.capacity)}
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
}

func (l *keyed[M]) save(w io.Writer) error {
	if err := l.store.save(w); err != nil {
		return err
	}
	return codec.WriteSlice(w, l.keys)
}

// loadKeyed reads what save wrote. The table is left to the caller.
func loadKeyed[M any](r io.Reader) (l keyed[M], err error) {
	if l.store, err = loadStore[M](r); err != nil {
		return l, err
	}
	if l.keys, err = codec.ReadSlice[uint64](r, min(len(l.msgs), MaxKeyedMessages)); err == nil && len(l.keys) != len(l.msgs) {
		err = fmt.Errorf("%w: %d messages with %d keys", codec.ErrCorrupt, len(l.msgs), len(l.keys))
	}
	return l, err
}

// keyedDraft is a draft with a key for each message.
type keyedDraft[M any] struct {
	draft draft[M]
	keys  tail[uint64]
}

func (d *keyedDraft[M]) begin(list *keyed[M], s *step.Scope) error {
	if err := list.admit(len(s.IDs)); err != nil {
		return err
	}
	if err := d.draft.begin(&list.store, s); err != nil {
		return err
	}
	d.keys.begin(&list.keys, len(s.IDs), d.draft.borrowed)
	return nil
}

func (d *keyedDraft[M]) end(list *keyed[M], s *step.Scope) error {
	if err := list.admit(len(s.IDs)); err != nil {
		return err
	}
	if err := d.draft.end(&list.store, s); err != nil {
		return err
	}
	d.keys.end(&list.keys, d.draft.keep)
	return nil
}
