package bulk

import (
	"fmt"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/nearest"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// Nearest sets lists to the k nearest of the points that each asker finds, by squared distance and then by row.
func (s *Search) Nearest(lists *Lists[float32], k int, q *Query[float32], pool *parallel.Pool) error {
	if k < 0 {
		return fmt.Errorf("%w: k is %d", ErrInvalidQuery, k)
	}
	p, err := s.begin(q, pool)
	if err != nil {
		return err
	}
	defer s.end()
	p.k, p.runs = min(k, s.Len()), buffer.Resize(p.runs, p.askers.Len())
	if askers := int64(p.askers.Len()); askers*int64(p.k) > MaxNeighbours {
		// With no radius to stop them, lists are full but for a row left out.
		if !index.Finite(q.Radius*q.Radius) && askers*int64(min(k, s.Len()-1)) > MaxNeighbours {
			return p.errTooMany()
		}
		if err := p.countEntries(); err != nil {
			return err
		}
	}
	switch {
	case p.k == 0:
		clear(p.runs)
	case p.exact != nil:
		p.run((*worker).nearestExactly)
	default:
		p.run((*worker).nearest)
	}
	s.collation.run(lists, p)
	return nil
}

// nearest does for the lanes of a tile what a [nearest.Finder] does for one query.
func (w *worker) nearest(waiting uint32) {
	t, p := &w.tile, &w.probes
	radii, sum := t.R, float32(0)
	look := func(lane int, r float32) {
		r = nearest.Look(r, radii[lane])
		t.R[lane], p.Limit[lane] = r, r*r
	}
	for lane := range w.rows {
		look(lane, w.guess)
	}
	for waiting != 0 {
		lanes := w.collect(waiting, 0)
		w.near.Rows, w.near.D2 = w.near.Rows[:0], w.near.D2[:0]
		w.match(routines.ReportDistances, lanes, &w.near)
		for at := 0; lanes != 0; lanes &= lanes - 1 {
			lane := lowest(lanes)
			count := int(p.Count[lane])
			rows, d2 := w.near.Rows[at:at+count], w.near.D2[at:at+count]
			at += count
			if w.wantsMore(count, p.Row[lane]) && t.R[lane] < radii[lane] {
				look(lane, t.R[lane]*nearest.Widening(count, w.k))
				continue
			}
			waiting &^= 1 << lane
			if w.stageLeast(lane, rows, d2); count >= w.k {
				sum += d2[w.k-1]
			} else {
				sum += p.Limit[lane]
			}
		}
	}
	w.guess = nearest.Guess(w.points, w.guess, sum/float32(len(w.rows)), w.k)
}

// wantsMore reports whether a wider look could lengthen the list of an asker who leaves out a row, or -1.
func (w *worker) wantsMore(found int, except int32) bool {
	return found < min(w.k, w.points.Len()-int(shoalimpl.Bit(except >= 0)))
}

func (w *worker) stageLeast(lane int, rows []int32, d2 []float32) {
	n := min(w.k, len(rows))
	w.sorter.Least(n, rows, d2)
	w.stage(lane, rows[:n])
	if w.Distances {
		w.staged.D2 = append(buffer.Grow(w.staged.D2, n), d2[:n]...)
	}
}

// stage makes rows the list of a lane.
func (w *worker) stage(lane int, rows []int32) {
	n := len(rows)
	w.staged.Rows = append(buffer.Grow(w.staged.Rows, n), rows...)
	w.runs[w.first+lane] = routines.Run{Source: w.number, Start: int32(w.total), Length: int32(n)}
	w.total += int64(n)
}
