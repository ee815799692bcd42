// Package columntest runs the test that shoalgen writes for each column function.
//
// It holds each instruction set against the portable twin and, on builds that do not fuse products, against the function
// as it was written: against guard pages, at every length from 0 to 130 and every alignment, and in place. Paths that all
// panic agree. The inputs are random, with NaN, infinities and the like among them; rows that would never finish are left out.
//
//	Test a function                  Fuzz
//	Choose its inputs yourself       SetUp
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
	// Assembly runs the active instruction set's routine alone, and returns the row at which it stopped.
	Assembly reflect.Value
	// Bounded is for a function with loops. It is the portable twin, made to panic with [Endless] if they run on.
	Bounded reflect.Value
	Params  []Param
}

// Endless is the text of the [shoalimpl.Fault] that stops Func.Bounded.
const Endless = "a loop runs on"

// SetUp is a method that the type of a scalar parameter may have, best in a _test.go file. It is called after the
// parameter has been filled at random, to make it valid.
type SetUp interface{ ShoalSetUp(r *rand.Rand) }

// Fuzz tests a column function, and then hands it to the fuzzer.
func Fuzz(f *testing.F, fn Func) {
	f.Helper()
	trial.Fuzz(f, "give a parameter's type the method of columntest.SetUp", func(_ testing.TB, s *trial.Source) trial.World {
		return newWorld(fn, s)
	})
}
