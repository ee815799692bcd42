package asm

import (
	"math"
	"slices"
)

// maxRanked is the most keys that are sorted by counting smaller ones, which takes quadratic time.
const maxRanked = 384

// Sorter orders neighbours by distance. It keeps its buffers from call to call.
type Sorter struct{ keys, places []int64 }

// Least puts the k least of two columns first, ordered by (d2, row), and leaves the rest in ruins. The columns are of one
// length, at least k. The rows must differ, and nothing may be negative.
func (s *Sorter) Least(k int, rows []int32, d2 []float32) {
	if k == 0 {
		return
	}
	// A long input passes through a buffer at its own front. Only what beats the k-th so far gets in.
	n := min(len(rows), 2*k+16)
	s.sort(rows[:n], d2)
	held, room, bar := k, n, sortKey(rows[k-1], d2[k-1])
	for i := n; i < len(rows); i++ {
		rows[held], d2[held] = rows[i], d2[i]
		if held += one(sortKey(rows[i], d2[i]) < bar); held == room {
			s.sort(rows[:held], d2)
			held, bar = k, sortKey(rows[k-1], d2[k-1])
		}
	}
	if held > k {
		s.sort(rows[:held], d2)
	}
}

func sortKey(row int32, d2 float32) int64 {
	return int64(math.Float32bits(d2))<<32 | int64(uint32(row))
}

func (s *Sorter) sort(rows []int32, d2 []float32) {
	const padding = 8
	n := len(rows)
	if len(s.keys) < n+padding {
		s.keys, s.places = make([]int64, 2*n+padding), make([]int64, min(2*n, maxRanked)+padding)
	}
	keys, d2 := s.keys[:n], d2[:n]
	for i, row := range rows {
		keys[i] = sortKey(row, d2[i])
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
