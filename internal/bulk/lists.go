package bulk

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// MaxNeighbours is the most entries that lists hold together.
const MaxNeighbours = math.MaxInt32

// Lists holds a list of points for each asker, in compressed sparse rows.
type Lists[F index.Float] struct {
	Offsets []int32
	Rows    []int32
	D2      []F
}

// Counts returns how many points each asker finds, in the memory of counts if that is large enough.
func (s *Search) Counts(counts []int32, q *Query[float32], pool *parallel.Pool) ([]int32, error) {
	p, err := s.begin(q, pool)
	if err != nil {
		return counts, err
	}
	defer s.end()
	counts = buffer.Resize(counts, p.askers.Len())
	if shoalimpl.Overlap(counts, q.Except) {
		counts = make([]int32, len(counts))
	}
	p.counts, p.k, p.budget = counts, MaxNeighbours, math.MaxInt64
	p.run((*worker).count)
	return counts, nil
}

func (w *worker) count(waiting uint32) {
	if w.tiers != nil {
		w.countTouched(waiting)
		waiting = 0
	}
	for waiting != 0 {
		lanes := w.collect(waiting, 0)
		w.match(routines.ReportCounts, lanes, &w.staged)
		for waiting &^= lanes; lanes != 0; lanes &= lanes - 1 {
			w.record(lowest(lanes), w.probes.Count[lowest(lanes)])
		}
	}
	if w.total > w.budget {
		w.stopped.Store(true)
	}
}

// record notes how many points a lane has found.
func (w *worker) record(lane int, count int32) {
	w.total += int64(min(int(count), w.k))
	if w.counts != nil {
		w.counts[w.rows[lane]] = count
	}
}

// Neighbours sets lists to the points that each asker finds.
func (s *Search) Neighbours(lists *Lists[float32], q *Query[float32], pool *parallel.Pool) error {
	p, err := s.begin(q, pool)
	if err != nil {
		return err
	}
	defer s.end()
	// Counting first would nearly double the time, so that is left until the lists outgrow both a modest size and last time's.
	const modest = 1 << 25
	p.k, p.runs = MaxNeighbours, buffer.Resize(p.runs, p.askers.Len())
	p.budget = min(2*max(modest, int64(cap(lists.Rows)))/int64(p.pool.Workers()), MaxNeighbours)
	if !p.run((*worker).list) || p.total() > MaxNeighbours {
		if err := p.countEntries(); err != nil {
			return err
		}
		p.run((*worker).list)
	}
	s.collation.run(lists, p)
	return nil
}

// countEntries counts the entries of all lists, and lifts the budget if the offsets can hold them.
func (p *pass) countEntries() error {
	p.budget = MaxNeighbours
	if !p.run((*worker).count) || p.total() > MaxNeighbours {
		return p.errTooMany()
	}
	p.budget = math.MaxInt64
	return nil
}

func (p *pass) errTooMany() error {
	return fmt.Errorf("%w: the lists of %d askers hold more than %d entries", ErrTooManyNeighbours, p.askers.Len(), MaxNeighbours)
}

func (w *worker) list(waiting uint32) {
	report := routines.ReportRows
	if w.Distances {
		report = routines.ReportDistances
	}
	if w.tiers != nil {
		w.listTouched(waiting, report)
		return
	}
	for waiting != 0 {
		lanes := w.collect(waiting, 0)
		if w.total+int64(w.candidates.Len())*int64(bits.OnesCount32(lanes)) > w.budget {
			w.stopped.Store(true)
			return
		}
		w.match(report, lanes, &w.staged)
		runs, total := w.runs[w.first:], int32(w.total)
		for waiting &^= lanes; lanes != 0; lanes &= lanes - 1 {
			length := w.probes.Count[lowest(lanes)]
			runs[lowest(lanes)] = routines.Run{Source: w.number, Start: total, Length: length}
			total += length
		}
		w.total = int64(total)
	}
}
