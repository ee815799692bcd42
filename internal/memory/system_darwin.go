package memory

import (
	"math"

	"golang.org/x/sys/unix"
)

// capacity returns the bytes that the process may hold in all. macOS compresses and swaps on demand, and so has no
// fixed limit: a process of twice the memory no longer makes progress.
func capacity() float64 {
	installed, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.Inf(1)
	}
	return 2 * float64(installed)
}

func addressSpace() float64 { return math.Inf(1) }
