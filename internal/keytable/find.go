//shoal:shared

package keytable

// Slot is a key's place in a [Table].
type Slot struct {
	// The key's halves, if it was hashed. A slot whose low is zero is vacant.
	low  uint32 `slot:"low"`
	high uint32 `slot:"high"`

	First int32 `slot:"first"` // The list's to set: where the key's messages start, or the winning bid.
	Count int32 `slot:"count"`
}

// halves splits a key as slots hold it: lanes are 32 bits wide.
func (t *Table) halves(key uint64) (low, high uint32) {
	return uint32(key) ^ t.salt[0], uint32(key >> 32)
}

// home returns the slot at which the search for a key starts.
func (t *Table) home(low, high uint32) int32 {
	h := low * 0x9e3779b1
	h = ((h ^ h>>15) + (high ^ t.salt[1])) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h^h>>16) & (t.spare - 1)
}

// Find returns the First and Count of a key's slot. The count is zero if the key is absent.
func (t *Table) Find(key uint64) (first, count int32) {
	at := t.spare
	if t.direct {
		if key-t.base < uint64(t.spare) {
			at = int32(key - t.base)
		}
	} else if low, high := t.halves(key); !t.narrow || high == uint32(t.base>>32) {
		for at = t.home(low, high); ; at = (at + 1) & (t.spare - 1) {
			if held := t.Slots[at].low; held == 0 || held == low && (t.narrow || t.Slots[at].high == high) {
				break
			}
		}
	}
	return t.Slots[at].First, t.Slots[at].Count
}
