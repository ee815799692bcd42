package cases

// A column of bools that is first read inside a branch was false where the branch was skipped.
//
//shoal:kernel FlagInBranch
func flagInBranch(x []float32, flags []bool) {
	for i := range x {
		if x[i] > 2 && flags[i] {
			x[i] = 0
		}
		flags[i] = !flags[i]
	}
}
