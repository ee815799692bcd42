package model

// standIns are what the unfilled totals read as, in turn, to find the metrics that depend on them. They lie on either side
// of the thresholds that a metric is likely to hold a total to, and are small enough to be the length of a slice.
var standIns = [...]int32{0, 1, -1, 1_000_003}

// forgetUnfilled returns the metrics, with those that depend on an unfilled total as unknown, or false if every total
// has been filled.
func (r *Run) forgetUnfilled() (values []Value, unfilled bool) {
	for n, standIn := range standIns {
		var trial []Value
		if !r.WithUnfilledTotals(standIn, func() { trial = r.tryMetrics() }) {
			return nil, false
		}
		if n == 0 {
			copy(r.known, trial)
		}
		for i := range r.known {
			if trial == nil || trial[i] != r.known[i] {
				r.known[i] = Value{}
			}
		}
	}
	return r.known, true
}

// tryMetrics returns nil if the model panics, as one may that divides by a total or takes it for an index. A panic that
// has another cause comes again once the totals are filled.
func (r *Run) tryMetrics() []Value {
	defer func() { _ = recover() }()
	return r.metrics()
}
