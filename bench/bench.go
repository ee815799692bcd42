// Package bench holds shoal's benchmarks, and what they share. It is a module of its own, so that the peers it is
// measured against never reach a user's build.
//
//   - Run a benchmark once for each instruction set: [EachISA].
//   - Prove that a step ran the code that the benchmark's name claims: [RequirePath].
//   - Report time for each agent, point or element: [ReportPer].
package bench

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
)

// EachISA runs f as one sub-benchmark, named isa=NAME, for each instruction set that this CPU has. It reports allocations,
// and fails if that instruction set was not the one in use from start to end.
func EachISA(b *testing.B, f func(b *testing.B)) {
	b.Helper()
	for _, isa := range asm.Supported() {
		b.Run("isa="+isa.String(), func(b *testing.B) {
			defer asm.Use(isa)()
			b.ReportAllocs()
			f(b)
			require.Equal(b, isa, asm.Active(), "the instruction set changed during the benchmark")
		})
	}
}

// RequirePath fails unless path, as an executor or a timing report gives it, is compiled code for the instruction set in
// use. A rule that fell back to plain Go is thus never measured under the name of an instruction set.
func RequirePath(tb testing.TB, path string) {
	tb.Helper()
	require.Equal(tb, asm.Active().String(), path, "the step took another path than the one being measured")
}

// ReportPer reports the time for each of the n things that one iteration handles, as ns/THING. Call it after the loop.
func ReportPer(b *testing.B, n int, thing string) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/"+thing)
}
