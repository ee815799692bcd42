package kernels_test

import (
	"math"
	"testing"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"github.com/shoal/shoal/kernels"
)

const dt = 0.01

func axpyGonum(y, x []float32) { blas.Saxpy(len(x), dt, x, 1, y, 1) }

func axpyVek(c *columns, y, x []float32) { vek32.Add_Inplace(y, vek32.MulNumber_Into(c.spare, x, dt)) }

func BenchmarkArithmetic(b *testing.B) {
	measure(b, []operation{
		{"Fill", func(c *columns) error { return kernels.Fill(c.dst, 1) }, peers{
			"go": func(c *columns) {
				dst := c.dst
				for i := range dst {
					dst[i] = 1
				}
			},
			"vek": func(c *columns) { vek32.Ones_Into(c.dst, len(c.dst)) },
		}},
		{"Add", func(c *columns) error { return kernels.Add(c.dst, c.x, c.u) }, peers{
			"go": func(c *columns) {
				dst, x, u := c.dst, c.x[:len(c.dst)], c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] + u[i]
				}
			},
			"gonum": func(c *columns) { floats.AddTo(c.dst64, c.x64, c.u64) },
			"vek":   func(c *columns) { vek32.Add_Into(c.dst, c.x, c.u) },
		}},
		{"Sub", func(c *columns) error { return kernels.Sub(c.dst, c.x, c.u) }, peers{
			"go": func(c *columns) {
				dst, x, u := c.dst, c.x[:len(c.dst)], c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] - u[i]
				}
			},
			"gonum": func(c *columns) { floats.SubTo(c.dst64, c.x64, c.u64) },
			"vek":   func(c *columns) { vek32.Sub_Into(c.dst, c.x, c.u) },
		}},
		{"Mul", func(c *columns) error { return kernels.Mul(c.dst, c.x, c.u) }, peers{
			"go": func(c *columns) {
				dst, x, u := c.dst, c.x[:len(c.dst)], c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] * u[i]
				}
			},
			"gonum": func(c *columns) { floats.MulTo(c.dst64, c.x64, c.u64) },
			"vek":   func(c *columns) { vek32.Mul_Into(c.dst, c.x, c.u) },
		}},
		{"Div", func(c *columns) error { return kernels.Div(c.dst, c.x, c.u) }, peers{
			"go": func(c *columns) {
				dst, x, u := c.dst, c.x[:len(c.dst)], c.u[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] / u[i]
				}
			},
			"gonum": func(c *columns) { floats.DivTo(c.dst64, c.x64, c.u64) },
			"vek":   func(c *columns) { vek32.Div_Into(c.dst, c.x, c.u) },
		}},
		{"AddInPlace", func(c *columns) error { return kernels.Add(c.dst, c.dst, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] += x[i]
				}
			},
			"gonum": func(c *columns) { blas.Saxpy(len(c.x), 1, c.x, 1, c.dst, 1) },
			"vek":   func(c *columns) { vek32.Add_Inplace(c.dst, c.x) },
		}},
		{"OffsetInPlace", func(c *columns) error { return kernels.Offset(c.dst, c.dst, dt) }, peers{
			"go": func(c *columns) {
				dst := c.dst
				for i := range dst {
					dst[i] += dt
				}
			},
			"gonum": func(c *columns) { floats.AddConst(dt, c.dst64) },
			"vek":   func(c *columns) { vek32.AddNumber_Inplace(c.dst, dt) },
		}},
		{"ScaleInPlace", func(c *columns) error { return kernels.Scale(c.dst, c.dst, -1) }, peers{
			"go": func(c *columns) {
				dst := c.dst
				for i := range dst {
					dst[i] *= -1
				}
			},
			"gonum": func(c *columns) { blas.Sscal(len(c.dst), -1, c.dst, 1) },
			"vek":   func(c *columns) { vek32.MulNumber_Inplace(c.dst, -1) },
		}},
		{"Axpy", func(c *columns) error { return kernels.Axpy(c.dst, dt, c.x) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] += dt * x[i]
				}
			},
			"gonum": func(c *columns) { axpyGonum(c.dst, c.x) },
			"vek":   func(c *columns) { axpyVek(c, c.dst, c.x) },
		}},
		{"Lerp", func(c *columns) error { return kernels.LerpInto(c.dst, c.x, c.y, dt) }, peers{
			"go": func(c *columns) {
				dst, x, y := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] + dt*(y[i]-x[i])
				}
			},
			"vek": func(c *columns) {
				vek32.MulNumber_Inplace(vek32.Sub_Into(c.dst, c.y, c.x), dt)
				vek32.Add_Inplace(c.dst, c.x)
			},
		}},
		{"Clamp", func(c *columns) error { return kernels.ClampInto(c.dst, c.x, -5, 5) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = min(max(x[i], -5), 5)
				}
			},
			"vek": func(c *columns) { vek32.MinimumNumber_Inplace(vek32.MaximumNumber_Into(c.dst, c.x, -5), 5) },
		}},
		{"Wrap", func(c *columns) error { return kernels.WrapInto(c.dst, c.x, 10) }, peers{
			"go": func(c *columns) {
				dst, x := c.dst, c.x[:len(c.dst)]
				for i := range dst {
					dst[i] = x[i] - 10*float32(math.Floor(float64(x[i]/10)))
				}
			},
		}},
		{"Min", func(c *columns) error { return kernels.MinInto(c.dst, c.x, c.y) }, peers{
			"go": func(c *columns) {
				dst, x, y := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					dst[i] = min(x[i], y[i])
				}
			},
			"vek": func(c *columns) { vek32.Minimum_Into(c.dst, c.x, c.y) },
		}},
		{"Max", func(c *columns) error { return kernels.MaxInto(c.dst, c.x, c.y) }, peers{
			"go": func(c *columns) {
				dst, x, y := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					dst[i] = max(x[i], y[i])
				}
			},
			"vek": func(c *columns) { vek32.Maximum_Into(c.dst, c.x, c.y) },
		}},
	})
}

func BenchmarkMasks(b *testing.B) {
	measure(b, []operation{
		{"Less", func(c *columns) error { return kernels.Less(c.out, c.x, c.y) }, peers{
			"go": func(c *columns) {
				out, x, y := c.out, c.x[:len(c.out)], c.y[:len(c.out)]
				for i := range out {
					out[i] = x[i] < y[i]
				}
			},
			"vek": func(c *columns) { vek32.Lt_Into(c.out, c.x, c.y) },
		}},
		{"LessEqual", func(c *columns) error { return kernels.LessEqual(c.out, c.x, c.y) }, peers{
			"go": func(c *columns) {
				out, x, y := c.out, c.x[:len(c.out)], c.y[:len(c.out)]
				for i := range out {
					out[i] = x[i] <= y[i]
				}
			},
			"vek": func(c *columns) { vek32.Lte_Into(c.out, c.x, c.y) },
		}},
		{"Equal", func(c *columns) error { return kernels.Equal(c.out, c.x, c.y) }, peers{
			"go": func(c *columns) {
				out, x, y := c.out, c.x[:len(c.out)], c.y[:len(c.out)]
				for i := range out {
					out[i] = x[i] == y[i]
				}
			},
			"vek": func(c *columns) { vek32.Eq_Into(c.out, c.x, c.y) },
		}},
		{"Below", func(c *columns) error { return kernels.Below(c.out, c.x, 1) }, peers{
			"go": func(c *columns) {
				out, x := c.out, c.x[:len(c.out)]
				for i := range out {
					out[i] = x[i] < 1
				}
			},
			"vek": func(c *columns) { vek32.LtNumber_Into(c.out, c.x, 1) },
		}},
		{"Above", func(c *columns) error { return kernels.Above(c.out, c.x, 1) }, peers{
			"go": func(c *columns) {
				out, x := c.out, c.x[:len(c.out)]
				for i := range out {
					out[i] = x[i] > 1
				}
			},
			"vek": func(c *columns) { vek32.GtNumber_Into(c.out, c.x, 1) },
		}},
		{"Within", func(c *columns) error { return kernels.Within(c.out, c.x, -5, 5) }, peers{
			"go": func(c *columns) {
				out, x := c.out, c.x[:len(c.out)]
				for i := range out {
					out[i] = -5 <= x[i] && x[i] <= 5
				}
			},
		}},
		{"Select", func(c *columns) error { return kernels.Select(c.dst, c.mask, c.x, c.y) }, peers{
			"go": func(c *columns) {
				dst, mask, x, y := c.dst, c.mask[:len(c.dst)], c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					if mask[i] {
						dst[i] = x[i]
					} else {
						dst[i] = y[i]
					}
				}
			},
		}},
	})
}
