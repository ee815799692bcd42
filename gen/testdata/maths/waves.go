// Package waves uses package math, and does not import kernels.
package waves

import "math"

//shoal:kernel Sine
func sine(dst, x []float64) {
	for i := range x {
		dst[i] = math.Sin(x[i])
	}
}

//shoal:kernel Both
func both(dst, x []float64) {
	for i := range x {
		dst[i] = math.Sin(x[i]) + math.Cos(x[i])
	}
}

//shoal:kernel NarrowSine
func narrowSine(dst, x []float32) {
	for i := range x {
		dst[i] = float32(math.Sin(float64(x[i])))
	}
}

//shoal:kernel NarrowBoth
func narrowBoth(dst, x []float32) {
	for i := range x {
		dst[i] = float32(math.Sin(float64(x[i]))) + float32(math.Cos(float64(x[i])))
	}
}

//shoal:kernel Square
func square(dst, x []float32) {
	for i := range x {
		dst[i] = float32(math.Pow(float64(x[i]), 2))
	}
}
