package kernels

// Less sets dst[i] = a[i] < b[i], which is false for NaN.
//
//shoal:kernel Less
func less(dst []bool, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] < b[i]
	}
}

// LessEqual sets dst[i] = a[i] <= b[i], which is false for NaN.
//
//shoal:kernel LessEqual
func lessEqual(dst []bool, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] <= b[i]
	}
}

// Equal sets dst[i] = a[i] == b[i], which is false for NaN.
//
//shoal:kernel Equal
func equal(dst []bool, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] == b[i]
	}
}

// Below sets dst[i] = x[i] < limit, which is false for NaN.
//
//shoal:kernel Below
func below(dst []bool, x []float32, limit float32) {
	for i := range dst {
		dst[i] = x[i] < limit
	}
}

// Above sets dst[i] = x[i] > limit, which is false for NaN.
//
//shoal:kernel Above
func above(dst []bool, x []float32, limit float32) {
	for i := range dst {
		dst[i] = x[i] > limit
	}
}

// Within sets dst[i] = lo <= x[i] && x[i] <= hi, which is false for NaN.
//
//shoal:kernel Within
func within(dst []bool, x []float32, lo, hi float32) {
	for i := range dst {
		v := x[i]
		dst[i] = lo <= v && v <= hi
	}
}

// Select sets dst[i] to yes[i] where mask[i] is true, and to no[i] elsewhere.
//
//shoal:kernel Select
func selectBy(dst []float32, mask []bool, yes, no []float32) {
	for i := range dst {
		v := no[i]
		if mask[i] {
			v = yes[i]
		}
		dst[i] = v
	}
}
