package kerneltest_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/kerneltest"
)

// recorder is a test that keeps its failures to itself.
type recorder struct {
	testing.TB
	log    strings.Builder
	failed bool
}

func (r *recorder) Helper()                           {}
func (r *recorder) Failed() bool                      { return r.failed }
func (r *recorder) Logf(format string, args ...any)   { fmt.Fprintf(&r.log, format+"\n", args...) }
func (r *recorder) Errorf(format string, args ...any) { r.failed = true; r.Logf(format, args...) }

// at is &s[i], unchecked as in assembly.
func at(s []float32, i int) *float32 {
	return (*float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), 4*i))
}

func TestSweepCoversLengthsAndAlignments(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("without mmap, buffers start at whatever alignment the heap gives")
	}
	seen := map[[2]int]bool{}
	kerneltest.Sweep(t, func(c *kerneltest.Case) {
		s := kerneltest.Buffer[float32](c, c.N)
		seen[[2]int{len(s), int(uintptr(unsafe.Pointer(unsafe.SliceData(s))) % 64)}] = true
		clear(s)
	})
	assert.Len(t, seen, 131*16)
}

func TestSweepCatches(t *testing.T) {
	for name, fault := range map[string]struct {
		act  func(c *kerneltest.Case, s []float32)
		text string
	}{
		"a write past the end":     {func(_ *kerneltest.Case, s []float32) { *at(s, len(s)) = 1 }, "memory after slice 0"},
		"a write before the start": {func(_ *kerneltest.Case, s []float32) { *at(s, -1) = 1 }, "length 7"},
		"a changed input":          {func(_ *kerneltest.Case, s []float32) { s[3]++ }, "is an input"},
		"a failed check":           {func(c *kerneltest.Case, _ []float32) { c.Errorf("wrong") }, "length 7"},
	} {
		r := new(recorder)
		kerneltest.Sweep(r, func(c *kerneltest.Case) {
			if s := kerneltest.Input(c, make([]float32, c.N)); c.N >= 7 {
				fault.act(c, s)
			}
		})
		assert.True(t, r.failed, name)
		assert.Contains(t, r.log.String(), fault.text, name)
		assert.NotContains(t, r.log.String(), "length 8", name)
	}
}

func TestGuardPagesCatchReads(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOARCH == "wasm" {
		t.Skip("no guard pages")
	}
	for _, n := range []int{0, 5, 5000} {
		for index, side := range map[int]string{-1: "after a guard page", n: "before a guard page"} {
			r := new(recorder)
			kerneltest.Run(r, n, func(c *kerneltest.Case) { c.Logf("%v", *at(kerneltest.Buffer[float32](c, n), index)) })
			assert.True(t, r.failed)
			assert.Contains(t, r.log.String(), side)
		}
	}
}

type padded struct {
	Alive bool
	Pos   [2]float32
	Mass  float64
	Kind  int16
}

func TestEqualPrintsInputWantedAndGot(t *testing.T) {
	r := new(recorder)
	assert.False(t, kerneltest.Equal(r, []float32{1, 2}, []float32{1, 3}, kerneltest.Show("x", 7, 8), kerneltest.Show("dt", 0.5)))
	assert.Equal(t, "element 1 of 2 differs\nx: 8\ndt: [0.5]\nwanted: 2 (0x1p+01)\ngot:    3 (0x1.8p+01)\n", r.log.String())
	assert.False(t, kerneltest.Equal(r, []int{1}, []int{1, 2}))
}

func TestAwkwardHoldsTheHardValues(t *testing.T) {
	seen := map[string]bool{}
	for _, v := range kerneltest.Awkward[padded](rand.New(rand.NewPCG(1, 1)), 2000) {
		seen[fmt.Sprint(v.Pos[1])], seen[fmt.Sprint(v.Kind)], seen[fmt.Sprint(v.Alive)] = true, true, true
	}
	for _, want := range []string{"NaN", "+Inf", "-Inf", "-0", "1e-45", "-32768", "true", "false"} {
		assert.True(t, seen[want], want)
	}
}
