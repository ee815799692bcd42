package bulk

import (
	"sync/atomic"

	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/internal/sized"
	"github.com/shoal/shoal/parallel"
)

// pass is one query's way over its askers. They go in sorted order, tile by tile, so that a tile shares its candidates.
type pass struct {
	Query[float32]
	exact          *exact       // Not nil if the points are the coarse forms of float64 ones.
	tiers          *sized.Tiers // Not nil if the points have radii.
	points, askers *index.Index
	pool           *parallel.Pool
	workers        []*worker

	// What a tile holds unless the query says otherwise for each asker.
	common struct {
		radii, limits [shoalimpl.MaxLanes]float32
		rows          [shoalimpl.MaxLanes]int32
	}

	serve   func(w *worker, lanes uint32) // Answers the tile that a worker has loaded.
	stopped atomic.Bool
	k       int            // The most entries in a list.
	budget  int64          // The entries that a worker may stage or count before it stops the pass.
	counts  []int32        // By asker.
	runs    []routines.Run // In the askers' sorted order: where each list is staged.
}

// askersPerTask is small enough to balance uneven work, and large enough that few tiles are cut short.
const askersPerTask = 1024

func (p *pass) prepare(q *Query[float32], points, askers *index.Index, pool *parallel.Pool) {
	p.Query, p.points, p.askers, p.pool = *q, points, askers, pool
	for lane := range shoalimpl.MaxLanes {
		p.common.radii[lane], p.common.limits[lane], p.common.rows[lane] = q.Radius, q.Radius*q.Radius, -1
	}
	for len(p.workers) < pool.Workers() {
		p.workers = append(p.workers, newWorker(p, len(p.workers)))
	}
}

// run serves every asker, and reports false if a worker stopped it.
func (p *pass) run(serve func(w *worker, lanes uint32)) bool {
	for _, w := range p.workers {
		w.reset()
	}
	p.serve = serve
	p.stopped.Store(false)
	p.pool.Do(p.tasks(), p)
	return !p.stopped.Load()
}

func (p *pass) tasks() int { return (p.askers.Len() + askersPerTask - 1) / askersPerTask }

// total returns the entries that the last run staged or counted.
func (p *pass) total() (total int64) {
	for _, w := range p.workers {
		total += w.total
	}
	return total
}

// Task implements [parallel.Job].
func (p *pass) Task(number, task int) {
	w := p.workers[number]
	first := w.cut(task)
	for _, size := range w.sizes {
		if p.stopped.Load() {
			return
		}
		p.serve(w, w.load(first, int(size)))
		first += int(size)
	}
}
