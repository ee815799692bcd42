// Package precise searches float64 positions with the float32 index.
//
// The index holds coarse positions: float32 offsets from an origin among the points. A query asks it with a radius that
// allows for their rounding, and then decides each candidate in float64. So the coarse positions set only the speed and the order.
package precise

import (
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/internal/block"
	"github.com/shoal/shoal/internal/buffer"
	"github.com/shoal/shoal/internal/countsort"
	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/periodic"
	"github.com/shoal/shoal/parallel"
)

// Config is a box, and the configuration of the index that goes with it.
type Config struct {
	Coarse index.Config
	axes   [3]Axis
}

// Unbounded returns the configuration of open space.
func Unbounded(dims int) Config {
	inf := math.Inf(1)
	open := Axis{Lo: -math.MaxFloat64, end: inf, Size: inf, half: inf}
	return Config{index.Unbounded(dims), [3]Axis{open, open, open}}
}

// SetPeriodic wraps an axis over [lo, lo+size).
func (c *Config) SetPeriodic(axis int, lo, size float64) {
	c.axes[axis] = Axis{Lo: lo, end: lo + size, Size: size, half: size / 2, origin: lo}
	c.Coarse.Axes[axis] = periodic.Over(0, float32(size))
}

// Wraps reports whether the axis is periodic.
func (a *Axis) Wraps() bool { return Finite(a.Size) }

// Points are the float64 side of an index.
type Points struct {
	Frame
	Dims   int
	Sorted [3][]float64 `slot:"sorted"` // The wrapped positions, in the index's order.

	job job
}

// Init sets the box, and drops the points.
func (p *Points) Init(c Config) {
	*p = Points{Frame: Frame{Axes: c.axes, slack: index.MinLength}, Dims: c.Coarse.Dims}
	for _, a := range c.axes {
		if a.Wraps() {
			p.slack += float64(a.Size * 0x1p-21)
		}
	}
}

// FirstInvalid returns the first of the positions, from base on, that is not finite, and its fault.
func FirstInvalid(at *[3][]float64, base int) (int, error) {
	first := len(at[0])
	for _, column := range at {
		if column == nil {
			continue
		}
		if i := slices.IndexFunc(column[base:first], func(v float64) bool { return !Finite(v) }); i >= 0 {
			first = base + i
		}
	}
	if first == len(at[0]) {
		return 0, nil
	}
	return first, index.CheckPosition(index.PointAt(at, first))
}

// WrapAll brings finite positions into the box, in place, from base on.
func (p *Points) WrapAll(at *[3][]float64, base int) {
	for axis, column := range at[:p.Dims] {
		if a := &p.Axes[axis]; a.Wraps() {
			for i, v := range column[base:] {
				column[base+i] = a.Wrap(v)
			}
		}
	}
}

// Copy sets to to the wrapped positions of from, or fails and changes nothing.
func (p *Points) Copy(to, from *[3][]float64) error {
	if n := len(from[0]); n > index.MaxPoints {
		return fmt.Errorf("%w: %d, where an index holds %d", index.ErrTooManyPoints, n, index.MaxPoints)
	}
	if i, err := FirstInvalid(from, 0); err != nil {
		return fmt.Errorf("point %d: %w", i, err)
	}
	for axis, column := range from[:p.Dims] {
		to[axis] = buffer.Resize(to[axis], len(column))
		copy(to[axis], column)
	}
	p.WrapAll(to, 0)
	return nil
}

// Centre puts the origin of each open axis at the median of a sample of the points, which outliers do not move.
func (p *Points) Centre(at *[3][]float64) {
	for axis, column := range at[:p.Dims] {
		if a := &p.Axes[axis]; !a.Wraps() {
			var room [63]float64
			sample := room[:min(len(room), len(column))]
			for i := range sample {
				sample[i] = column[index.SampleRow(i, len(column))]
			}
			slices.Sort(sample)
			a.origin = room[len(sample)/2]
		}
	}
}

// Coarsen sets to to the coarse form of wrapped positions.
func (p *Points) Coarsen(to *[3][]float32, at *[3][]float64, pool *parallel.Pool) {
	for axis, column := range at[:p.Dims] {
		to[axis] = buffer.Resize(to[axis], len(column))
	}
	p.job = job{at: *at, coarse: *to}
	pool.Do(block.Count(len(at[0])), (*coarsenJob)(p))
}

// Arrange copies wrapped positions into the order in which the index has put their coarse forms.
func (p *Points) Arrange(at *[3][]float64, order []int32, pool *parallel.Pool) {
	for axis := range p.Dims {
		p.Sorted[axis] = buffer.Resize(p.Sorted[axis], len(order))
	}
	p.job = job{at: *at, order: order}
	pool.Do(block.Count(len(order)), (*arrangeJob)(p))
}

// job holds the arguments of the call that the workers are sharing.
type job struct {
	at     [3][]float64
	coarse [3][]float32
	order  []int32
}

type (
	coarsenJob Points
	arrangeJob Points
)

func (p *coarsenJob) Task(_, task int) {
	for axis, a := range p.Axes[:p.Dims] {
		to := block.Of(p.job.coarse[axis], task)
		for i, v := range block.Of(p.job.at[axis], task) {
			to[i] = a.Coarse(v)
		}
	}
}

func (p *arrangeJob) Task(_, task int) {
	for axis := range p.Dims {
		countsort.Gather(block.Of(p.Sorted[axis], task), p.job.at[axis], block.Of(p.job.order, task))
	}
}
