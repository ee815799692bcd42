package messaging

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/periodic"
)

// Option configures a spatial list or a [Search].
type Option interface{ apply(c *index.Config) error }

func newConfig(dims int, options []Option) (index.Config, error) {
	c := index.Unbounded(dims)
	for _, option := range options {
		if err := option.apply(&c); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Capacity is an option that makes room for that many messages at construction. A list still grows past it.
type Capacity int

func (n Capacity) apply(c *index.Config) error {
	if n < 0 || n > MaxMessages {
		return fmt.Errorf("%w: %d is outside [0, %d]", ErrInvalidCapacity, n, MaxMessages)
	}
	c.Capacity = int(n)
	return nil
}

// capacityOf returns the last of the capacities, or zero. It panics on one that is invalid.
func capacityOf(capacities []Capacity) int {
	var c index.Config
	for _, n := range capacities {
		must(n.apply(&c))
	}
	return c.Capacity
}

// Periodic wraps every axis, over [0, size). It takes one size for each of the list's axes.
func Periodic(sizes ...float32) Option { return periodicBox(sizes) }

type periodicBox []float32

func (sizes periodicBox) apply(c *index.Config) error {
	if err := checkSizes(c.Dims, sizes); err != nil {
		return err
	}
	for axis, size := range sizes {
		c.Axes[axis] = periodic.Over(0, size)
	}
	return nil
}

// PeriodicAxis wraps one axis (0 for x, 1 for y, 2 for z) over [lo, lo+size).
func PeriodicAxis(axis int, lo, size float32) Option { return periodicAxis{axis, lo, size} }

type periodicAxis struct {
	axis     int
	lo, size float32
}

func (p periodicAxis) apply(c *index.Config) error {
	err := checkAxis(c.Dims, p.axis, p.lo, p.size)
	if err == nil {
		c.Axes[p.axis] = periodic.Over(p.lo, p.size)
	}
	return err
}

func checkSizes[F index.Float](dims int, sizes []F) error {
	if len(sizes) != dims {
		return fmt.Errorf("%w: %d sizes for a list of %d axes", ErrInvalidBox, len(sizes), dims)
	}
	for axis, size := range sizes {
		if err := checkAxis(dims, axis, 0, size); err != nil {
			return err
		}
	}
	return nil
}

func checkAxis[F index.Float](dims, axis int, lo, size F) error {
	if axis < 0 || axis >= dims {
		return fmt.Errorf("%w: axis %d, in a list whose axes are 0 to %d", ErrInvalidBox, axis, dims-1)
	}
	name := index.AxisNames[axis]
	switch {
	case !index.ValidLength(size):
		return fmt.Errorf("%w: its size along %c is %v, outside %s", ErrInvalidBox, name, size, index.ValidLengths)
	case !(math.Abs(float64(lo)) <= index.MaxLength):
		return fmt.Errorf("%w: it starts at %c = %v, outside [-2^60, 2^60]", ErrInvalidBox, name, lo)
	case lo+size == lo:
		return fmt.Errorf("%w: its size along %c, %v, is lost in rounding beside its start, %v", ErrInvalidBox, name, size, lo)
	}
	return nil
}
