package messaging

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/step"
)

var errNaNPriority = fmt.Errorf("%w: NaN", ErrInvalidPriority)

// Claims is a list of bids for contested things, each named by a 64-bit key. Every key that has bids gets exactly one
// winner: the highest priority, and among equals the one that a hash of seed, tick, key and bidder picks. The order of
// the bids plays no part. Its zero value is an empty list.
//
// One goroutine writes it and finalizes it. Then any number may read it, until [Claims.Clear].
type Claims struct {
	keyed[float32]        // A bid's message is its priority, and its sender the bidder.
	tieBreak       uint64 // The random number that decides ties, once finalized.
}

// NewClaims returns an empty list. It panics with [ErrInvalidCapacity] on a capacity outside [0, MaxMessages].
func NewClaims(capacity ...Capacity) *Claims {
	l := new(Claims)
	l.init(capacityOf(capacity))
	return l
}

// Bid adds a bid for a key. It panics where [Claims.TryBid] fails.
func (l *Claims) Bid(bidder, key uint64, priority float32) { must(l.TryBid(bidder, key, priority)) }

// TryBid adds a bid for a key, or fails with [ErrAlreadyFinalized], [ErrInvalidPriority] or [ErrTooManyMessages].
// To bid for an agent that asks through a port, pass its [step.Ctx.Sender].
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
func (l *Claims) Finalize(seed, tick uint64) { must(l.finalize(seed, tick)) }

func (l *Claims) finalize(seed, tick uint64) error {
	if l.finalized {
		return nil
	}
	if err := asm.CheckThread(); err != nil {
		return err
	}
	draws := rng.NewKey(seed, tick, claimsStep).Stream(0)
	l.pickWinners(draws.Uint64())
	return nil
}

// claimsStep keeps the draw for ties apart from the draws of steps, whose ids are hashes of their names.
const claimsStep = math.MaxUint64

func (l *Claims) pickWinners(tieBreak uint64) {
	l.tieBreak, l.finalized = tieBreak, true
	l.table.Count(l.keys)
	// Each slot's First starts at bid 0, which is a rival only in its own slot.
	for i, at := range l.table.SlotOf {
		slot := &l.table.Slots[at]
		if slot.First == 0 && at != l.table.SlotOf[0] || l.beats(i, int(slot.First)) {
			slot.First = int32(i)
		}
	}
}

// beats compares two bids for one key.
func (l *Claims) beats(a, b int) bool {
	if l.msgs[a] != l.msgs[b] {
		return l.msgs[a] > l.msgs[b]
	}
	// Scrambling is one-to-one, so two bidders never tie here.
	round := scramble(l.tieBreak + l.keys[a])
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
		for i, at := range l.table.SlotOf {
			if int(l.table.Slots[at].First) == i && !yield(l.keys[i], l.senders[i]) {
				return
			}
		}
	}
}

// Clear empties the list and allows bidding again. It keeps the list's memory.
func (l *Claims) Clear() {
	l.reset()
	l.tieBreak = 0
}

// Out returns a port for a rule that bids.
func (l *Claims) Out() ClaimOut { return ClaimOut{claimOut{list: l}} }

// In returns a port for a rule that asks who won.
func (l *Claims) In() ClaimIn { return ClaimIn{reader[*Claims]{l}} }

// Seal implements [step.List].
func (l *Claims) Seal(s *step.Scope) error { return l.finalize(s.Seed, s.Tick) }

// SaveState implements [step.State].
func (l *Claims) SaveState(w io.Writer) error {
	if err := l.save(w, l.msgs); err != nil {
		return err
	}
	return codec.WriteValue(w, l.tieBreak)
}

// LoadState implements [step.State].
func (l *Claims) LoadState(r io.Reader) error {
	if err := asm.CheckThread(); err != nil {
		return err
	}
	loaded, keys, err := readKeyed[float32](r)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(loaded.msgs, isNaN) {
		return fmt.Errorf("%w: %w", codec.ErrCorrupt, errNaNPriority)
	}
	tieBreak, err := codec.ReadValue[uint64](r)
	if err != nil {
		return err
	}
	l.Clear()
	l.restore(loaded)
	l.keys = keys
	if l.padSenders(); loaded.finalized {
		l.pickWinners(tieBreak)
	}
	return nil
}

func (l *Claims) public() step.List { return l }

// ClaimOut is the field through which a rule bids in a [Claims] list.
type ClaimOut struct{ port claimOut }

// ClaimIn is the field through which a rule asks a [Claims] list who won.
type ClaimIn struct{ port reader[*Claims] }

type claimOut struct {
	list *Claims
	keyedOutbox[float32]
}

func (o *claimOut) Link() (step.Link, error) { return link(o.list, true) }

func (o *claimOut) Begin(s *step.Scope) error { return o.begin(&o.list.keyed, s) }

// End names the agent if a priority is NaN.
func (o *claimOut) End(s *step.Scope) error {
	l := o.list
	if err := o.end(&l.keyed, s); err != nil {
		return err
	}
	base := o.outbox.base
	if i := slices.IndexFunc(l.msgs[base:], isNaN); i >= 0 {
		err := l.blame(base+i, fmt.Errorf("its bid has an %w", errNaNPriority))
		o.Undo(s)
		return err
	}
	return nil
}

func (o *claimOut) Undo(*step.Scope) { o.list.truncate(o.outbox.base) }
