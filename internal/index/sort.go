package index

import (
	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/parallel"
)

// sorter is the memory of a stable counting sort by bin. Since it is stable, how the work is split leaves no trace.
//
// It sorts in one step if the input fits the cache, or is nearly in order and there is one worker. Otherwise it takes two:
// see [slabs].
type sorter struct {
	first int // Where a gatherJob starts.
	slabs slabs
}

const (
	inCache      = 200_000 // Points that are sorted in one go, however they lie.
	worthSharing = 1 << 15 // Points from which workers share the sort.
	manyWorkers  = 4       // Workers from which two steps beat one, at twice the work, even on input that fits the cache.
)

// sort fills At, Order and starts from Input. Points outside the grid come last, in input order.
func (ix *Index) sort(pool *parallel.Pool) {
	n, workers := ix.Len(), pool.Workers()
	ix.starts = buffer.Resize(ix.starts, int(ix.grid.Bins())+1)
	if n < worthSharing || n <= inCache && workers < manyWorkers {
		ix.sortAtOnce(pool)
		return
	}
	if local := n <= inCache || ix.nearlySorted(); local && workers == 1 {
		ix.sortAtOnce(pool)
	} else {
		ix.sortInSlabs(pool, local)
	}
}

// nearlySorted reports whether points that are close in the input mostly go to bins that share the cache.
func (ix *Index) nearlySorted() bool {
	const probes = 16
	var keys [8]int32
	near := 0
	for k := range probes {
		ix.bin(keys[:], min(ix.sampled(k), ix.Len()-len(keys)))
		if apart := keys[7] - keys[0]; max(apart, -apart) < ix.grid.Bins()/probes {
			near++
		}
	}
	return near >= probes*3/4
}

// bin finds the keys of the input from first on.
func (ix *Index) bin(keys []int32, first int) {
	var z []float32
	if ix.Dims == 3 {
		z = ix.Input[2][first:]
	}
	ix.grid.Bin(keys, ix.Input[0][first:], ix.Input[1][first:], z)
}

func (ix *Index) sortAtOnce(pool *parallel.Pool) {
	keys := buffer.Int32s(ix.At[0])
	ix.bin(keys, 0)
	countsort.Sort(ix.Order, ix.starts, keys)
	ix.gatherFrom(0, pool)
}

// gatherFrom fills At from Order, for the sorted points from first on.
func (ix *Index) gatherFrom(first int, pool *parallel.Pool) {
	if ix.sorter.first = first; ix.Len()-first < worthSharing {
		pool = nil
	}
	pool.Do(ix.Dims*block.Count(ix.Len()-first), (*gatherJob)(ix))
}

// gatherJob takes one column after another, so that what it reads at random fits the cache.
type gatherJob Index

func (j *gatherJob) Task(_, task int) {
	order := j.Order[j.sorter.first:]
	axis, part := task/block.Count(len(order)), task%block.Count(len(order))
	countsort.Gather(block.Of(j.At[axis][j.sorter.first:], part), j.Input[axis], block.Of(order, part))
}
