package messaging

import (
	"unsafe"

	"github.com/shoal/shoal/internal/routines"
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

// sort fills At, order and starts from in. Points outside the grid come last, in input order.
func (ix *index) sort(pool *parallel.Pool) {
	n, workers := ix.Len(), pool.Workers()
	ix.starts = resize(ix.starts, int(ix.grid.Bins())+1)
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
func (ix *index) nearlySorted() bool {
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
func (ix *index) bin(keys []int32, first int) {
	var z []float32
	if ix.dims == 3 {
		z = ix.in[2][first:]
	}
	ix.grid.Bin(keys, ix.in[0][first:], ix.in[1][first:], z)
}

func (ix *index) sortAtOnce(pool *parallel.Pool) {
	keys := asInt32(ix.At[0])
	ix.bin(keys, 0)
	clear(ix.starts)
	count(ix.starts, keys)
	routines.Accumulate(ix.starts, 0)
	place(ix.order, ix.starts, keys)
	ix.gatherFrom(0, pool)
}

// gatherFrom fills At from order, for the sorted points from first on.
func (ix *index) gatherFrom(first int, pool *parallel.Pool) {
	if ix.sorter.first = first; ix.Len()-first < worthSharing {
		pool = nil
	}
	pool.Do(ix.dims*blocks(ix.Len()-first), (*gatherJob)(ix))
}

// gatherJob takes one column after another, so that what it reads at random fits the cache.
type gatherJob index

func (j *gatherJob) Task(_, task int) {
	order := j.order[j.sorter.first:]
	axis, part := task/blocks(len(order)), task%blocks(len(order))
	gather(block(j.At[axis][j.sorter.first:], part), j.in[axis], block(order, part))
}

// asInt32 lets a column serve as scratch until it is filled.
func asInt32(column []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

func count(counts, keys []int32) {
	for ; len(keys) >= 4; keys = keys[4:] {
		counts[keys[0]]++
		counts[keys[1]]++
		counts[keys[2]]++
		counts[keys[3]]++
	}
	for _, key := range keys {
		counts[key]++
	}
}

// place turns where each key ends into where it starts, and sets order to the permutation that sorts keys stably.
func place(order, ends, keys []int32) {
	for i := len(keys) - 1; i >= 0; i-- {
		end := &ends[keys[i]]
		at := *end - 1
		*end, order[at] = at, int32(i)
	}
}

func gather[T any](to, from []T, order []int32) {
	to = to[:len(order)]
	i := 0
	for ; i+4 <= len(order); i += 4 {
		at, next := (*[4]int32)(order[i:i+4]), (*[4]T)(to[i:i+4])
		next[0], next[1], next[2], next[3] = from[at[0]], from[at[1]], from[at[2]], from[at[3]]
	}
	for ; i < len(order); i++ {
		to[i] = from[order[i]]
	}
}
