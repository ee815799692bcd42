package step

import (
	"io"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/codec"
	"github.com/shoal/shoal/internal/memory"
)

const (
	// foldBlock is the number of values under one node of the tree. It is part of the same-bits contract.
	foldBlock = 1024
	// foldBlocksPerTask makes a worker's share, some 10 µs, worth handing over.
	foldBlocksPerTask = 32
)

// folder combines at most foldBlock values in a fixed order.
type folder[R any] interface {
	fold(values []R) R
	// of returns the result that reads as v.
	of(v int32) R
}

// The folders are called only through a type parameter, which linters do not count as a use.
var _, _, _ = adder[int64].fold, least[int64].fold, greatest[int64].fold
var _, _, _ = adder[int64].of, least[int64].of, greatest[int64].of

// reduction is the port behind a total: a column that agents fill, and the tree that folds it.
type reduction[R any, F folder[R]] struct {
	rows   Column[R] `slot:"rows"` // Empty outside its step. Zero up to its capacity, unless dirty.
	blocks []R       // The fold of each block of rows.
	result R         `slot:"result"`
	filled bool      // A step has given it a result.
	dirty  bool      // A step began and did not end.

	before       R // The result and the flag that the last End replaced.
	filledBefore bool
}

// Link implements [Port]. A total has no list.
func (r *reduction[R, F]) Link() (Link, error) { return Link{}, nil }

// Begin implements [Port].
func (r *reduction[R, F]) Begin(s *Scope) error {
	if r.dirty {
		clear(r.rows)
	}
	r.rows = memory.Resize(r.rows, len(s.IDs))
	r.dirty = true
	return nil
}

// End implements [Port].
func (r *reduction[R, F]) End(s *Scope) error {
	n := (len(r.rows) + foldBlock - 1) / foldBlock
	r.blocks = slices.Grow(r.blocks[:0], n)[:n]
	s.Pool.Do((n+foldBlocksPerTask-1)/foldBlocksPerTask, (*foldJob[R, F])(r))
	r.rows, r.dirty = r.rows[:0], false

	var f F
	level := r.blocks
	for len(level) > foldBlock {
		above := level[:0]
		for i := 0; i < len(level); i += foldBlock {
			above = append(above, f.fold(level[i:min(i+foldBlock, len(level))]))
		}
		level = above
	}
	r.before, r.filledBefore = r.result, r.filled
	r.result, r.filled = f.fold(level), true
	return nil
}

// Undo implements [Port].
func (r *reduction[R, F]) Undo(*Scope) { r.result, r.filled = r.before, r.filledBefore }

// IsFilled reports whether a step has given the total a result.
func (r *reduction[R, F]) IsFilled() bool { return r.filled }

// StandIn makes a total that is not filled read as v. Zero is what it reads as otherwise.
func (r *reduction[R, F]) StandIn(v int32) {
	var f F
	r.result = f.of(v)
}

// SaveState implements [State]. It writes a slice of the result, which is empty until the total is filled.
func (r *reduction[R, F]) SaveState(w io.Writer) error {
	if !r.filled {
		return codec.WriteSlice[R](w, nil)
	}
	return codec.WriteValue(w, r.result)
}

// LoadState implements [State].
func (r *reduction[R, F]) LoadState(from io.Reader) error {
	results, err := codec.ReadSlice[R](from, 1)
	if err != nil {
		return err
	}
	if r.filled = len(results) == 1; r.filled {
		r.result = results[0]
	} else {
		r.StandIn(0)
	}
	return nil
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

func (adder[T]) of(v int32) T { return T(v) }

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

func (least[T]) of(v int32) extreme[T] { return extreme[T]{T(v), v != 0} }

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

func (greatest[T]) of(v int32) extreme[T] { return least[T]{}.of(v) }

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
