package bulk

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/nearest"
	"github.com/shoal/shoal/internal/precise"
	"github.com/shoal/shoal/internal/routines"
)

// refiner is what a worker of a [Precise] search adds. Its candidates are known by their sorted places, and not by their rows.
type refiner struct {
	queries [shoalimpl.MaxLanes]precise.Query
	radii   [shoalimpl.MaxLanes]float64
	except  [shoalimpl.MaxLanes]int32 // The row that each lane leaves out, or -1.

	coarse  routines.Found // One lane's matches.
	d2      []float64
	nearest []neighbour
	pairD2  []float64 // Of the staged pairs.
}

type neighbour struct {
	d2  float64
	row int32
}

// loadExactly adds the float64 queries to a tile that has been loaded.
func (w *worker) loadExactly() {
	r := &w.refiner
	r.except, w.probes.Row = w.probes.Row, w.common.rows
	for lane, row := range w.rows {
		q := &r.queries[lane]
		q.X, q.Y, q.Z = index.PointAt(w.exact.askers, int(row))
		if r.radii[lane] = w.exact.radius; w.exact.radii != nil {
			r.radii[lane] = w.exact.radii[row]
		}
		w.look(lane, r.radii[lane])
	}
}

// look has a lane accept the points within a radius.
func (w *worker) look(lane int, radius float64) {
	t := &w.tile
	reach := w.exact.Reach(t.X[lane], t.Y[lane], t.Z[lane], radius)
	t.R[lane], w.probes.Limit[lane], w.refiner.queries[lane].Limit = reach, reach*reach, radius*radius
}

// refine returns the rows that a lane finds among the candidates after a sorted place, and their squared distances.
func (w *worker) refine(lane int, after int32) (rows []int32, d2 []float64) {
	r := &w.refiner
	r.coarse.Rows = r.coarse.Rows[:0]
	w.candidates.Match(routines.ReportRows, &w.probes, lane, lane+1, &r.coarse)
	rows = r.coarse.Rows
	for len(rows) > 0 && rows[0] <= after {
		rows = rows[1:]
	}
	r.d2 = buffer.Resize(r.d2, len(rows))
	n, d2 := 0, r.d2
	for k, place := range rows[:w.exact.Refine(&r.queries[lane], w.candidates.Wraps, rows, d2)] {
		if row := w.points.Order[place]; row != r.except[lane] {
			rows[n], d2[n] = row, d2[k]
			n++
		}
	}
	return rows[:n], d2[:n]
}

// matchExactly is match in float64. It reports no distances.
func (w *worker) matchExactly(report routines.Report, lanes uint32, out *routines.Found) {
	for ; lanes != 0; lanes &= lanes - 1 {
		rows, _ := w.refine(lowest(lanes), -1)
		if w.probes.Count[lowest(lanes)] = int32(len(rows)); report != routines.ReportCounts {
			out.Rows = append(buffer.Grow(out.Rows, len(rows)), rows...)
		}
	}
}

// nearestExactly is nearest in float64.
func (w *worker) nearestExactly(waiting uint32) {
	r, sum := &w.refiner, 0.0
	var looks [shoalimpl.MaxLanes]float64
	look := func(lane int, radius float64) {
		// Past the greatest reach, every point is a candidate anyway.
		if radius*1.1 >= min(r.radii[lane], math.MaxFloat32) {
			radius = r.radii[lane]
		}
		looks[lane] = radius
		w.look(lane, radius)
	}
	for lane := range w.rows {
		look(lane, float64(w.guess))
	}
	for waiting != 0 {
		for lanes := w.collect(waiting, 0); lanes != 0; lanes &= lanes - 1 {
			lane := lowest(lanes)
			rows, d2 := w.refine(lane, -1)
			if w.wantsMore(len(rows), r.except[lane]) && looks[lane] < r.radii[lane] {
				look(lane, looks[lane]*float64(nearest.Widening(len(rows), w.k)))
				continue
			}
			waiting &^= 1 << lane
			r.sort(rows, d2)
			if w.stage(lane, rows[:min(w.k, len(rows))]); len(rows) >= w.k {
				sum += r.nearest[w.k-1].d2
			} else {
				sum += r.queries[lane].Limit
			}
		}
	}
	w.guess = nearest.Guess(w.points, w.guess, float32(min(sum/float64(len(w.rows)), math.MaxFloat32)), w.k)
}

// sort orders rows by squared distance and then by row, and leaves both in r.nearest.
func (r *refiner) sort(rows []int32, d2 []float64) {
	r.nearest = buffer.Resize(r.nearest, len(rows))
	for i, row := range rows {
		r.nearest[i] = neighbour{d2[i], row}
	}
	slices.SortFunc(r.nearest, func(a, b neighbour) int {
		if a.d2 == b.d2 {
			return cmp.Compare(a.row, b.row)
		}
		return cmp.Compare(a.d2, b.d2)
	})
	for i, n := range r.nearest {
		rows[i] = n.row
	}
}

// pairExactly is pair in float64.
func (w *worker) pairExactly(yield func(Pairs[float64]) bool) (more bool) {
	w.collectLeading()
	r, staged := &w.refiner, &w.staged
	for lane, asker := range w.rows {
		rows, d2 := w.refine(lane, int32(w.first+lane))
		for _, row := range rows {
			staged.Firsts, staged.Rows = append(staged.Firsts, min(asker, row)), append(staged.Rows, max(asker, row))
		}
		if r.pairD2 = append(r.pairD2, d2...); len(staged.Rows) >= pairsPerBlock && !w.flushExactly(yield) {
			return false
		}
	}
	return true
}

func (w *worker) flushExactly(yield func(Pairs[float64]) bool) (more bool) {
	found := Pairs[float64]{w.staged.Firsts, w.staged.Rows, w.refiner.pairD2}
	w.reset()
	return len(found.I) == 0 || yield(found)
}
