// Package trial is what the emitted tests of rules and of column functions share: random worlds, and the order in which
// they are tried.
package trial

import (
	"math"
	"runtime"
	"testing"

	"github.com/shoal/shoal/kerneltest"
)

// World is a kernel with its parameters, its tables and a stock of rows.
type World interface {
	// Lively reports whether any row gets through the kernel without failing.
	Lively() bool
	// Check runs c.N rows on every path, and compares the results.
	Check(c *kerneltest.Case)
}

const (
	// seeds is the number of worlds that an ordinary test run tries.
	seeds = 4 * levels
	// maxLength is enough for several blocks of a step, and for several calls of a heavy column function.
	maxLength = 4096
	// shortSweep covers each tail of two of the widest tiles, and longSweep each of eight.
	shortSweep, longSweep = 33, 129
)

// Fuzz sweeps one world over every length and alignment, and hands others to the fuzzer. It skips, with the advice,
// if the kernel fails in all the worlds that it tries.
func Fuzz(f *testing.F, advice string, build func(testing.TB, *Source) World) {
	f.Helper()
	var swept World
	for seed := uint64(1); seed <= 4*seeds && swept == nil; seed++ {
		w := build(f, NewSource(seed, nil))
		if kerneltest.Run(f, shortSweep, w.Check); f.Failed() {
			return
		}
		if w.Lively() {
			swept = w
		}
	}
	if swept == nil {
		f.Skip("all paths fail alike, on all the random inputs: " + advice)
	}
	if sweep(f, swept); f.Failed() {
		return
	}
	// A loop's last, narrower rounds have their own code, which must meet awkward values too.
	if !testing.Short() && !sweepLengths(f, build(f, NewSource(awkwardRows, nil)), longSweep) {
		return
	}
	for seed := range uint64(seeds) {
		length := 130 + seed
		switch {
		case seed == 1:
			length = 1100
		case NewSource(seeds+seed, nil).Crowded:
			length = 20
		}
		f.Add(seeds+seed, uint16(length), []byte(nil))
	}
	f.Fuzz(func(t *testing.T, seed uint64, length uint16, data []byte) {
		kerneltest.Run(t, int(length%maxLength), build(t, NewSource(seed, data)).Check)
	})
}

func sweep(tb testing.TB, w World) {
	if !testing.Short() {
		kerneltest.Sweep(tb, w.Check)
		return
	}
	sweepLengths(tb, w, shortSweep)
}

// sweepLengths tries each length below end at one alignment, and reports whether all passed.
func sweepLengths(tb testing.TB, w World, end int) bool {
	for n := 0; n < end && !tb.Failed(); n++ {
		kerneltest.Run(tb, n, w.Check)
	}
	return !tb.Failed()
}

// GoIsExact reports whether this build computes a modeller's own function as a kernel does: with no fused products,
// and with amd64's ints and conversions.
func GoIsExact() bool {
	const nearOne = 1 + 0x1p-30
	return runtime.GOARCH == "amd64" && math.Float64bits(multiplyAdd(nearOne, nearOne, -(1+0x1p-29))) == 0
}

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }
