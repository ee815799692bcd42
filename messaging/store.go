package messaging

import (
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/inuse"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/step"
)

// nobody is the sender of a message that came through no port.
const nobody = math.MaxUint64

// inUse lets store embed the flag under a private name.
//
//nolint:unused // Package inuse finds it through an interface.
type inUse = inuse.Flag

// store is what every list holds: messages in output order, their senders, and the phase.
type store[M any] struct {
	inUse              //nolint:unused // As above.
	msgs      []M      `slot:"messages"`
	senders   []uint64 `slot:"senders"` // Each message's [step.Ctx.Sender]. They may stop short: see padSenders.
	finalized bool     `slot:"finalized"`
	lent      bool     // A port's columns occupy the spare capacity.
	flat      bool     // M is known to hold no pointers.
}

func (s *store[M]) init(capacity int) {
	_, err := layout.Leaves(reflect.TypeFor[M]())
	s.msgs, s.flat = buffer.Resize(s.msgs, capacity)[:0], err == nil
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

// padSenders makes senders as long as msgs. Only ports need that, so plain output leaves it until one does.
func (s *store[M]) padSenders() {
	s.senders = buffer.Grow(s.senders, len(s.msgs)-len(s.senders))
	for len(s.senders) < len(s.msgs) {
		s.senders = append(s.senders, nobody)
	}
}

// beginReading is the Begin of a port that reads.
func (s *store[M]) beginReading(*step.Scope) error {
	if !s.finalized {
		return ErrNotFinalized
	}
	s.padSenders()
	return nil
}

// truncate drops the messages from n on.
func (s *store[M]) truncate(n int) {
	s.release(s.msgs[n:])
	s.msgs, s.senders = s.msgs[:n], s.senders[:min(n, len(s.senders))]
}

// inOutputOrder returns the messages as readers see them now. A finalized list is read from a copy, in which message
// order[i] is at i, and a reader may have changed that through a pointer. Of two copies, the later counts.
func (s *store[M]) inOutputOrder(sorted []M, order []int32) []M {
	if !s.finalized {
		return s.msgs
	}
	msgs := make([]M, len(s.msgs))
	countsort.Scatter(msgs, sorted, order)
	return msgs
}

// save writes the list's phase, the given messages in place of its own, and their senders.
func (s *store[M]) save(w io.Writer, msgs []M) error {
	if err := codec.WriteValue(w, s.finalized); err != nil {
		return err
	}
	if err := codec.WriteSlice(w, msgs); err != nil {
		return err
	}
	// Whether a port has padded the senders is no part of the state.
	named := s.senders
	for len(named) > 0 && named[len(named)-1] == nobody {
		named = named[:len(named)-1]
	}
	return codec.WriteSlice(w, named)
}

// saved is what [store.save] wrote.
type saved[M any] struct {
	finalized bool
	msgs      []M
	senders   []uint64
}

func readSaved[M any](r io.Reader) (s saved[M], err error) {
	if s.finalized, err = codec.ReadValue[bool](r); err != nil {
		return s, err
	}
	if s.msgs, err = codec.ReadSlice[M](r, MaxMessages); err != nil {
		return s, err
	}
	s.senders, err = codec.ReadSlice[uint64](r, len(s.msgs))
	return s, err
}

// restore takes over saved messages, and leaves the list to be finalized. The codec reads only flat ones.
func (s *store[M]) restore(from saved[M]) {
	s.msgs, s.senders, s.finalized, s.lent, s.flat = from.msgs, from.senders, false, false, true
}
