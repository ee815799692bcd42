package routines

import (
	"math"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/periodic"
)

// Report is what [Candidates.Match] tells of the candidates that are near a probe.
type Report int

// The reports. All of them add to the probes' counts, and pass over a probe's own row.
const (
	// ReportCounts reports no more than that.
	ReportCounts Report = iota
	// ReportRows reports their rows.
	ReportRows
	// ReportDistances reports their squared distances too.
	ReportDistances
	// ReportPairs offers probe i only the candidates after the i-th. It reports the lesser of its row and theirs as a first,
	// the greater as a row, and the squared distance.
	ReportPairs
)

// Probes are the queries of a tile. Assembly relies on the order of the fields.
type Probes struct {
	At    [3][shoalimpl.MaxLanes]float32
	Limit [shoalimpl.MaxLanes]float32 // The greatest squared distance that is near.
	Row   [shoalimpl.MaxLanes]int32
	Count [shoalimpl.MaxLanes]int32
}

// Found is what matching has reported, probe after probe, each in the order of the candidates. Columns that are not
// reported are left alone; the others must be of one length.
type Found struct {
	Rows, Firsts []int32
	D2           []float32
}

// Candidates holds the candidates of a tile side by side, and finds those near each of its probes. That suits results that are
// lists: with one probe at a time, each list comes out in one piece.
type Candidates struct {
	Dims   int        // 2 or 3.
	Wraps  bool       // Whether offsets may need wrapping.
	Period [3]float32 // +Inf for an open axis.

	at   [3][]float32
	rows []int32
}

// matchChunk is the most candidates in one call to assembly. It is a whole number of vectors.
const matchChunk = 4096

// Len returns the number of candidates.
func (s *Candidates) Len() int { return len(s.rows) }

// Reset drops the candidates.
func (s *Candidates) Reset() { s.rows = s.rows[:0] }

// Add appends the first positions that a filter kept, and returns their rows for the caller to fill in.
func (s *Candidates) Add(at *Kept, count int) (rows []int32) {
	n, grown := len(s.rows), len(s.rows)+count
	if grown+2*shoalimpl.MaxLanes > cap(s.rows) {
		s.rows = buffer.Grow(s.rows, count+2*shoalimpl.MaxLanes)
		for axis, column := range s.at {
			s.at[axis] = append(column, make([]float32, cap(s.rows)-len(column))...)
		}
	}
	for axis, column := range s.at[:s.Dims] {
		copy(column[n:], at[axis][:count])
	}
	*(*[2 * shoalimpl.MaxLanes]float32)(s.at[0][grown:]) = padding
	s.rows = s.rows[:grown]
	return s.rows[n:]
}

// padding follows the candidates: it is near no probe.
var padding = [2 * shoalimpl.MaxLanes]float32(slices.Repeat([]float32{float32(math.NaN())}, 2*shoalimpl.MaxLanes))

// Match tests probes first to end-1 against the candidates, and appends to out.
func (s *Candidates) Match(report Report, p *Probes, first, end int, out *Found) {
	if len(p.Row[first:end]) == 0 || s.Len() == 0 {
		return
	}
	if s.Len() <= matchChunk {
		s.match(report, p, first, end, min(report.start(first), s.Len()), s.Len(), out)
		return
	}
	for i := first; i < end; i++ {
		for from := report.start(i); from < s.Len(); from += matchChunk {
			s.match(report, p, i, i+1, from, min(from+matchChunk, s.Len()), out)
		}
	}
}

// start returns the first candidate that a probe is offered.
func (r Report) start(probe int) int {
	if r == ReportPairs {
		return probe + 1
	}
	return 0
}

// spare returns room for n more elements after a column's end.
func spare[T any](column *[]T, n int) []T {
	if cap(*column)-len(*column) < n {
		*column = buffer.Grow(*column, max(n, len(*column)/2))
	}
	return (*column)[len(*column) : len(*column)+n]
}

// match offers the first probe the candidates from to to-1. For pairs, each further probe starts one later.
func (s *Candidates) match(report Report, p *Probes, first, end, from, to int, out *Found) {
	var room Found
	switch most := (end-first)*(to-from) + shoalimpl.MaxLanes; report {
	case ReportPairs:
		room.Firsts = spare(&out.Firsts, most)
		fallthrough
	case ReportDistances:
		room.D2 = spare(&out.D2, most)
		fallthrough
	case ReportRows:
		room.Rows = spare(&out.Rows, most)
	default:
		report = ReportCounts
	}
	found, done := s.matchVectors(report, p, first, end, from, to, &room)
	for i := first; i < end && !done; i++ {
		kept := s.matchGo(report, p, i, min(from+report.start(i)-report.start(first), to), to, &room, found)
		p.Count[i] += int32(kept)
		found += kept
	}
	out.Rows = out.Rows[:len(out.Rows)+min(found, len(room.Rows))]
	out.Firsts = out.Firsts[:len(out.Firsts)+min(found, len(room.Firsts))]
	out.D2 = out.D2[:len(out.D2)+min(found, len(room.D2))]
}

// matchGo is the routine's twin, for one probe. It writes to room from place on, and returns how many it found.
func (s *Candidates) matchGo(report Report, p *Probes, probe, from, to int, room *Found, place int) int {
	rows := s.rows[from:to]
	xs, ys, zs := s.at[0][from:][:len(rows)], s.at[1][from:][:len(rows)], s.at[2][from:][:len(rows)]
	x, y, z, limit, own := p.At[0][probe], p.At[1][probe], p.At[2][probe], p.Limit[probe], p.Row[probe]
	half, n := [3]float32{s.Period[0] / 2, s.Period[1] / 2, s.Period[2] / 2}, place
	for j, row := range rows {
		dx, dy, dz := xs[j]-x, ys[j]-y, float32(0)
		if s.Dims == 3 {
			dz = zs[j] - z
		}
		if s.Wraps {
			dx, dy = periodic.Shorter(dx, half[0], s.Period[0]), periodic.Shorter(dy, half[1], s.Period[1])
			if s.Dims == 3 {
				dz = periodic.Shorter(dz, half[2], s.Period[2])
			}
		}
		d2 := float32(dx*dx) + float32(dy*dy) + float32(dz*dz)
		// Every candidate is written, and only a near one is kept, which spares a branch that cannot be predicted.
		near := 0
		if d2 <= limit {
			near = 1
		}
		switch report {
		case ReportPairs:
			room.Firsts[n], room.Rows[n], room.D2[n] = min(row, own), max(row, own), d2
		case ReportDistances:
			room.D2[n] = d2
			fallthrough
		case ReportRows:
			room.Rows[n] = row
		}
		if row == own && report != ReportPairs {
			near = 0
		}
		n += near
	}
	return n - place
}

// matchVectors runs the routine, unless the portable path is active.
func (s *Candidates) matchVectors(report Report, p *Probes, first, end, from, to int, room *Found) (found int, done bool) {
	routine := matchAVX2
	switch asm.Active() {
	case asm.Portable:
		return 0, false
	case asm.AVX512:
		routine = matchAVX512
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
