package wave

import "math"

//shoal:kernel Wave
func wave(x []float64) {
	for i := range x {
		x[i] = math.Gamma(x[i])
	}
}
