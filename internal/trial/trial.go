// Package trial is what the emitted tests of rules and of column functions share: random worlds, and the order in which
// they are tried.
package trial

import (
	"math"
	"os"
	"runtime"
	"testing"

	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/kerneltest"
)

// World is a kernel with its parameters, its tables and a stock of candidate rows.
type World interface {
	// Rows returns the candidates that get through the kernel alone, and those that fail.
	Rows() (good, bad []int)
	// Check runs those candidates on every path, and compares the results.
	Check(c *kerneltest.Case, rows []int)
}

// Kernel is a rule or a column function under test.
type Kernel struct {
	// Compared holds the constants that it compares values against.
	Compared []float64
	// Span is a number of rows that runs each copy of its code: a loop's unrolled rounds, and the narrower ones after them.
	Span int
	// Advice says how to give it inputs that it accepts.
	Advice string
	Build  func(testing.TB, *Source) World
}

const (
	// maxLength is enough for several blocks of a step, and for several calls of a heavy column function.
	maxLength = 4096
	// shortSweep covers each tail of two of the widest tiles, and longSweep each of eight.
	shortSweep, longSweep = 33, 130
	// maxWorlds is the number that are tried in search of a row that gets through.
	maxWorlds = 16 * levels
)

// Fuzz sweeps one world over lengths and alignments, and hands others to the fuzzer.
func Fuzz(f *testing.F, k Kernel) {
	f.Helper()
	first := k.firstToComplete(f)
	if f.Failed() {
		return
	}
	if Sweep(f, checkInRotation(first)); f.Failed() {
		return
	}
	for seed := range uint64(testmode.Size(2, 32) * levels) {
		length := longSweep + seed%32
		switch {
		case seed%64 == signed:
			length = 1100
		case isCrowded(seed):
			length = 20
		}
		f.Add(seed, uint16(length), []byte(nil))
	}
	f.Fuzz(func(t *testing.T, seed uint64, length uint16, data []byte) {
		s := newSource(seed, data, k.Compared)
		w := k.Build(t, s)
		kerneltest.Run(t, int(length%maxLength), checkInRotation(w))
		k.checkLoneRows(t, s, w)
		if w, ok := w.(Tunable); ok && !t.Failed() {
			probeThresholds(t, s, w)
		}
	})
}

// firstToComplete returns a world in which some row gets through the kernel. Without one, nothing but failures could be
// compared, and that must not pass for a test.
func (k Kernel) firstToComplete(tb testing.TB) World {
	tb.Helper()
	for seed := uint64(signed); seed <= maxWorlds; seed++ {
		w := k.Build(tb, newSource(seed, nil, k.Compared))
		kerneltest.Run(tb, shortSweep, checkInRotation(w))
		if good, _ := w.Rows(); len(good) > 0 || tb.Failed() {
			return w
		}
	}
	Untested(tb, "it fails or runs on for every random input", k.Advice)
	return nil
}

// Untested ends a test that can compare no result. It fails, unless SHOAL_TEST_SKIP_UNTESTED=1 asks it to skip.
func Untested(tb testing.TB, cause, advice string) {
	tb.Helper()
	if os.Getenv("SHOAL_TEST_SKIP_UNTESTED") == "1" {
		tb.Skipf("the kernel was not tested, because %s", cause)
	}
	tb.Fatalf("the kernel was not tested, because %s: %s", cause, advice)
}

// Sweep is [kerneltest.Sweep] in the exhaustive run. The quick run tries one alignment, and past two tiles only some lengths.
func Sweep(tb testing.TB, check func(c *kerneltest.Case)) {
	tb.Helper()
	if testmode.IsExhaustive() {
		kerneltest.Sweep(tb, check)
		return
	}
	for n := 0; n <= longSweep && !tb.Failed(); n++ {
		if n <= shortSweep || n%8 == 0 || n%17 == 0 {
			kerneltest.Run(tb, n, check)
		}
	}
}

// GoIsExact reports whether this build computes a modeller's own function as a kernel does: with no fused products,
// and with amd64's ints and conversions.
func GoIsExact() bool {
	const nearOne = 1 + 0x1p-30
	return runtime.GOARCH == "amd64" && math.Float64bits(multiplyAdd(nearOne, nearOne, -(1+0x1p-29))) == 0
}

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }
