package model

// Metrics returns the present value of each of the model's metrics. The slice is valid until the next call.
func (r *Run) Metrics() []float64 { return r.metrics() }
