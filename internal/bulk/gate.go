package bulk

import (
	"fmt"
	"sync/atomic"

	"github.com/shoal/shoal/asm"
)

var errBusy = fmt.Errorf("%w: give each goroutine a search of its own, and call none from inside its Pairs", ErrBusy)

// gate lets in one call at a time. A second would share the buffers that assembly is writing.
type gate struct{ busy atomic.Bool }

func (g *gate) enter() error {
	if err := asm.CheckThread(); err != nil {
		return err
	}
	if !g.busy.CompareAndSwap(false, true) {
		return errBusy
	}
	return nil
}

func (g *gate) leave() { g.busy.Store(false) }
