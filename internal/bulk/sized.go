package bulk

import (
	"math"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/internal/sized"
	"github.com/shoal/shoal/parallel"
)

// Sized is a search of points that have radii, whose queries find those that they touch. A nil one refuses every call.
type Sized struct {
	search *Search
	usual  float32
	tiers  sized.Tiers
	radii  []float32 // By row.
}

// NewSized returns a search that holds no points, for queries of about the usual radius.
func NewSized(c index.Config, usual float32) (*Sized, error) {
	search, err := New(c, usual)
	if err != nil {
		return nil, err
	}
	s := &Sized{search: search, usual: usual}
	search.pass.tiers = &s.tiers
	return s, s.Build(Points[float32]{}, nil, nil)
}

// Search returns what answers counts and lists. It is nil if s is.
func (s *Sized) Search() *Search {
	if s == nil {
		return nil
	}
	return s.search
}

// Build replaces the points with a sorted copy of p.
func (s *Sized) Build(p Points[float32], radii []float32, pool *parallel.Pool) error {
	if err := s.Search().acquire(); err != nil {
		return err
	}
	defer s.search.end()
	columns, err := p.columns(s.search.points.Dims)
	if err != nil {
		return err
	}
	if err := sized.CheckRadii(radii, len(p.X), "point"); err != nil {
		return err
	}
	s.radii = buffer.Grow(s.radii, max(len(radii)-len(s.radii), 0))
	if err := s.tiers.Build(&s.search.points, s.usual, columns, radii, pool); err != nil {
		return err
	}
	s.radii = append(s.radii[:0], radii...)
	return nil
}

// Inspect shows the main index to read, the usual radius, and the points' radii by row.
func (s *Sized) Inspect(read func(ix *index.Index, usual float32, radii []float32) error) error {
	return s.Search().Inspect(func(ix *index.Index, _ bool) error { return read(ix, s.usual, s.radii) })
}

// Pairs streams each pair of points I < J of which I, asking with its own radius and the gap, touches J.
func (s *Sized) Pairs(gap float32, yield func(Pairs[float32]) bool) error {
	serve := func(w *worker) bool {
		for lane, asker := range w.rows {
			w.near.Rows, w.near.D2 = w.near.Rows[:0], w.near.D2[:0]
			w.touch(lane, min(s.radii[asker]+gap, math.MaxFloat32), routines.ReportDistances, &w.near)
			for k, row := range w.near.Rows {
				if to := &w.staged; row > asker {
					to.Firsts, to.Rows, to.D2 = append(to.Firsts, asker), append(to.Rows, row), append(to.D2, w.near.D2[k])
				}
			}
			if len(w.staged.Rows) >= pairsPerBlock && !w.flush(yield) {
				return false
			}
		}
		return true
	}
	return s.Search().eachTile(&Query[float32]{Radius: gap}, serve, func(w *worker) { w.flush(yield) })
}

// touch reports the points that a lane touches with a radius, but for the row that it leaves out. It returns their number.
func (w *worker) touch(lane int, r float32, report routines.Report, out *routines.Found) (found int32) {
	p, t := &w.probe, &w.tile
	for p.Aim(w.tiers, t.X[lane], t.Y[lane], t.Z[lane], r); p.More(w.tiers); {
		rows, n := p.Hits[:p.Next(w.tiers)], 0
		countsort.Gather(rows, w.tiers.Order, rows)
		for k, row := range rows {
			if row != w.probes.Row[lane] {
				rows[n], p.D2[n] = row, p.D2[k]
				n++
			}
		}
		if found += int32(n); report != routines.ReportCounts {
			out.Rows = append(buffer.Grow(out.Rows, n), rows[:n]...)
		}
		if report == routines.ReportDistances {
			out.D2 = append(buffer.Grow(out.D2, n), p.D2[:n]...)
		}
	}
	return found
}

// countTouched is count, for points with radii.
func (w *worker) countTouched(lanes uint32) {
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := lowest(lanes)
		w.record(lane, w.touch(lane, w.tile.R[lane], routines.ReportCounts, nil))
	}
}

// listTouched is list, for points with radii.
func (w *worker) listTouched(lanes uint32, report routines.Report) {
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := lowest(lanes)
		length := w.touch(lane, w.tile.R[lane], report, &w.staged)
		w.runs[w.first+lane] = routines.Run{Source: w.number, Start: int32(w.total), Length: length}
		if w.total += int64(length); w.total > w.budget {
			w.stopped.Store(true)
			return
		}
	}
}
