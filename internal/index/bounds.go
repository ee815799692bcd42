package index

import (
	"sync/atomic"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// extent is a bounding box.
type extent struct{ lo, hi [3]float32 }

// boundsJob finds the bounding box of columns.
type boundsJob struct {
	columns [3][]float32
	dims    int
	parts   []extent
	failed  atomic.Bool
}

// run reports false if a value is not finite.
func (j *boundsJob) run(columns [][]float32, pool *parallel.Pool) (all extent, ok bool) {
	j.dims, j.parts = copy(j.columns[:], columns), buffer.Resize(j.parts, block.Count(len(columns[0])))
	j.failed.Store(false)
	pool.Do(len(j.parts), j)
	for i, part := range j.parts {
		if i == 0 {
			all = part
		}
		for axis := range columns {
			all.lo[axis], all.hi[axis] = min(all.lo[axis], part.lo[axis]), max(all.hi[axis], part.hi[axis])
		}
	}
	return all, !j.failed.Load()
}

func (j *boundsJob) Task(_, task int) {
	var part extent
	for axis, column := range j.columns[:j.dims] {
		var ok bool
		if part.lo[axis], part.hi[axis], ok = routines.Bounds(block.Of(column, task)); !ok {
			j.failed.Store(true)
		}
	}
	j.parts[task] = part
}
