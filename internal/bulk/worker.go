package bulk

import (
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/internal/scanner"
	"github.com/shoal/shoal/internal/sized"
)

// worker is one worker's part of a pass.
type worker struct {
	*pass
	number  int32
	scanner scanner.Scanner
	sizes   []uint8

	first      int     // The place of the tile's first asker.
	rows       []int32 // The rows of the tile's askers.
	tile       shoalimpl.Tile
	probes     routines.Probes
	kept       routines.Kept
	candidates routines.Candidates

	staged routines.Found // The lists so far, in the order found.
	total  int64

	guess  float32 // How far to look first for the nearest k.
	near   routines.Found
	sorter routines.Sorter

	refiner refiner
	probe   sized.Probe
}

func newWorker(p *pass, number int) *worker {
	w := &worker{pass: p, number: int32(number), candidates: routines.Candidates{Dims: p.points.Dims, Period: p.points.Period}}
	w.scanner.Init(p.points)
	return w
}

func (w *worker) reset() {
	w.staged = routines.Found{Rows: w.staged.Rows[:0], Firsts: w.staged.Firsts[:0], D2: w.staged.D2[:0]}
	w.total, w.guess, w.refiner.pairD2 = 0, w.points.RowHeight, w.refiner.pairD2[:0]
}

// cut sets the sizes of a task's tiles, and returns the place of its first asker.
func (w *worker) cut(task int) (first int) {
	first = task * askersPerTask
	var at [3][]float32
	for axis, column := range w.askers.At[:w.askers.Dims] {
		at[axis] = column[first:min(first+askersPerTask, len(column))]
	}
	w.sizes = w.scanner.Cut(w.sizes[:0], at[0], at[1], at[2], shoalimpl.MaxLanes)
	return first
}

// load makes a tile of n askers, and returns its lanes.
func (w *worker) load(first, n int) (lanes uint32) {
	w.first, w.rows = first, w.askers.Order[first:first+n]
	t, p := &w.tile, &w.probes
	at := &w.askers.At
	t.X, t.Y = vector(at[0], first), vector(at[1], first)
	if at[2] != nil {
		t.Z = vector(at[2], first)
	}
	p.At[0], p.At[1], p.At[2] = t.X, t.Y, t.Z
	t.R, p.Limit, p.Row = w.common.radii, w.common.limits, w.common.rows
	if w.HasRadii {
		for lane, row := range w.rows {
			radius := w.Radii[row]
			t.R[lane], p.Limit[lane] = radius, radius*radius
		}
	}
	if w.Others {
		copy(p.Row[:], w.rows)
	} else if w.HasExcept {
		countsort.Gather(p.Row[:], w.Except, w.rows)
	}
	if w.exact != nil {
		w.loadExactly()
	}
	return 1<<n - 1
}

// vector returns a tile's worth of a sorted column, which has that much spare capacity.
func vector(column []float32, first int) [shoalimpl.MaxLanes]float32 {
	return [shoalimpl.MaxLanes]float32(column[first : first+shoalimpl.MaxLanes])
}

// collect finds the candidates of the first of the lanes and those near it, and returns them. It takes no point that comes
// before floor in sorted order.
func (w *worker) collect(lanes uint32, floor int32) (served uint32) {
	ix, s, t := w.points, &w.scanner, &w.tile
	t.Active = lanes
	if err := s.Open(t); err != nil {
		panic(err) // The askers and their radii have been checked.
	}
	w.candidates.Reset()
	w.candidates.Wraps, w.probes.Count = s.Seam, [shoalimpl.MaxLanes]int32{}
	for !s.Done() {
		if s.Ranges.Empty() {
			ix.Advance(&s.Cursor)
		}
		rs := &s.Ranges
		for !rs.Empty() && rs.At[rs.Next].Hi <= floor {
			rs.Next++
		}
		if !rs.Empty() {
			rs.At[rs.Next].Lo = max(rs.At[rs.Next].Lo, floor)
			n := ix.NearBox(&s.Box, s.Seam, rs, t.Hits[:], &w.kept)
			if rows := w.candidates.Add(&w.kept, n); w.exact == nil {
				countsort.Gather(rows, ix.Order, t.Hits[:n])
			} else {
				copy(rows, t.Hits[:n])
			}
		}
	}
	return s.Lanes
}

// match tests lanes against the candidates, in ascending order.
func (w *worker) match(report routines.Report, lanes uint32, out *routines.Found) {
	if w.exact != nil {
		w.matchExactly(report, lanes, out)
		return
	}
	for lanes != 0 {
		first := bits.TrailingZeros32(lanes)
		end := first + bits.TrailingZeros32(^(lanes >> first))
		w.candidates.Match(report, &w.probes, first, end, out)
		lanes &^= 1<<end - 1
	}
}

// lowest returns the first of the lanes.
func lowest(lanes uint32) int { return bits.TrailingZeros32(lanes) % shoalimpl.MaxLanes }
