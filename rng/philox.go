//shoal:shared

package rng

import "math/bits"

// block is 128 bits: a counter going into Philox, or the four words that come out.
type block struct {
	w0 uint32 `slot:"word0"`
	w1 uint32 `slot:"word1"`
	w2 uint32 `slot:"word2"`
	w3 uint32 `slot:"word3"`
}

// counter packs two numbers into a block, low words first.
func counter(a, b uint64) block {
	return block{uint32(a), uint32(a >> 32), uint32(b), uint32(b >> 32)}
}

// philox is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
func philox(c block, k0, k1 uint32) block {
	for range 10 {
		hi0, lo0 := bits.Mul32(0xD2511F53, c.w0)
		hi2, lo2 := bits.Mul32(0xCD9E8D57, c.w2)
		c = block{hi2 ^ (c.w1 ^ k0), lo2, hi0 ^ (c.w3 ^ k1), lo0}
		k0 += 0x9E3779B9
		k1 += 0xBB67AE85
	}
	return c
}

// Key names the random numbers of one step at one tick of one run. Its zero value is a valid key.
type Key struct{ bits block }

// NewKey returns the key of a step. Keys that differ in any argument give unrelated streams.
func NewKey(seed, tick, step uint64) Key {
	return Key{philox(counter(tick, step), uint32(seed), uint32(seed>>32))}
}

// Stream returns the start of the stream that belongs to id.
func (k Key) Stream(id uint64) Stream { return Stream{key: k, id: id} }

// block returns words 4n to 4n+3 of id's stream. Philox takes only half of the Key as its key. The other half masks n,
// so that two Keys must agree in all 128 bits to give the same draws.
func (k Key) block(id, n uint64) block {
	c := counter(id, n)
	c.w2 ^= k.bits.w2
	c.w3 ^= k.bits.w3
	return philox(c, k.bits.w0, k.bits.w1)
}
