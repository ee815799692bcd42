package parallel

import (
	"runtime"
	"sync/atomic"
)

// A goroutine polls for about 200 µs before it sleeps. That spans the serial gaps within a tick, and is a few times what
// waking it would take. It yields between bursts, in case there are more workers than cores.
const (
	bursts        = 128
	pollsPerBurst = 1024
)

// sleeper lets one goroutine wait for a condition that others make true.
type sleeper struct {
	asleep atomic.Bool
	bell   chan struct{} // Holds one ring.
}

// await returns after a call of ready that reports true.
func (s *sleeper) await(ready func() bool) {
	for {
		for range bursts {
			for range pollsPerBurst {
				if ready() {
					return
				}
			}
			runtime.Gosched()
		}
		s.asleep.Store(true)
		// Whoever resets the flag decides: the sleeper to stay up, or a waker to ring.
		if !ready() || !s.asleep.CompareAndSwap(true, false) {
			<-s.bell
		}
	}
}

// wake follows a change that may have made the condition true.
func (s *sleeper) wake() {
	if s.asleep.Load() && s.asleep.CompareAndSwap(true, false) {
		s.bell <- struct{}{}
	}
}
