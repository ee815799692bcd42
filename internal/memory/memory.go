// Package memory refuses an allocation that the machine cannot hold. Go itself would end the process with a dump, or the
// system would kill it later, when the pages are first written.
package memory

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"unsafe"
)

// ErrExhausted reports an allocation that does not fit.
var ErrExhausted = errors.New("not enough memory")

// unchecked is how much may be taken between two questions to the system, each of which costs more than a small allocation.
const unchecked = 32 << 20

// taken is the bytes that Check has let pass since it last asked.
var taken atomic.Int64

// Check fails unless there is room for n more values of that size.
func Check(n int, size uintptr) error {
	need := float64(n) * float64(size)
	if need < unchecked && taken.Add(int64(need)) < unchecked {
		return nil
	}
	if taken.Store(0); need <= room() {
		return nil
	}
	debug.FreeOSMemory()
	if left := room(); need > left {
		return fmt.Errorf("%w: this needs %.3g GB more, and %.3g GB are left", ErrExhausted, need/1e9, max(left, 0)/1e9)
	}
	return nil
}

// room returns the bytes that the process may still take.
func room() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	mapped, released := float64(samples[0].Value.Uint64()), float64(samples[1].Value.Uint64())
	// Go never unmaps what it frees. An array that has grown by quarters leaves up to four times its size in holes that
	// are too small for its next size, so only what lies beyond that counts as free address space.
	reusable := max(released-4*float64(samples[2].Value.Uint64()), 0)
	// Pages that Go has handed out count as taken, though the system sees them only once they are written.
	return min(min(capacity(), math.MaxInt)-(mapped-released), addressSpace()+reusable)
}

// Resize returns a slice of length n, in the memory of s if that is large enough, and otherwise in new memory that is zero.
// It panics with the error of [Check].
func Resize[S ~[]T, T any](s S, n int) S {
	if n <= cap(s) {
		return s[:n]
	}
	room := max(n, cap(s)+cap(s)/4)
	if err := Check(room, unsafe.Sizeof(s[0])); err != nil {
		panic(err)
	}
	return make(S, n, room)
}
