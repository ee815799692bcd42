package main

//shoal:kernel Apply
func apply(x []float32) {
	for i := range x {
		x[i] = change(x[i])
	}
}
