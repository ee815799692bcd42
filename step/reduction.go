package step

import (
	"io"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/codec"
)

const (
	// foldBlock is the number of values under one node of the tree. It is part of the same-bits contract.
	foldBlock = 1024
	// foldBlocksPerTask makes a worker's share, some 10 µs, worth handing over.
	foldBlocksPerTask = 32
)

// folder combines at most foldBlock values in a fixed order.
type folder[R any] interface{ fold(values []R) R }

// The folders are called only through a type parameter, which linters do not count as a use.
var _, _, _ = adder[int64].fold, least[int64].fold, greatest[int64].fold

// reduction is the port behind a total: a column that agents fill, and the tree that folds it.
type reduction[R any, F folder[R]] struct {
	rows   Column[R] // Zero up to its capacity, unless dirty.
	blocks []R       // The fold of each block of rows.
	result R
	dirty  bool // A step began and did not end.
}

// Link implements [Port]. A total has no list.
func (r *reduction[R, F]) Link() (Link, error) { return Link{}, nil }

// Begin implements [Port].
func (r *reduction[R, F]) Begin(s *Scope) error {
	if r.dirty {
		clear(r.rows)
	}
	r.rows = slices.Grow(r.rows[:0], len(s.IDs))[:len(s.IDs)]
	r.dirty = true
	return nil
}

// End implements [Port].
func (r *reduction[R, F]) End(s *Scope) error {
	n := (len(r.rows) + foldBlock - 1) / foldBlock
	r.blocks = slices.Grow(r.blocks[:0], n)[:n]
	s.Pool.Do((n+foldBlocksPerTask-1)/foldBlocksPerTask, (*foldJob[R, F])(r))
	r.dirty = false

	var f F
	level := r.blocks
	for len(level) > foldBlock {
		above := level[:0]
		for i := 0; i < len(level); i += foldBlock {
			above = append(above, f.fold(level[i:min(i+foldBlock, len(level))]))
		}
		level = above
	}
	r.result = f.fold(level)
	return nil
}

// SaveState implements [State].
func (r *reduction[R, F]) SaveState(w io.Writer) error { return codec.WriteValue(w, r.result) }

// LoadState implements [State].
func (r *reduction[R, F]) LoadState(from io.Reader) error {
	result, err := codec.ReadValue[R](from)
	if err == nil {
		r.result = result
	}
	return err
}

// foldJob keeps the workers' entry point out of a total's methods.
type foldJob[R any, F folder[R]] reduction[R, F]

func (j *foldJob[R, F]) Task(_, task int) {
	var f F
	for b := task * foldBlocksPerTask; b < min((task+1)*foldBlocksPerTask, len(j.blocks)); b++ {
		block := j.rows[b*foldBlock : min((b+1)*foldBlock, len(j.rows))]
		j.blocks[b] = f.fold(block)
		clear(block) // For the next step, while the block is in cache.
	}
}

type adder[T int64 | float64] struct{}

func (adder[T]) fold(values []T) T {
	var a, b, c, d, e, f, g, h T // Eight chains hide the latency of an addition.
	for ; len(values) >= 8; values = values[8:] {
		a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
		e, f, g, h = e+values[4], f+values[5], g+values[6], h+values[7]
	}
	for _, v := range values {
		a += v
	}
	return oneNaN(((a + b) + (c + d)) + ((e + f) + (g + h)))
}

type least[T Ordered] struct{}

func (least[T]) fold(values []extreme[T]) (best extreme[T]) {
	for _, v := range values {
		// Nearly every value loses the plain comparison, which is far cheaper than min.
		if loses := best.Found && v.Value > best.Value; v.Found && !loses {
			best = best.lowered(v.Value)
		}
	}
	best.Value = oneNaN(best.Value)
	return best
}

type greatest[T Ordered] struct{}

func (greatest[T]) fold(values []extreme[T]) (best extreme[T]) {
	for _, v := range values {
		if loses := best.Found && v.Value < best.Value; v.Found && !loses {
			best = best.raised(v.Value)
		}
	}
	best.Value = oneNaN(best.Value)
	return best
}

// oneNaN gives every NaN the same bits, since CPUs differ in the ones that they produce.
func oneNaN[T Ordered](v T) T {
	if math.IsNaN(float64(v)) {
		return T(math.NaN())
	}
	return v
}
