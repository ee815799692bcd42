// Package keytable gives each distinct 64-bit key of a list a slot, which plain Go and compiled rules can look up.
package keytable

import (
	"math/bits"
	"math/rand/v2"

	"github.com/shoal/shoal/internal/buffer"
)

// MaxKeys is the most keys that a table counts, repeats included.
const MaxKeys = 1 << 29

// Table counts how often each key occurs. Keys that lie close together index it directly. Others go into an
// open-addressed hash table, laid out so that a probe costs a kernel one gather. No result depends on where a key lands.
type Table struct {
	Slots  []Slot  `slot:"slots"`
	SlotOf []int32 // The slot of each key that was counted.

	spare  int32     `slot:"spare"` // The last slot, which stays vacant. Those before it are a power of two in number, unless direct.
	direct bool      `slot:"direct"`
	base   uint64    `slot:"base"`   // The least key.
	narrow bool      `slot:"narrow"` // All keys have the high half of base.
	salt   [2]uint32 `slot:"salt"`   // Random, so that no set of keys collides by design. No key has salt[0] as its low half.

	distinct int // How many keys differed last time: the best guess at the next size.
}

// Count fills the table from keys, and leaves every slot's First at zero.
func (t *Table) Count(keys []uint64) {
	t.SlotOf = buffer.Resize(t.SlotOf, len(keys))
	var lo, hi uint64
	if len(keys) > 0 {
		lo = keys[0]
	}
	for _, key := range keys {
		lo, hi = min(lo, key), max(hi, key)
	}
	t.base, t.narrow = lo, lo>>32 == hi>>32
	if t.direct = hi-lo < 2*uint64(len(keys))+64; t.direct {
		t.empty(int(hi-lo) + 1)
		for i, key := range keys {
			t.Slots[key-lo].Count++
			t.SlotOf[i] = int32(key - lo)
		}
		return
	}
	for guess := min(t.distinct+t.distinct/8+8, len(keys)); !t.countHashed(keys, guess); {
		guess = min(8*min(guess, len(keys)/8+1), len(keys))
	}
}

// Clear makes [Table.Find] panic until the next count, where it would answer for the last.
func (t *Table) Clear() { t.Slots = t.Slots[:0] }

func (t *Table) empty(slots int) {
	t.Slots, t.spare = buffer.Resize(t.Slots, slots+1), int32(slots)
	clear(t.Slots)
}

// hashedSlots returns the size of a table for that many keys. A tile searches until its last lane is done, so a small
// table, whose clearing costs little, is kept emptier.
func hashedSlots(keys int) int {
	return 1 << bits.Len(uint(max(2*keys, 4*min(keys, 1<<12))-1))
}

// countHashed gives up if the keys crowd a table made for guess of them, or one of them would read as vacant.
func (t *Table) countHashed(keys []uint64, guess int) bool {
	t.empty(hashedSlots(guess))
	t.salt = [2]uint32{rand.Uint32(), rand.Uint32()}
	// Hashing in a pass of its own lets the misses of the next one overlap.
	for i, key := range keys {
		t.SlotOf[i] = t.home(t.halves(key))
	}
	slots, mask, distinct, room := t.Slots, t.spare-1, 0, int(t.spare/2)
	for i, key := range keys {
		low, high := t.halves(key)
		at := t.SlotOf[i]
		for slots[at].low != 0 && (slots[at].low != low || slots[at].high != high) {
			at = (at + 1) & mask
		}
		slot := &slots[at]
		if slot.low == 0 {
			if distinct++; distinct > room || low == 0 {
				return false
			}
			slot.low, slot.high = low, high
		}
		slot.Count++
		t.SlotOf[i] = at
	}
	t.distinct = distinct
	return true
}
