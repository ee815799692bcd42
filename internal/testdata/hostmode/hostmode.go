// Package hostmode sets a thread's floating-point mode in tests, as a C library in the process might.
package hostmode

import (
	"runtime"
	"testing"
)

// Mode is some bits of x86's MXCSR.
type Mode uint32

// The modes that change results.
const (
	FlushToZero      Mode = 1 << 15
	DenormalsAreZero Mode = 1 << 6
	RoundDown        Mode = 1 << 13
	RoundUp          Mode = 2 << 13
	RoundToZero      Mode = 3 << 13
)

// Set puts the calling goroutine on a thread in that mode, until it calls restore. Off amd64, it skips the test.
func Set(t testing.TB, mode Mode) (restore func()) {
	if runtime.GOARCH != "amd64" {
		t.Skip("only amd64's mode can be set")
	}
	const standard = 0x1f80
	runtime.LockOSThread()
	load(standard | uint32(mode))
	return func() {
		load(standard)
		runtime.UnlockOSThread()
	}
}
