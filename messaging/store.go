package messaging

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/layout"
)

// nobody is the sender of a message that came through no port.
const nobody = math.MaxUint64

// store is what every list holds: messages in output order, their senders, and the phase.
type store[M any] struct {
	msgs      []M
	senders   []uint64 // Each message's [step.Ctx.Sender]. Only ports need them, so they may stop short: see nameSenders.
	finalized bool
	lent      bool // A port's columns occupy the spare capacity.
	flat      bool // M is known to hold no pointers.
}

func newStore[M any](capacity int) store[M] {
	_, err := layout.Leaves(reflect.TypeFor[M]())
	return store[M]{msgs: make([]M, 0, capacity), flat: err == nil}
}

// Len returns the number of messages.
func (s *store[M]) Len() int { return len(s.msgs) }

// IsEmpty reports whether the list has no messages.
func (s *store[M]) IsEmpty() bool { return len(s.msgs) == 0 }

// IsFinalized reports whether the list is ready for reading.
func (s *store[M]) IsFinalized() bool { return s.finalized }

func (s *store[M]) reset() {
	s.msgs, s.senders, s.finalized, s.lent = s.release(s.msgs), s.senders[:0], false, false
}

// release empties a slice of messages, and lets go of what they point to.
func (s *store[M]) release(msgs []M) []M {
	if !s.flat {
		clear(msgs)
	}
	return msgs[:0]
}

// admit checks that n more messages may be written.
func (s *store[M]) admit(n int) error {
	switch {
	case s.finalized:
		return ErrAlreadyFinalized
	case n > MaxMessages-len(s.msgs):
		return fmt.Errorf("%w: %d and %d more, where a list holds %d", ErrTooManyMessages, len(s.msgs), n, MaxMessages)
	}
	return nil
}

// nameSenders makes senders as long as msgs.
func (s *store[M]) nameSenders() {
	for len(s.senders) < len(s.msgs) {
		s.senders = append(s.senders, nobody)
	}
}

// beginReading is the Begin of a port that reads.
func (s *store[M]) beginReading() error {
	if !s.finalized {
		return ErrNotFinalized
	}
	s.nameSenders()
	return nil
}

// truncate drops the messages from n on.
func (s *store[M]) truncate(n int) {
	s.release(s.msgs[n:])
	s.msgs, s.senders = s.msgs[:n], s.senders[:min(n, len(s.senders))]
}

func (s *store[M]) save(w io.Writer) error {
	if err := codec.WriteValue(w, s.finalized); err != nil {
		return err
	}
	if err := codec.WriteSlice(w, s.msgs); err != nil {
		return err
	}
	// Whether a reader has named the last senders is no part of the state.
	named := s.senders
	for len(named) > 0 && named[len(named)-1] == nobody {
		named = named[:len(named)-1]
	}
	return codec.WriteSlice(w, named)
}

// loadStore reads what save wrote.
func loadStore[M any](r io.Reader) (s store[M], err error) {
	s.flat = true // The codec reads nothing else.
	if s.finalized, err = codec.ReadValue[bool](r); err != nil {
		return s, err
	}
	if s.msgs, err = codec.ReadSlice[M](r, MaxMessages); err != nil {
		return s, err
	}
	s.senders, err = codec.ReadSlice[uint64](r, len(s.msgs))
	return s, err
}

// resize returns a slice of length n and any contents, in the memory of s if that is enough.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	if cap(s) < n/4 {
		return make([]T, n)
	}
	// A size that has crept up once will do so again.
	return slices.Grow(s[:0:0], n+n/4)[:n]
}
