package scanner

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/tiling"
	"github.com/shoal/shoal/parallel"
)

// Source is an index as rules search it. It implements [tiling.Search].
type Source struct {
	Index index.Index

	readers [4]*index.Index // By their number of axes: sorts readers that are not where the points are.
	finite  [3][]float32    // Copies of readers' columns, without the values that are not finite.
	equal   equalJob
}

// Len implements [tiling.Search].
func (s *Source) Len() int {
	if !s.Index.Built() {
		return 0
	}
	return s.Index.Len()
}

// NewScanner implements [tiling.Search].
func (s *Source) NewScanner() tiling.Scanner { return &Scanner{ix: &s.Index} }

// Order implements [tiling.Search]. It reads the columns that the index was built from, so they must be as they were.
func (s *Source) Order(x, y, z []float32, pool *parallel.Pool) tiling.Order {
	ix := &s.Index
	at, dims := [3][]float32{x, y, z}, ix.Dims
	if z == nil || dims == 2 {
		at[2], dims = nil, 2
	}
	if s.equal.run(ix.Input, at, pool) {
		return tiling.Order{Rows: ix.Order, At: ix.At}
	}
	r := s.readers[dims]
	if r == nil {
		// Readers are sorted where they are, unwrapped, so that the sorted columns hold their very bits.
		r = new(index.Index)
		if err := r.Init(index.Unbounded(dims), ix.Radius); err != nil {
			panic(err) // The index itself was made with this radius.
		}
		s.readers[dims] = r
	}
	if r.Build(at, pool) == nil {
		return tiling.Order{Rows: r.Order, At: r.At}
	}
	// Some position is not finite. Its agent may never ask, so put it anywhere.
	for axis, column := range at[:dims] {
		s.finite[axis] = append(s.finite[axis][:0], column...)
		at[axis] = s.finite[axis]
		for i, v := range column {
			if !index.Finite(v) {
				at[axis][i] = 0
			}
		}
	}
	if err := r.Build(at, pool); err != nil {
		panic(err)
	}
	return tiling.Order{Rows: r.Order}
}

// equalJob tells whether two sets of columns hold the same bits.
type equalJob struct {
	a, b   [3][]float32
	differ atomic.Bool
}

func (j *equalJob) run(a, b [3][]float32, pool *parallel.Pool) bool {
	if !slices.EqualFunc(a[:], b[:], func(p, q []float32) bool { return len(p) == len(q) }) {
		return false
	}
	j.a, j.b = a, b
	j.differ.Store(false)
	pool.Do(block.Count(len(a[0])), j)
	return !j.differ.Load()
}

func (j *equalJob) Task(_, task int) {
	for axis, column := range j.a {
		if len(column) == 0 || j.differ.Load() {
			continue
		}
		if !bytes.Equal(buffer.Bytes(block.Of(column, task)), buffer.Bytes(block.Of(j.b[axis], task))) {
			j.differ.Store(true)
		}
	}
}
