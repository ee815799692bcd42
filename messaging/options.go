package messaging

import (
	"fmt"
	"math"
)

// Option configures a spatial list.
type Option interface{ apply(c *config) error }

type config struct {
	dims     int
	axes     [3]axis
	capacity int
}

func newConfig(dims int, options []Option) (config, error) {
	c := config{dims: dims, axes: [3]axis{openAxis(), openAxis(), openAxis()}}
	for _, option := range options {
		if err := option.apply(&c); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Capacity is an option that makes room for that many messages at construction. A list still grows past it.
type Capacity int

func (n Capacity) apply(c *config) error {
	if n < 0 || n > MaxMessages {
		return fmt.Errorf("%w: %d is outside [0, %d]", ErrInvalidCapacity, n, MaxMessages)
	}
	c.capacity = int(n)
	return nil
}

// Periodic wraps every axis, over [0, size). It takes one size for each of the list's axes.
func Periodic(sizes ...float32) Option { return periodic(sizes) }

type periodic []float32

func (sizes periodic) apply(c *config) error {
	if len(sizes) != c.dims {
		return fmt.Errorf("%w: %d sizes for a list of %d axes", ErrInvalidBox, len(sizes), c.dims)
	}
	for axis, size := range sizes {
		if err := PeriodicAxis(axis, 0, size).apply(c); err != nil {
			return err
		}
	}
	return nil
}

// PeriodicAxis wraps one axis (0 for x, 1 for y, 2 for z) over [lo, lo+size).
func PeriodicAxis(axis int, lo, size float32) Option { return periodicAxis{axis, lo, size} }

type periodicAxis struct {
	axis     int
	lo, size float32
}

func (p periodicAxis) apply(c *config) error {
	if p.axis < 0 || p.axis >= c.dims {
		return fmt.Errorf("%w: axis %d, in a list whose axes are 0 to %d", ErrInvalidBox, p.axis, c.dims-1)
	}
	name := axisNames[p.axis]
	switch {
	case !validLength(p.size):
		return fmt.Errorf("%w: its size along %c is %v, outside %s", ErrInvalidBox, name, p.size, validLengths)
	case !(math.Abs(float64(p.lo)) <= maxLength):
		return fmt.Errorf("%w: it starts at %c = %v, outside [-2^60, 2^60]", ErrInvalidBox, name, p.lo)
	case p.lo+p.size == p.lo:
		return fmt.Errorf("%w: its size along %c, %v, is lost in rounding beside its start, %v", ErrInvalidBox, name, p.size, p.lo)
	}
	c.axes[p.axis] = wrappedAxis(p.lo, p.size)
	return nil
}

// A list's radius and box lie in this range, where their squares are ordinary float32 values.
const (
	minLength, maxLength = 0x1p-60, 0x1p60
	validLengths         = "[2^-60, 2^60]"
)

func validLength(v float32) bool { return v >= minLength && v <= maxLength }
