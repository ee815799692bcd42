package messaging

import "github.com/shoal/shoal/internal/precise"

// Option64 configures a list or a search of float64 positions. It is a [Capacity], [Periodic64] or [PeriodicAxis64].
type Option64 interface{ apply64(c *precise.Config) error }

func newConfig64(dims int, options []Option64) (precise.Config, error) {
	c := precise.Unbounded(dims)
	for _, option := range options {
		if err := option.apply64(&c); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (n Capacity) apply64(c *precise.Config) error { return n.apply(&c.Coarse) }

// Periodic64 is [Periodic] in float64.
func Periodic64(sizes ...float64) Option64 { return periodicBox64(sizes) }

type periodicBox64 []float64

func (sizes periodicBox64) apply64(c *precise.Config) error {
	if err := checkSizes(c.Coarse.Dims, sizes); err != nil {
		return err
	}
	for axis, size := range sizes {
		c.SetPeriodic(axis, 0, size)
	}
	return nil
}

// PeriodicAxis64 is [PeriodicAxis] in float64.
func PeriodicAxis64(axis int, lo, size float64) Option64 { return periodicAxis64{axis, lo, size} }

type periodicAxis64 struct {
	axis     int
	lo, size float64
}

func (p periodicAxis64) apply64(c *precise.Config) error {
	err := checkAxis(c.Coarse.Dims, p.axis, p.lo, p.size)
	if err == nil {
		c.SetPeriodic(p.axis, p.lo, p.size)
	}
	return err
}
