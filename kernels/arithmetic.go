package kernels

// Fill sets dst[i] = value.
//
//shoal:kernel Fill
func fill(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

// Add sets dst[i] = a[i] + b[i].
//
//shoal:kernel Add
func add(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Sub sets dst[i] = a[i] - b[i].
//
//shoal:kernel Sub
func sub(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

// Mul sets dst[i] = a[i] * b[i].
//
//shoal:kernel Mul
func mul(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// Div sets dst[i] = a[i] / b[i].
//
//shoal:kernel Div
func div(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

// Offset sets dst[i] = x[i] + by.
//
//shoal:kernel Offset
func offset(dst, x []float32, by float32) {
	for i := range dst {
		dst[i] = x[i] + by
	}
}

// Scale sets dst[i] = x[i] * by.
//
//shoal:kernel Scale
func scale(dst, x []float32, by float32) {
	for i := range dst {
		dst[i] = x[i] * by
	}
}

// Axpy sets y[i] += a * x[i], with the product rounded.
//
//shoal:kernel Axpy
func axpy(y []float32, a float32, x []float32) {
	for i := range y {
		y[i] = mad(a, x[i], y[i])
	}
}
