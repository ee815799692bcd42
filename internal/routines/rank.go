package routines

import (
	"math"
	"slices"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
)

// maxRanked is the most entries that are sorted by counting smaller ones, which takes quadratic time.
const maxRanked = 768

// Sorter orders neighbours by distance. It keeps its buffers from call to call.
type Sorter struct {
	keys []int64

	// The routine's copy of its input, and its places, each with a vector of padding.
	rows, places [maxRanked + shoalimpl.MaxLanes]int32
	d2           [maxRanked + shoalimpl.MaxLanes]float32
}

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
	d2 = d2[:len(rows)]
	if len(rows) < 2 || len(rows) <= maxRanked && s.rankVectors(rows, d2) {
		return
	}
	s.keys = s.keys[:0]
	for i, row := range rows {
		s.keys = append(s.keys, sortKey(row, d2[i]))
	}
	slices.Sort(s.keys)
	for i, key := range s.keys {
		rows[i], d2[i] = int32(key), math.Float32frombits(uint32(key>>32))
	}
}

// rankVectors runs the routine, unless the portable path is active.
func (s *Sorter) rankVectors(rows []int32, d2 []float32) (done bool) {
	isa := asm.Active()
	if isa == asm.Portable {
		return false
	}
	const most = math.MaxInt32
	last := math.Float32frombits(most)
	*(*[4]int32)(s.rows[copy(s.rows[:], rows):]) = [4]int32{most, most, most, most}
	*(*[4]float32)(s.d2[copy(s.d2[:], d2):]) = [4]float32{last, last, last, last}
	if isa == asm.AVX512 {
		rankAVX512(&s.rows[0], &s.d2[0], &s.places[0], rows, &d2[0])
	} else {
		rankAVX2(&s.rows[0], &s.d2[0], &s.places[0], rows, &d2[0])
	}
	return true
}
