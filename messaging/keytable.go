package messaging

import (
	"math/bits"
	"math/rand/v2"
)

// keyTable counts how often each key occurs. It is an open-addressed hash table, whose search a kernel can run in lanes.
// No result depends on where a key lands in it.
type keyTable struct {
	slots  []keySlot
	mask   uint32
	probes int32     // The most slots that a search needs.
	direct bool      // The keys lie so close together that their low bits are their slots.
	salt   [2]uint32 // Random, so that no set of keys collides by design.

	slotOf   []int32 // The slot of each key that was counted.
	distinct int     // How many keys differed last time: the best guess at the next size.
}

// count fills the table from keys, and leaves every slot's first at zero.
func (t *keyTable) count(keys []uint64) {
	t.slotOf, t.probes = resize(t.slotOf, len(keys)), 0
	if len(keys) == 0 {
		t.slots = t.slots[:0]
		return
	}
	lo, hi := keys[0], keys[0]
	for _, key := range keys {
		lo, hi = min(lo, key), max(hi, key)
	}
	if t.direct = hi-lo < min(2*uint64(len(keys))+64, MaxMessages); t.direct {
		t.countDirect(keys, int(hi-lo)+1)
		return
	}
	if t.salt == [2]uint32{} {
		t.salt = [2]uint32{rand.Uint32(), rand.Uint32()}
	}
	for guess := min(t.distinct+t.distinct/8+8, len(keys)); !t.countHashed(keys, guess); {
		guess = min(8*min(guess, len(keys)/8+1), len(keys))
	}
}

func (t *keyTable) empty(slots int) {
	t.slots = resize(t.slots, 1<<bits.Len(uint(slots-1)))
	t.mask, t.probes = uint32(len(t.slots)-1), 1
	clear(t.slots)
}

func (t *keyTable) countDirect(keys []uint64, span int) {
	t.empty(span)
	for i, key := range keys {
		at := uint32(key) & t.mask
		slot := &t.slots[at]
		slot.low, slot.high = uint32(key), uint32(key>>32)
		slot.count++
		t.slotOf[i] = int32(at)
	}
}

// countHashed gives up once the distinct keys would fill over half of a table made for guess of them.
func (t *keyTable) countHashed(keys []uint64, guess int) bool {
	t.empty(2 * guess)
	// Hashing in a pass of its own lets the misses of the next one overlap.
	for i, key := range keys {
		t.slotOf[i] = int32(t.home(uint32(key), uint32(key>>32)) & t.mask)
	}
	t.distinct = 0
	for i, key := range keys {
		low, high := uint32(key), uint32(key>>32)
		at := uint32(t.slotOf[i])
		slot := &t.slots[at]
		for probes := int32(2); slot.count != 0 && (slot.low != low || slot.high != high); probes++ {
			at = (at + 1) & t.mask
			slot, t.probes = &t.slots[at], max(t.probes, probes)
		}
		if slot.count == 0 {
			if t.distinct++; t.distinct > len(t.slots)/2 {
				return false
			}
			slot.low, slot.high = low, high
		}
		slot.count++
		t.slotOf[i] = int32(at)
	}
	return true
}
