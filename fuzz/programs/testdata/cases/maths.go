package cases

import (
	"math"

	"github.com/shoal/shoal/kernels"
)

// Each operand of a fused product is in turn constant, shared, needed again, and carried round a loop.
//
//shoal:kernel Fused
func fused(x, y []float32, u, v []float64, k float32) {
	for i := range x {
		a, b, c, d := x[i], y[i], u[i], v[i]
		for range 20 {
			a = kernels.FMA(a, k, kernels.FMA(b+1, a, 2)) - kernels.FMA(3, b, a)
			c = math.FMA(c*0.5, d, math.FMA(d, d, d)) + math.FMA(float64(k), 0.1, c)
		}
		x[i], u[i] = a+kernels.FMA(1+0x1p-23, 1-0x1p-23, -1), c+math.FMA(0.1, 10, -1)
	}
}
