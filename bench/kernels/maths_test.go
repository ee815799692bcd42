package kernels_test

import (
	"math"
	"testing"

	"github.com/viterin/vek/vek32"

	"github.com/shoal/shoal/kernels"
)

// The portable path is a loop over the scalar functions, so it measures those too.
func BenchmarkMaths(b *testing.B) {
	measure(b, []operation{
		{"Sqrt", func(c *columns) error { return kernels.SqrtInto(c.dst, c.u) }, peers{
			"go": func(c *columns) {
				dst, u := c.dst, c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Sqrt(float64(u[i])))
				}
			},
			"vek": func(c *columns) { vek32.Sqrt_Into(c.dst, c.u) },
		}},
		{"Abs", func(c *columns) error { return kernels.AbsInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Abs(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Abs_Into(c.dst, c.x) },
		}},
		{"Floor", func(c *columns) error { return kernels.FloorInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Floor(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Floor_Into(c.dst, c.x) },
		}},
		{"Round", func(c *columns) error { return kernels.RoundInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Round(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Round_Into(c.dst, c.x) },
		}},
		{"Sin", func(c *columns) error { return kernels.SinInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Sin(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Sin_Into(c.dst, c.x) },
		}},
		{"Cos", func(c *columns) error { return kernels.CosInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Cos(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Cos_Into(c.dst, c.x) },
		}},
		{"SinPi", func(c *columns) error { return kernels.SinPiInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Sin(math.Pi * float64(x[i])))
				}
			},
		}},
		{"CosPi", func(c *columns) error { return kernels.CosPiInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Cos(math.Pi * float64(x[i])))
				}
			},
		}},
		{"Exp", func(c *columns) error { return kernels.ExpInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Exp(float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Exp_Into(c.dst, c.x) },
		}},
		{"Log", func(c *columns) error { return kernels.LogInto(c.dst, c.u) }, peers{
			"go": func(c *columns) {
				dst, u := c.dst, c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Log(float64(u[i])))
				}
			},
			"vek": func(c *columns) { vek32.Log_Into(c.dst, c.u) },
		}},
		{"Tanh", func(c *columns) error { return kernels.TanhInto(c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Tanh(float64(x[i])))
				}
			},
		}},
		{"Atan2", func(c *columns) error { return kernels.Atan2Into(c.dst, c.y, c.x) }, peers{
			"go": func(c *columns) {
				dst, x, y := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Atan2(float64(y[i]), float64(x[i])))
				}
			},
		}},
		{"Pow", func(c *columns) error { return kernels.PowInto(c.dst, c.u, c.x) }, peers{
			"go": func(c *columns) {
				dst, u, x := c.dst, c.u[:len(c.dst)], c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = float32(math.Pow(float64(u[i]), float64(x[i])))
				}
			},
			"vek": func(c *columns) { vek32.Pow_Into(c.dst, c.u, c.x) },
		}},
	})
}
