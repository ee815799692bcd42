package routines

import (
	"unsafe"

	"github.com/shoal/shoal/asm"
)

// Run is a stretch of one of several slices. Assembly relies on the order of the fields.
type Run struct{ Source, Start, Length int32 }

// Collate copies runs into dst, one after another. It may overwrite what lies in dst beyond them. Short runs at scattered
// places are its work: it fetches ahead, and copies without a branch on the length.
func Collate[T int32 | float32](dst []T, sources [][]T, runs []Run) {
	// These bound a call to assembly.
	const mostRuns, mostElements = 2048, 1 << 16
	for len(runs) > 0 {
		batch, room := runs[:min(len(runs), mostRuns)], dst[:min(len(dst), mostElements)]
		copied, written := collateVectors(*(*[]int32)(unsafe.Pointer(&room)), *(*[][]int32)(unsafe.Pointer(&sources)), batch)
		runs, dst = runs[copied:], dst[written:]
		if copied < len(batch) {
			run := runs[0]
			copy(dst[:run.Length], sources[run.Source][run.Start:][:run.Length])
			runs, dst = runs[1:], dst[run.Length:]
		}
	}
}

// collateVectors runs the routine, which copies the first runs. The portable path copies none.
func collateVectors(dst []int32, sources [][]int32, runs []Run) (copied, written int) {
	left := len(runs)
	switch asm.Active() {
	case asm.AVX512:
		left, written = collateAVX512(dst, sources, &runs[0].Source, left)
	case asm.AVX2:
		left, written = collateAVX2(dst, sources, &runs[0].Source, left)
	}
	return len(runs) - left, written
}
