package messaging

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

// ErrInvalidPriority reports a bid whose priority is NaN.
var ErrInvalidPriority = errors.New("invalid priority")

var errNaNPriority = fmt.Errorf("%w: NaN", ErrInvalidPriority)

// Claims is a list of bids for contested things, each named by a 64-bit key. Every key that has bids gets exactly one
// winner: the highest priority, and among equals the one that a hash of seed, tick, key and bidder picks. The order of
// the bids plays no part. Its zero value is an empty list.
//
// One goroutine writes it and finalizes it. Then any number may read it, until [Claims.Clear].
type Claims struct {
	keyed[float32]        // A bid's message is its priority, and its sender the bidder.
	lot            uint64 // What breaks ties, once finalized.
}

// NewClaims returns an empty list. It panics with [ErrInvalidCapacity] on a capacity outside [0, MaxMessages].
func NewClaims(capacity ...Capacity) *Claims { return &Claims{keyed: newKeyed[float32](capacity)} }

// Bid adds a bid for a key. It panics where [Claims.TryBid] fails.
func (l *Claims) Bid(bidder, key uint64, priority float32) { must(l.TryBid(bidder, key, priority)) }

// TryBid adds a bid for a key, or fails with [ErrAlreadyFinalized], [ErrInvalidPriority] or [ErrTooManyMessages].
// To bid for an agent that asks through a port, pass its [turn.Sender].
func (l *Claims) TryBid(bidder, key uint64, priority float32) error {
	if isNaN(priority) {
		return errNaNPriority
	}
	if err := l.output(priority, key); err != nil {
		return err
	}
	l.senders = append(l.senders, bidder)
	return nil
}

func isNaN(v float32) bool { return math.IsNaN(float64(v)) }

// Finalize ends bidding, picks the winners and allows reading. Pass a new tick each round, or ties will fall the same
// way. A second call does nothing.
func (l *Claims) Finalize(seed, tick uint64) {
	if !l.finalized {
		draws := rng.NewKey(seed, tick, claimsStep).Stream(0)
		l.award(draws.Uint64())
	}
}

// claimsStep keeps the lot apart from the draws of steps, whose ids are hashes of their names.
const claimsStep = math.MaxUint64

func (l *Claims) award(lot uint64) {
	l.lot, l.finalized = lot, true
	l.table.count(l.keys)
	// Each slot's first starts at bid 0, which is a rival only in its own slot.
	for i, at := range l.table.slotOf {
		slot := &l.table.slots[at]
		if slot.first == 0 && at != l.table.slotOf[0] || l.beats(i, int(slot.first)) {
			slot.first = int32(i)
		}
	}
}

// beats compares two bids for one key.
func (l *Claims) beats(a, b int) bool {
	if l.msgs[a] != l.msgs[b] {
		return l.msgs[a] > l.msgs[b]
	}
	// Scrambling is one-to-one, so two bidders never tie here.
	round := scramble(l.lot + l.keys[a])
	return scramble(round+l.senders[a]) > scramble(round+l.senders[b])
}

// scramble is the output function of SplitMix64.
func scramble(v uint64) uint64 {
	v *= 0x9e3779b97f4a7c15
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

// Winner returns the bidder that won a key, or false if none bid for it. It panics with [ErrNotFinalized].
func (l *Claims) Winner(key uint64) (bidder uint64, ok bool) {
	if !l.finalized {
		panic(ErrNotFinalized)
	}
	return l.winner(key)
}

// Won reports whether a bidder won a key. It panics with [ErrNotFinalized].
func (l *Claims) Won(bidder, key uint64) bool {
	winner, ok := l.Winner(key)
	return ok && winner == bidder
}

// Winners yields each key that has bids with its winner, in the order of the winning bids. It panics with [ErrNotFinalized].
func (l *Claims) Winners() iter.Seq2[uint64, uint64] {
	return func(yield func(key, bidder uint64) bool) {
		if !l.finalized {
			panic(ErrNotFinalized)
		}
		for i, at := range l.table.slotOf {
			if int(l.table.slots[at].first) == i && !yield(l.keys[i], l.senders[i]) {
				return
			}
		}
	}
}

// Clear empties the list and allows bidding again. It keeps the list's memory.
func (l *Claims) Clear() {
	l.reset()
	l.lot = 0
}

// Out returns a port for a rule that bids.
func (l *Claims) Out() ClaimOut { return ClaimOut{list: l} }

// In returns a port for a rule that asks who won.
func (l *Claims) In() ClaimIn { return ClaimIn{l} }

// Seal implements [step.List].
func (l *Claims) Seal(s *step.Scope) error {
	l.Finalize(s.Seed, s.Tick)
	return nil
}

// SaveState implements [step.State].
func (l *Claims) SaveState(w io.Writer) error {
	if err := l.save(w); err != nil {
		return err
	}
	return codec.WriteValue(w, l.lot)
}

// LoadState implements [step.State].
func (l *Claims) LoadState(r io.Reader) error {
	loaded, err := loadKeyed[float32](r)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(loaded.msgs, isNaN) {
		return fmt.Errorf("%w: %w", codec.ErrCorrupt, errNaNPriority)
	}
	lot, err := codec.ReadValue[uint64](r)
	if err != nil {
		return err
	}
	*l = Claims{keyed: loaded}
	if l.nameSenders(); l.finalized {
		l.award(lot)
	}
	return nil
}

// ClaimOut is the field through which a rule bids in a [Claims] list.
type ClaimOut struct {
	list *Claims
	keyedDraft[float32]
}

// Link implements [step.Port].
func (o *ClaimOut) Link() (step.Link, error) { return link(o.list, true) }

// Begin implements [step.Port].
func (o *ClaimOut) Begin(s *step.Scope) error { return o.begin(&o.list.keyed, s) }

// End implements [step.Port]. If a priority is NaN it names the agent, and publishes nothing.
func (o *ClaimOut) End(s *step.Scope) error {
	l := o.list
	if err := o.end(&l.keyed, s); err != nil {
		return err
	}
	base := o.draft.base
	if i := slices.IndexFunc(l.msgs[base:], isNaN); i >= 0 {
		err := l.blame(base+i, fmt.Errorf("its bid has an %w", errNaNPriority))
		l.truncate(base)
		l.keys = l.keys[:base]
		return err
	}
	return nil
}

// ClaimIn is the field through which a rule asks a [Claims] list who won.
type ClaimIn struct{ list *Claims }

// Link implements [step.Port].
func (in *ClaimIn) Link() (step.Link, error) { return link(in.list, false) }

// Begin implements [step.Port].
func (in *ClaimIn) Begin(*step.Scope) error { return in.list.beginReading() }

// End implements [step.Port].
func (in *ClaimIn) End(*step.Scope) error { return nil }
