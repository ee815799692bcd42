package kernels_test

import (
	"math"
	"testing"

	"github.com/viterin/vek/vek32"

	"github.com/shoal/shoal/kernels"
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// lengthVek leaves the lengths in c.dst.
func lengthVek(c *columns, first []float32, rest ...[]float32) {
	vek32.Mul_Into(c.dst, first, first)
	for _, axis := range rest {
		vek32.Add_Inplace(c.dst, vek32.Mul_Into(c.spare, axis, axis))
	}
	vek32.Sqrt_Inplace(c.dst)
}

// After its first round LimitSpeed has little left to do, which favours the loop that branches.
func BenchmarkMotion(b *testing.B) {
	measure(b, []operation{
		{"Integrate2D", func(c *columns) error { return kernels.Integrate2D(c.x, c.y, c.u, c.v, dt) }, peers{
			"go": func(c *columns) {
				x, y, u, v := c.x, c.y[:len(c.x)], c.u[:len(c.x)], c.v[:len(c.x)]
				for i := range x {
					x[i] += dt * u[i]
					y[i] += dt * v[i]
				}
			},
			"gonum": func(c *columns) {
				axpyGonum(c.x, c.u)
				axpyGonum(c.y, c.v)
			},
			"vek": func(c *columns) {
				axpyVek(c, c.x, c.u)
				axpyVek(c, c.y, c.v)
			},
		}},
		{"Length2D", func(c *columns) error { return kernels.Length2D(c.dst, c.x, c.y) }, peers{
			"go": func(c *columns) {
				dst, x, y := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)]
				for i := range dst {
					dst[i] = sqrt(x[i]*x[i] + y[i]*y[i])
				}
			},
			"vek": func(c *columns) { lengthVek(c, c.x, c.y) },
		}},
		{"Normalize2D", func(c *columns) error { return kernels.Normalize2D(c.x, c.y) }, peers{
			"go": func(c *columns) {
				x, y := c.x, c.y[:len(c.x)]
				for i := range x {
					if length := sqrt(x[i]*x[i] + y[i]*y[i]); length > 0 {
						s := 1 / length
						x[i], y[i] = x[i]*s, y[i]*s
					}
				}
			},
			"vek": func(c *columns) {
				lengthVek(c, c.x, c.y)
				vek32.Div_Inplace(c.x, c.dst)
				vek32.Div_Inplace(c.y, c.dst)
			},
		}},
		{"LimitSpeed2D", func(c *columns) error { return kernels.LimitSpeed2D(c.x, c.y, 8) }, peers{
			"go": func(c *columns) {
				x, y := c.x, c.y[:len(c.x)]
				for i := range x {
					if length := sqrt(x[i]*x[i] + y[i]*y[i]); length > 8 {
						s := 8 / length
						x[i], y[i] = x[i]*s, y[i]*s
					}
				}
			},
			"vek": func(c *columns) {
				lengthVek(c, c.x, c.y)
				vek32.MulNumber_Inplace(c.dst, 1.0/8)
				vek32.MaximumNumber_Inplace(c.dst, 1)
				vek32.Div_Inplace(c.x, c.dst)
				vek32.Div_Inplace(c.y, c.dst)
			},
		}},
		{"Integrate3D", func(c *columns) error { return kernels.Integrate3D(c.x, c.y, c.z, c.u, c.v, c.w, dt) }, peers{
			"go": func(c *columns) {
				x, y, z, u, v, w := c.x, c.y[:len(c.x)], c.z[:len(c.x)], c.u[:len(c.x)], c.v[:len(c.x)], c.w[:len(c.x)]
				for i := range x {
					x[i] += dt * u[i]
					y[i] += dt * v[i]
					z[i] += dt * w[i]
				}
			},
			"gonum": func(c *columns) {
				axpyGonum(c.x, c.u)
				axpyGonum(c.y, c.v)
				axpyGonum(c.z, c.w)
			},
			"vek": func(c *columns) {
				axpyVek(c, c.x, c.u)
				axpyVek(c, c.y, c.v)
				axpyVek(c, c.z, c.w)
			},
		}},
		{"Length3D", func(c *columns) error { return kernels.Length3D(c.dst, c.x, c.y, c.z) }, peers{
			"go": func(c *columns) {
				dst, x, y, z := c.dst, c.x[:len(c.dst)], c.y[:len(c.dst)], c.z[:len(c.dst)]
				for i := range dst {
					dst[i] = sqrt(x[i]*x[i] + y[i]*y[i] + z[i]*z[i])
				}
			},
			"vek": func(c *columns) { lengthVek(c, c.x, c.y, c.z) },
		}},
		{"Normalize3D", func(c *columns) error { return kernels.Normalize3D(c.x, c.y, c.z) }, peers{
			"go": func(c *columns) {
				x, y, z := c.x, c.y[:len(c.x)], c.z[:len(c.x)]
				for i := range x {
					if length := sqrt(x[i]*x[i] + y[i]*y[i] + z[i]*z[i]); length > 0 {
						s := 1 / length
						x[i], y[i], z[i] = x[i]*s, y[i]*s, z[i]*s
					}
				}
			},
			"vek": func(c *columns) {
				lengthVek(c, c.x, c.y, c.z)
				vek32.Div_Inplace(c.x, c.dst)
				vek32.Div_Inplace(c.y, c.dst)
				vek32.Div_Inplace(c.z, c.dst)
			},
		}},
		{"LimitSpeed3D", func(c *columns) error { return kernels.LimitSpeed3D(c.x, c.y, c.z, 8) }, peers{
			"go": func(c *columns) {
				x, y, z := c.x, c.y[:len(c.x)], c.z[:len(c.x)]
				for i := range x {
					if length := sqrt(x[i]*x[i] + y[i]*y[i] + z[i]*z[i]); length > 8 {
						s := 8 / length
						x[i], y[i], z[i] = x[i]*s, y[i]*s, z[i]*s
					}
				}
			},
			"vek": func(c *columns) {
				lengthVek(c, c.x, c.y, c.z)
				vek32.MulNumber_Inplace(c.dst, 1.0/8)
				vek32.MaximumNumber_Inplace(c.dst, 1)
				vek32.Div_Inplace(c.x, c.dst)
				vek32.Div_Inplace(c.y, c.dst)
				vek32.Div_Inplace(c.z, c.dst)
			},
		}},
	})
}
