// Package testmode tells the quick run of the tests, which is the default, from the exhaustive run that CI also makes.
package testmode

import (
	"os"
	"testing"
)

const variable = "SHOAL_TEST_EXHAUSTIVE"

// IsExhaustive reports whether this is the exhaustive run.
func IsExhaustive() bool { return os.Getenv(variable) == "1" }

// Exhaustive skips the test unless this is the exhaustive run.
func Exhaustive(t testing.TB) {
	t.Helper()
	if !IsExhaustive() {
		t.Skip("this is slow: set " + variable + "=1 to run it")
	}
}

// Size returns the value for this run.
func Size[T any](quick, exhaustive T) T {
	if IsExhaustive() {
		return exhaustive
	}
	return quick
}
