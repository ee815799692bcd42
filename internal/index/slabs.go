package index

import (
	"math/bits"

	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/routines"
	"github.com/shoal/shoal/parallel"
)

// slabs is the memory of a sort in two steps. The bins are divided into slabs, and the input into chunks. Each chunk is
// sorted by slab, and then each slab collects its run from every chunk and sorts that by bin. Both steps scatter only
// within the cache, and neither has a serial part.
type slabs struct {
	chunkBits, slabBits uint // A chunk has 1<<chunkBits points, and a slab 1<<slabBits bins.
	count               int  // Of slabs.

	keys [][]int32 // For each worker, those of a chunk.
	runs []int32   // For each chunk, where each slab's run starts in it, and where the last ends.

	// Between the steps, each point has a tag: its bin in its slab above its place in its chunk, 16 bits each.
	tags, ownTags []int32
	// Unless it is empty, each point's position moves with its tag, since fetching it later would miss the cache.
	carried []position
}

type position struct{ x, y, z float32 }

const (
	slabPoints = 1 << 14
	maxSlabs   = 1 << 10 // Unless that would give a slab more bins than a tag can name.
)

// sortInSlabs is sort in two steps. If local, fetching positions in sorted order will mostly hit the cache.
func (ix *Index) sortInSlabs(pool *parallel.Pool, local bool) {
	s, n := &ix.sorter.slabs, ix.Len()
	wanted := min(max(n/slabPoints, 4*pool.Workers()), maxSlabs)
	s.slabBits = uint(min(bits.Len(uint(len(ix.starts)/wanted)), 16))
	s.count = (len(ix.starts)-1)>>s.slabBits + 1
	// Runs should be long enough to stream, and chunks short enough to share and to fit the cache.
	s.chunkBits = uint(min(max(bits.Len(uint(64*s.count)), 13), 16))
	chunks := (n-1)>>s.chunkBits + 1
	s.runs, s.keys = buffer.Resize(s.runs, chunks*(s.count+1)), buffer.Resize(s.keys, pool.Workers())
	for worker := range s.keys {
		s.keys[worker] = buffer.Resize(s.keys[worker], 1<<s.chunkBits)
	}
	if local {
		s.tags, s.carried = buffer.Int32s(ix.At[0]), s.carried[:0]
	} else {
		s.ownTags, s.carried = buffer.Resize(s.ownTags, n), buffer.Resize(s.carried, n)
		s.tags = s.ownTags
	}
	pool.Do(chunks, (*chunkJob)(ix))
	pool.Do(s.count, (*slabJob)(ix))
	if local {
		ix.gatherFrom(0, pool)
	}
}

// chunkJob sorts a chunk of the input by slab.
type chunkJob Index

func (j *chunkJob) Task(worker, chunk int) {
	s := &j.sorter.slabs
	first := chunk << s.chunkBits
	tags := s.tags[first:min(first+1<<s.chunkBits, len(s.tags))]
	keys, runs, shift := s.keys[worker][:len(tags)], s.runs[chunk*(s.count+1):][:s.count+1], s.slabBits&31
	(*Index)(j).bin(keys, first)
	clear(runs)
	for _, key := range keys {
		runs[key>>shift]++
	}
	routines.Accumulate(runs, 0)
	clear(tags) // Brings them into the cache in order, which is several times faster than at random.
	tagBySlab(tags, runs, keys, shift)
	if len(s.carried) > 0 {
		// In 2D, z repeats y.
		carry(s.carried[first:], tags, j.Input[0][first:], j.Input[1][first:], j.Input[j.Dims-1][first:])
	}
}

// tagBySlab gives each key of a chunk its tag, in the order of the slabs, and turns where each slab ends into where it starts.
func tagBySlab(tags, ends, keys []int32, shift uint) {
	mask := int32(1)<<(shift&31) - 1
	for i := len(keys) - 1; i >= 0; i-- {
		end := &ends[keys[i]>>(shift&31)]
		at := *end - 1
		*end, tags[at] = at, keys[i]&mask<<16|int32(i)
	}
}

func carry(to []position, tags []int32, x, y, z []float32) {
	to, y, z = to[:len(tags)], y[:len(x)], z[:len(x)]
	for i, tag := range tags {
		place := uint16(tag)
		to[i] = position{x[place], y[place], z[place]}
	}
}

// run returns a slab's tags from a chunk, and how many of the chunk's come before them.
func (s *slabs) run(chunk, slab int) (tags []int32, before int32) {
	ends := s.runs[chunk*(s.count+1)+slab:]
	return s.tags[chunk<<s.chunkBits:][ends[0]:ends[1]], ends[0]
}

// slabJob sorts one slab by bin.
type slabJob Index

func (j *slabJob) Task(_, slab int) {
	s := &j.sorter.slabs
	chunks, starts := len(s.runs)/(s.count+1), j.starts[slab<<s.slabBits:]
	starts = starts[:min(1<<s.slabBits, len(starts))]
	clear(starts)
	var lo int32
	for chunk := range chunks {
		tags, before := s.run(chunk, slab)
		lo += before
		for _, tag := range tags {
			starts[uint32(tag)>>16]++
		}
	}
	routines.Accumulate(starts, lo)
	order := j.Order[lo:starts[len(starts)-1]]
	clear(order)
	for chunk := chunks - 1; chunk >= 0; chunk-- {
		tags, before := s.run(chunk, slab)
		if first := int32(chunk << s.chunkBits); len(s.carried) == 0 {
			placeRows(j.Order, starts, tags, first)
		} else {
			placeTags(j.Order, starts, tags, first+before)
		}
	}
	if len(s.carried) > 0 {
		s.unpack(order, j.At[0][lo:], j.At[1][lo:], j.At[j.Dims-1][lo:])
	}
}

// placeRows puts in their bins the points of a run from the chunk that starts at first.
func placeRows(order, ends, tags []int32, first int32) {
	for i := len(tags) - 1; i >= 0; i-- {
		end := &ends[uint32(tags[i])>>16]
		at := *end - 1
		*end, order[at] = at, first+tags[i]&0xffff
	}
}

// placeTags is placeRows for a run that starts at first. It leaves places among the tags, for unpack.
func placeTags(order, ends, tags []int32, first int32) {
	for i := len(tags) - 1; i >= 0; i-- {
		end := &ends[uint32(tags[i])>>16]
		at := *end - 1
		*end, order[at] = at, first+int32(i)
	}
}

// unpack turns places among the tags into positions, and places in the input.
func (s *slabs) unpack(order []int32, x, y, z []float32) {
	x, y, z = x[:len(order)], y[:len(order)], z[:len(order)]
	tags, carried, chunkMask := s.tags, s.carried[:len(s.tags)], int32(-1)<<s.chunkBits
	for i, at := range order {
		p := &carried[at]
		x[i], y[i], z[i], order[i] = p.x, p.y, p.z, at&chunkMask|tags[at]&0xffff
	}
}
