//go:build !amd64 || purego

package asm

func (*Sieve) siftVectors(Yield, *Probes, int, int, int, int, *Found) (found int, done bool) {
	return 0, false
}

func rankVectors(_, _ []int64, _ []int32, _ []float32) (done bool) { return false }

func collateVectors([]int32, [][]int32, []Run) (copied, written int) { return 0, 0 }
