package messaging

import (
	"math/bits"
	"unsafe"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/parallel"
)

// sorter is the memory of a stable counting sort by bin. Since it is stable, how the work is split leaves no trace.
//
// It sorts in one go if the input fits the cache, or is nearly in order and there is one worker. Otherwise
// the bins are divided into slabs, and the input into chunks. Each chunk is sorted by slab, and then each slab collects its
// run from every chunk. Both steps scatter only within the cache, and neither has a serial part.
type sorter struct {
	first int       // Where a gatherJob starts.
	keys  [][]int32 // For each worker.

	chunkBits, slabBits uint    // A chunk has 1<<chunkBits points, and a slab 1<<slabBits bins.
	slabs               int     // How many there are.
	runs                []int32 // For each chunk, where each slab's run of records starts, and where the last ends.
	records             []record
}

// record is a point on its way. It moves as a whole, to touch one cache line and not four.
type record struct {
	x, y, z float32
	tag     uint32 // Its bin in its slab, above its place in its chunk: 16 bits each. A fifth field would keep it out of registers.
}

const (
	inCache      = 200_000 // Points that are sorted in one go, however they lie.
	worthSharing = 1 << 15 // Points from which workers share the sort.
	manyWorkers  = 4       // Workers from which two steps beat one, at twice the work, even on input that fits the cache.
	slabPoints   = 1 << 14
	maxSlabs     = 1 << 10
)

// sort fills At, order and starts from in. Points outside the grid come last, in input order.
func (ix *index) sort(pool *parallel.Pool) {
	s, n, workers := &ix.sorter, ix.Len(), pool.Workers()
	ix.starts = resize(ix.starts, int(ix.grid.Bins())+1)
	if n <= inCache && (workers < manyWorkers || n < worthSharing) || workers == 1 && ix.nearlySorted() {
		ix.sortAtOnce(pool)
		return
	}
	slabs := min(max(n/slabPoints, 4*workers), maxSlabs)
	s.slabBits = uint(min(bits.Len(uint(len(ix.starts)/slabs)), 16))
	s.slabs = (len(ix.starts)-1)>>s.slabBits + 1
	// Runs should be long enough to stream, and chunks short enough to share and to fit the cache.
	s.chunkBits = uint(min(max(bits.Len(uint(64*s.slabs)), 13), 16))
	chunks := (n-1)>>s.chunkBits + 1
	s.runs, s.records, s.keys = resize(s.runs, chunks*(s.slabs+1)), resize(s.records, n), resize(s.keys, workers)
	for worker := range s.keys {
		s.keys[worker] = resize(s.keys[worker], 1<<s.chunkBits)
	}
	pool.Do(chunks, (*chunkJob)(ix))
	pool.Do(s.slabs, (*slabJob)(ix))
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
	// The keys borrow a column that is filled only once they are spent.
	keys := asInt32(ix.At[0])
	ix.bin(keys, 0)
	clear(ix.starts)
	count(ix.starts, keys)
	asm.Accumulate(ix.starts, 0)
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

// chunkJob turns a chunk of the input into records, sorted by slab.
type chunkJob index

func (j *chunkJob) Task(worker, chunk int) {
	s := &j.sorter
	first := chunk << s.chunkBits
	records := s.records[first:min(first+1<<s.chunkBits, len(s.records))]
	keys, runs, shift := s.keys[worker][:len(records)], s.runs[chunk*(s.slabs+1):][:s.slabs+1], s.slabBits&31
	(*index)(j).bin(keys, first)
	clear(runs)
	for _, key := range keys {
		runs[key>>shift]++
	}
	asm.Accumulate(runs, 0)
	clear(records) // Brings them into the cache in order, which is several times faster than at random.
	// In 2D, z repeats y.
	deal(records, runs, keys, shift, j.in[0][first:], j.in[1][first:], j.in[j.dims-1][first:])
}

func deal(records []record, ends, keys []int32, shift uint, x, y, z []float32) {
	x, y, z, shift = x[:len(keys)], y[:len(keys)], z[:len(keys)], shift&31
	mask := int32(1)<<shift - 1
	for i := len(keys) - 1; i >= 0; i-- {
		end := &ends[keys[i]>>shift]
		at := *end - 1
		*end, records[at] = at, record{x[i], y[i], z[i], uint32(keys[i]&mask)<<16 | uint32(i)}
	}
}

// slabJob sorts one slab.
type slabJob index

// run returns a slab's records from a chunk, and their place in the chunk.
func (s *sorter) run(chunk, slab int) ([]record, int32) {
	ends := s.runs[chunk*(s.slabs+1)+slab:]
	return s.records[chunk<<s.chunkBits:][ends[0]:ends[1]], ends[0]
}

func (j *slabJob) Task(_, slab int) {
	s, chunks := &j.sorter, len(j.sorter.runs)/(j.sorter.slabs+1)
	starts := j.starts[slab<<s.slabBits:]
	starts = starts[:min(1<<s.slabBits, len(starts))]
	clear(starts)
	var lo int32
	for chunk := range chunks {
		records, before := s.run(chunk, slab)
		lo += before
		for i := range records {
			starts[records[i].tag>>16]++
		}
	}
	asm.Accumulate(starts, lo)
	order := j.order[lo:starts[len(starts)-1]]
	clear(order)
	for chunk := chunks - 1; chunk >= 0; chunk-- {
		records, before := s.run(chunk, slab)
		placeRecords(j.order, starts, records, int32(chunk<<s.chunkBits)+before)
	}
	unpack(order, j.At[0][lo:], j.At[1][lo:], j.At[j.dims-1][lo:], s.records, -1<<s.chunkBits)
}

// placeRecords is place for a run of records, which starts at first.
func placeRecords(order, ends []int32, records []record, first int32) {
	for i := len(records) - 1; i >= 0; i-- {
		end := &ends[records[i].tag>>16]
		at := *end - 1
		*end, order[at] = at, first+int32(i)
	}
}

// unpack turns places among the records into positions, and places in the input.
func unpack(order []int32, x, y, z []float32, records []record, chunkMask int32) {
	x, y, z = x[:len(order)], y[:len(order)], z[:len(order)]
	for i, at := range order {
		r := &records[at]
		x[i], y[i], z[i], order[i] = r.x, r.y, r.z, at&chunkMask|int32(r.tag&0xffff)
	}
}
