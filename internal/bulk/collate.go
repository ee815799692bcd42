package bulk

import (
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
)

// collation moves staged lists into the order of their askers' rows.
type collation struct {
	lists Lists[float32]
	pass  *pass
	runs  []routines.Run // By row.
	rows  [][]int32      // By worker.
	d2    [][]float32
}

func (c *collation) run(lists *Lists[float32], p *pass) {
	c.pass, c.runs = p, buffer.Resize(c.runs, len(p.runs))
	p.pool.Do(block.Count(len(c.runs)), (*unsortJob)(c))
	offsets, total := buffer.Resize(lists.Offsets, len(p.runs)+1), int32(0)
	for i, run := range c.runs {
		offsets[i] = total
		total += run.Length
	}
	offsets[len(p.runs)] = total
	*lists = Lists[float32]{offsets, buffer.Resize(lists.Rows, int(total)), lists.D2[:0]}
	if shoalimpl.Overlap(lists.Offsets, lists.Rows) { // The caller cut both from one array.
		lists.Rows = make([]int32, total)
	}
	if p.Distances {
		lists.D2 = buffer.Resize(lists.D2, int(total))
	}
	c.lists, c.rows, c.d2 = *lists, c.rows[:0], c.d2[:0]
	for _, w := range p.workers {
		c.rows, c.d2 = append(c.rows, w.staged.Rows), append(c.d2, w.staged.D2)
	}
	p.pool.Do(block.Count(len(c.runs)), c)
	c.lists = Lists[float32]{}
}

// unsortJob moves the runs to their askers' rows. In a loop of their own, the cache misses overlap.
type unsortJob collation

func (j *unsortJob) Task(_, task int) {
	rows, runs := block.Of(j.pass.askers.Order, task), j.runs
	for i, run := range block.Of(j.pass.runs, task) {
		runs[rows[i]] = run
	}
}

// Task implements [parallel.Job].
func (c *collation) Task(_, task int) {
	runs, offsets := block.Of(c.runs, task), c.lists.Offsets[task*block.Size:]
	from, to := offsets[0], offsets[len(runs)]
	routines.Collate(c.lists.Rows[from:to], c.rows, runs)
	if len(c.lists.D2) > 0 {
		routines.Collate(c.lists.D2[from:to], c.d2, runs)
	}
}
