package messaging

import (
	"math/bits"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/parallel"
)

// sorter is the memory of a stable counting sort by bin. Since it is stable, how the work is split leaves no trace.
//
// Input that fits the cache is sorted in one go. Larger input, and any that workers share, is first dealt into slabs of
// consecutive bins, and each slab is then sorted by itself.
type sorter struct {
	keys []int32

	shift   uint    // A slab has 1<<shift bins.
	slabs   int     // How many there are.
	chunk   int     // The input points that one task deals.
	places  []int32 // For each chunk and slab, a count, and then where its next point goes.
	starts  []int32 // Where each slab's points start.
	records []record
	spare   [][]int32 // For each worker.

	sample     [3][]float32
	sampleKeys []int32
}

// record is a dealt point. It moves as a whole, so that dealing touches one cache line and not four.
type record struct {
	x, y, z float32
	row     int32
}

const (
	inCache      = 1 << 18 // Points that are sorted in one go.
	worthSharing = 1 << 15 // Points from which workers share the sort.
	slabPoints   = 1 << 13
	maxSlabs     = 1 << 10
	keyRun       = 1 << 10 // Points whose keys are found at once while dealing.
)

// sort fills At, order and table from in. Points outside the grid come last, in input order.
func (ix *index) sort(pool *parallel.Pool) {
	s, n, workers := &ix.sorter, ix.Len(), pool.Workers()
	ix.table = resize(ix.table, int(ix.grid.Bins())+1)
	if n < worthSharing || n <= inCache && workers == 1 {
		s.keys = resize(s.keys, n)
		ix.bin(s.keys, 0)
		rank(ix.order, s.keys, ix.table, 0, 0)
		for axis, column := range ix.in[:ix.dims] {
			gather(ix.At[axis], column, ix.order)
		}
		return
	}

	wanted := min(max(n/slabPoints, 8*workers), maxSlabs)
	s.shift = uint(bits.Len(uint(len(ix.table) / wanted)))
	s.slabs = (len(ix.table)-1)>>s.shift + 1
	s.chunk = max(n/(4*workers), slabPoints)
	chunks := (n + s.chunk - 1) / s.chunk
	s.places, s.starts, s.records = resize(s.places, chunks*s.slabs), resize(s.starts, s.slabs+1), resize(s.records, n)
	s.spare = resize(s.spare, workers)

	pool.Do(chunks, (*countJob)(ix))
	var total, largest int32
	for slab := range s.slabs {
		s.starts[slab] = total
		for at := slab; at < len(s.places); at += s.slabs {
			s.places[at], total = total, total+s.places[at]
		}
		largest = max(largest, total-s.starts[slab])
	}
	s.starts[s.slabs] = total
	for worker := range s.spare {
		// Any worker may get the largest slab. A giant one is left to whoever does, so that memory stays linear.
		s.spare[worker] = resize(s.spare[worker], min(int(largest), 4*n/workers))
	}
	pool.Do(chunks, (*dealJob)(ix))
	pool.Do(s.slabs, (*slabJob)(ix))
}

// bin finds the keys of the input from first on.
func (ix *index) bin(keys []int32, first int) {
	var z []float32
	if ix.dims == 3 {
		z = ix.in[2][first:]
	}
	ix.grid.Bin(keys, ix.in[0][first:], ix.in[1][first:], z)
}

// rank sets order to the permutation that sorts keys stably. They start at firstKey, and table has an entry for each,
// which it sets to the place where that key starts, counting from offset.
func rank(order, keys, table []int32, firstKey, offset int32) {
	clear(table)
	for _, key := range keys {
		table[key-firstKey]++
	}
	asm.Accumulate(table, offset)
	for i := len(keys) - 1; i >= 0; i-- {
		place := &table[keys[i]-firstKey]
		*place--
		order[*place-offset] = int32(i)
	}
}

func gather[T any](to, from []T, order []int32) {
	to = to[:len(order)]
	for i, at := range order {
		to[i] = from[at]
	}
}

// chunkOf returns a task's part of the input, and its entries of places.
func (s *sorter) chunkOf(task int) (lo, hi int, places []int32) {
	return task * s.chunk, min((task+1)*s.chunk, len(s.records)), s.places[task*s.slabs:][:s.slabs]
}

// countJob counts a chunk's points in each slab.
type countJob index

func (j *countJob) Task(_, task int) {
	var buffer [keyRun]int32
	var counts [maxSlabs]int32 // Private, since the entries of two tasks may share a cache line.
	lo, hi, places := j.sorter.chunkOf(task)
	for shift := j.sorter.shift & 31; lo < hi; lo += keyRun {
		keys := buffer[:min(hi-lo, keyRun)]
		(*index)(j).bin(keys, lo)
		for _, key := range keys {
			counts[key>>shift&(maxSlabs-1)]++
		}
	}
	copy(places, counts[:])
}

// dealJob moves a chunk's points to their slabs. Their keys wait in order.
type dealJob index

func (j *dealJob) Task(_, task int) {
	var buffer [keyRun]int32
	var next [maxSlabs]int32
	lo, hi, places := j.sorter.chunkOf(task)
	copy(next[:], places)
	for ; lo < hi; lo += keyRun {
		keys := buffer[:min(hi-lo, keyRun)]
		(*index)(j).bin(keys, lo)
		j.deal(keys, lo, &next)
	}
}

func (j *dealJob) deal(keys []int32, first int, next *[maxSlabs]int32) {
	// In 2D, z repeats y and is never read back.
	x, y, z := j.in[0][first:][:len(keys)], j.in[1][first:][:len(keys)], j.in[j.dims-1][first:][:len(keys)]
	records, shift := j.sorter.records, j.sorter.shift&31
	dealt := j.order[:len(records)]
	for i, key := range keys {
		place := &next[key>>shift&(maxSlabs-1)]
		at := *place
		*place++
		records[at], dealt[at] = record{x[i], y[i], z[i], int32(first + i)}, key
	}
}

// slabJob sorts one slab.
type slabJob index

func (j *slabJob) Task(worker, slab int) {
	s := &j.sorter
	lo, hi, firstKey := s.starts[slab], s.starts[slab+1], slab<<s.shift
	if int(hi-lo) > cap(s.spare[worker]) {
		s.spare[worker] = resize(s.spare[worker], int(hi-lo))
	}
	local, table := s.spare[worker][:hi-lo], j.table[firstKey:]
	rank(local, j.order[lo:hi], table[:min(1<<s.shift, len(table))], int32(firstKey), lo)

	records, order := s.records[lo:hi], j.order[lo:][:len(local)]
	x, y, z := j.At[0][lo:][:len(local)], j.At[1][lo:][:len(local)], j.At[j.dims-1][lo:][:len(local)]
	for i, at := range local {
		r := &records[at]
		x[i], y[i], z[i], order[i] = r.x, r.y, r.z, r.row
	}
}
