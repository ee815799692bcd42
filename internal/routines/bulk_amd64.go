//go:build !purego

package routines

import (
	"math"
	"unsafe"

	"github.com/shoal/shoal/asm"
)

func (s *Candidates) matchVectors(report Report, p *Probes, first, end, from, to int, room *Found) (found int, done bool) {
	routine := siftAVX2
	switch asm.Active() {
	case asm.Portable:
		return 0, false
	case asm.AVX512:
		routine = siftAVX512
	}
	return routine(s.form(report), &p.At[0][first], end-first, &s.Period, &s.at[0][0], &s.at[1][0], &s.at[2][0], &s.rows[0],
		from, to, unsafe.SliceData(room.Rows), unsafe.SliceData(room.Firsts), unsafe.SliceData(room.D2)), true
}

// form numbers the routine's loops.
func (s *Candidates) form(report Report) int {
	form := int(report) << 2
	if s.Wraps {
		form |= 2
	}
	if s.Dims == 3 {
		form |= 1
	}
	return form
}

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

func collateVectors(dst []int32, sources [][]int32, runs []Run) (copied, written int) {
	left := len(runs)
	switch asm.Active() {
	case asm.AVX512:
		left, written = collateAVX512(dst, sources, &runs[0].Source, left)
	case asm.AVX2:
		left, written = collateAVX2(dst, sources, &runs[0].Source, left)
	}
	return len(runs) - left, written
}
