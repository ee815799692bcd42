package kernels_test

import (
	"slices"
	"testing"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/shoal/shoal/kernels"
)

var blas gonum.Implementation

func sumLoop(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func BenchmarkReductions(b *testing.B) {
	measure(b, []operation{
		{"Sum", func(c *columns) error { c.value = kernels.Sum(c.x); return nil }, peers{
			"go":    func(c *columns) { c.value = sumLoop(c.x) },
			"gonum": func(c *columns) { c.value = float32(floats.Sum(c.x64)) },
			"vek":   func(c *columns) { c.value = vek32.Sum(c.x) },
		}},
		{"Dot", func(c *columns) (err error) { c.value, err = kernels.Dot(c.x, c.u); return err }, peers{
			"go": func(c *columns) {
				sum, u := float32(0), c.u[:len(c.x)]
				for i, v := range c.x {
					sum += v * u[i]
				}
				c.value = sum
			},
			"gonum": func(c *columns) { c.value = blas.Sdot(len(c.x), c.x, 1, c.u, 1) },
			"vek":   func(c *columns) { c.value = vek32.Dot(c.x, c.u) },
		}},
		{"Mean", func(c *columns) error { c.value = kernels.Mean(c.x); return nil }, peers{
			"go":    func(c *columns) { c.value = sumLoop(c.x) / float32(len(c.x)) },
			"gonum": func(c *columns) { c.value = float32(stat.Mean(c.x64, nil)) },
			"vek":   func(c *columns) { c.value = vek32.Mean(c.x) },
		}},
		{"MeanVariance", func(c *columns) error { _, c.value = kernels.MeanVariance(c.x); return nil }, peers{
			"go": func(c *columns) {
				mean, squares := sumLoop(c.x)/float32(len(c.x)), float32(0)
				for _, v := range c.x {
					squares += (v - mean) * (v - mean)
				}
				c.value = squares / float32(len(c.x))
			},
			"gonum": func(c *columns) { c.value = float32(stat.PopVariance(c.x64, nil)) },
		}},
		{"MinOf", func(c *columns) error { c.value = kernels.MinOf(c.x); return nil }, peers{
			"go": func(c *columns) {
				least := c.x[0]
				for _, v := range c.x {
					if v < least {
						least = v
					}
				}
				c.value = least
			},
			"gonum": func(c *columns) { c.value = float32(floats.Min(c.x64)) },
			"vek":   func(c *columns) { c.value = vek32.Min(c.x) },
		}},
		{"MaxOf", func(c *columns) error { c.value = kernels.MaxOf(c.u); return nil }, peers{
			"go":    func(c *columns) { c.value = slices.Max(c.u) },
			"gonum": func(c *columns) { c.value = float32(floats.Max(c.u64)) },
			"vek":   func(c *columns) { c.value = vek32.Max(c.u) },
		}},
		{"Extent", func(c *columns) error { c.value, _ = kernels.Extent(c.x); return nil }, peers{
			"go":  func(c *columns) { c.value = slices.Max(c.x) - slices.Min(c.x) },
			"vek": func(c *columns) { c.value = vek32.Max(c.x) - vek32.Min(c.x) },
		}},
		{"Count", func(c *columns) error { c.count = kernels.Count(c.mask); return nil }, peers{
			"go": func(c *columns) {
				n := 0
				for _, set := range c.mask {
					if set {
						n++
					}
				}
				c.count = n
			},
			"vek": func(c *columns) { c.count = vek32.Count(c.mask) },
		}},
		{"Compact", func(c *columns) (err error) { c.count, err = kernels.Compact(c.dst, c.x, c.mask); return err }, peers{
			"go": func(c *columns) {
				kept, mask := c.dst[:0], c.mask[:len(c.x)]
				for i, v := range c.x {
					if mask[i] {
						kept = append(kept, v)
					}
				}
				c.count = len(kept)
			},
			"vek": func(c *columns) { c.count = len(vek32.Select_Into(c.dst, c.x, c.mask)) },
		}},
	})
}
