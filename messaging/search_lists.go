package messaging

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/shoal/shoal/internal/routines"
)

// Neighbours holds a list of points for each asker, in compressed sparse rows. Its zero value is ready to be filled, and
// filling it again reuses its memory.
type Neighbours struct {
	Offsets []int32   // Asker i's list is from Offsets[i] up to Offsets[i+1].
	Rows    []int32   // The points' rows.
	D2      []float32 // Their squared distances after [Query.WithDistances], and otherwise empty.
}

// Len returns the number of lists.
func (n *Neighbours) Len() int { return max(len(n.Offsets)-1, 0) }

// Of returns the rows in an asker's list.
func (n *Neighbours) Of(asker int) []int32 {
	return n.Rows[n.Offsets[asker]:n.Offsets[asker+1]:n.Offsets[asker+1]]
}

// D2Of returns the squared distances in an asker's list, which was made [Query.WithDistances].
func (n *Neighbours) D2Of(asker int) []float32 {
	return n.D2[:len(n.D2):len(n.D2)][n.Offsets[asker]:n.Offsets[asker+1]:n.Offsets[asker+1]]
}

// Counts returns how many points each asker finds, in the memory of counts if that is large enough.
func (s *Search) Counts(counts []int32, q Query) ([]int32, error) {
	p, err := s.prepare(q)
	if err != nil {
		return counts, err
	}
	counts = resize(counts, p.askers.Len())
	p.counts, p.k, p.budget = counts, MaxNeighbours, math.MaxInt64
	p.run((*finder).count)
	p.counts = nil
	return counts, nil
}

func (f *finder) count(waiting uint32) {
	for waiting != 0 {
		lanes := f.gather(waiting, 0)
		f.sift(routines.YieldCounts, lanes, &f.stage)
		for waiting &^= lanes; lanes != 0; lanes &= lanes - 1 {
			count := f.probes.Count[lowest(lanes)]
			f.total += int64(min(int(count), f.k))
			if f.counts != nil {
				f.counts[f.rows[lowest(lanes)]] = count
			}
		}
	}
	if f.total > f.budget {
		f.stopped.Store(true)
	}
}

// Neighbours sets lists to the points that each asker finds. The order within a list depends only on the points, and on
// the search's radius and options. It fails with [ErrTooManyNeighbours] before it takes the memory for more than
// [MaxNeighbours]: stream those with [Search.Pairs].
func (s *Search) Neighbours(lists *Neighbours, q Query) error {
	p, err := s.prepare(q)
	if err != nil {
		return err
	}
	// Counting first would nearly double the time, so that is left until the lists outgrow both a modest size and last time's.
	const modest = 1 << 25
	p.k, p.runs = MaxNeighbours, resize(p.runs, p.askers.Len())
	p.budget = min(2*max(modest, int64(cap(lists.Rows)))/int64(p.pool.Workers()), MaxNeighbours)
	if !p.run((*finder).list) || p.total() > MaxNeighbours {
		if err := p.vet(); err != nil {
			return err
		}
		p.run((*finder).list)
	}
	s.collation.run(lists, p)
	return nil
}

// vet counts the entries of all lists, and lifts the budget if the offsets can hold them.
func (p *pass) vet() error {
	p.budget = MaxNeighbours
	if !p.run((*finder).count) || p.total() > MaxNeighbours {
		return p.errTooMany()
	}
	p.budget = math.MaxInt64
	return nil
}

func (p *pass) errTooMany() error {
	return fmt.Errorf("%w: the lists of %d askers hold more than %d entries", ErrTooManyNeighbours, p.askers.Len(), MaxNeighbours)
}

func (f *finder) list(waiting uint32) {
	yield := routines.YieldRows
	if f.distances {
		yield = routines.YieldDistances
	}
	for waiting != 0 {
		lanes := f.gather(waiting, 0)
		if f.total+int64(f.sieve.Len())*int64(bits.OnesCount32(lanes)) > f.budget {
			f.stopped.Store(true)
			return
		}
		f.sift(yield, lanes, &f.stage)
		runs, total := f.runs[f.first:], int32(f.total)
		for waiting &^= lanes; lanes != 0; lanes &= lanes - 1 {
			length := f.probes.Count[lowest(lanes)]
			runs[lowest(lanes)] = routines.Run{Source: f.worker, Start: total, Length: length}
			total += length
		}
		f.total = int64(total)
	}
}

// collation moves staged lists into the order of their askers' rows.
type collation struct {
	lists Neighbours
	pass  *pass
	runs  []routines.Run // By row.
	rows  [][]int32      // By worker.
	d2    [][]float32
}

func (c *collation) run(lists *Neighbours, p *pass) {
	c.pass, c.runs = p, resize(c.runs, len(p.runs))
	p.pool.Do(blocks(len(c.runs)), (*unsortJob)(c))
	offsets, total := resize(lists.Offsets, len(p.runs)+1), int32(0)
	for i, run := range c.runs {
		offsets[i] = total
		total += run.Length
	}
	offsets[len(p.runs)] = total
	*lists = Neighbours{offsets, resize(lists.Rows, int(total)), lists.D2[:0]}
	if p.distances {
		lists.D2 = resize(lists.D2, int(total))
	}
	c.lists, c.rows, c.d2 = *lists, c.rows[:0], c.d2[:0]
	for _, f := range p.finders {
		c.rows, c.d2 = append(c.rows, f.stage.Rows), append(c.d2, f.stage.D2)
	}
	p.pool.Do(blocks(len(c.runs)), c)
	c.lists = Neighbours{}
}

// unsortJob moves the runs to their askers' rows. In a loop of their own, the cache misses overlap.
type unsortJob collation

func (j *unsortJob) Task(_, task int) {
	rows, runs := block(j.pass.askers.order, task), j.runs
	for i, run := range block(j.pass.runs, task) {
		runs[rows[i]] = run
	}
}

// Task implements [parallel.Job].
func (c *collation) Task(_, task int) {
	runs, offsets := block(c.runs, task), c.lists.Offsets[task*blockSize:]
	from, to := offsets[0], offsets[len(runs)]
	routines.Collate(c.lists.Rows[from:to], c.rows, runs)
	if len(c.lists.D2) > 0 {
		routines.Collate(c.lists.D2[from:to], c.d2, runs)
	}
}
