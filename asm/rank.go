package asm

import (
	"math"
	"slices"
)

// maxRanked is the most keys that are sorted by counting smaller ones, which takes quadratic time.
const maxRanked = 384

// Sorter orders neighbours by distance. It keeps its buffers from call to call.
type Sorter struct{ keys, places []int64 }

// Sort orders two columns of one length by (d2, row), in place. The rows must differ, and nothing may be negative.
func (s *Sorter) Sort(rows []int32, d2 []float32) {
	const padding = 8
	n := len(rows)
	if len(s.keys) < n+padding {
		s.keys, s.places = make([]int64, 2*n+padding), make([]int64, min(2*n, maxRanked)+padding)
	}
	keys, d2 := s.keys[:n], d2[:n]
	for i, row := range rows {
		keys[i] = int64(math.Float32bits(d2[i]))<<32 | int64(uint32(row))
	}
	const last = math.MaxInt64
	*(*[padding]int64)(s.keys[n:]) = [padding]int64{last, last, last, last, last, last, last, last}
	if n < 2 || n <= maxRanked && rankVectors(s.keys, s.places, rows, d2) {
		return
	}
	slices.Sort(keys)
	for i, key := range keys {
		rows[i], d2[i] = int32(key), math.Float32frombits(uint32(key>>32))
	}
}
