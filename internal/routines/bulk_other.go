//go:build !amd64 || purego

package routines

func (*Candidates) matchVectors(Report, *Probes, int, int, int, int, *Found) (found int, done bool) {
	return 0, false
}

func (*Sorter) rankVectors([]int32, []float32) (done bool) { return false }

func collateVectors([]int32, [][]int32, []Run) (copied, written int) { return 0, 0 }
