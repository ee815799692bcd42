// Package columntest is for the tests that shoalgen writes for column functions, and for nothing else. Its API changes
// with shoalgen's output.
//
// To choose a function's inputs yourself, give a parameter's type the method of [SetUp]. The manual's page on kernel tests
// says what is checked.
package columntest

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/shoal/shoal/internal/trial"
)

// Use says what a function does with a parameter.
type Use uint8

// The uses.
const (
	Scalar Use = iota
	Read
	Written
	Table
)

// Param is a parameter of a column function.
type Param struct {
	Name string
	Use  Use
}

// Func describes a column function. Its funcs have the same parameters.
type Func struct {
	Source   reflect.Value
	Compiled reflect.Value
	// SourceDiffers says that Source calls package math where the kernel calls shoal's own functions, so that the portable
	// twin must be the reference.
	SourceDiffers bool
	// Assembly runs the active instruction set's routine alone, and returns the row at which it stopped.
	Assembly reflect.Value
	// Bounded is for a function with loops. It is the portable twin, made to panic with a fault if they run on.
	Bounded reflect.Value
	Params  []Param
	// Compared holds the constants that the function compares values against.
	Compared []float64
}

// endless is the text of the [shoalimpl.Fault] that stops Func.Bounded.
const endless = "a loop runs on"

// SetUp is a method that the type of a parameter may have, best in a _test.go file. It is called after the parameter has
// been filled at random, to make it valid. It may change the length of a table, but not that of a column.
type SetUp interface{ ShoalSetUp(r *rand.Rand) }

// Fuzz tests a column function, and then hands it to the fuzzer.
func Fuzz(f *testing.F, fn Func) {
	f.Helper()
	trial.Fuzz(f, trial.Kernel{
		Compared: fn.Compared,
		Span:     span,
		Advice:   "give a parameter's type the method ShoalSetUp(*rand.Rand) in a _test.go file, and make the parameter valid there",
		Build:    func(tb testing.TB, s *trial.Source) trial.World { return newWorld(tb, fn, s) },
	})
}

// span is a round of the most unrolled loop, and then a tile of each width.
const span = 64 + 32 + 16 + 8

// Dirty leaves a pattern in the registers and the stack that assembly is about to use.
func Dirty() { trial.Dirty() }
