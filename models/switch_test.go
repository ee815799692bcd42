package models_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
)

// asm.Use acts on the whole process, so it can reach a run that another goroutine is in the middle of.
func TestSwitchingTheInstructionSetDuringARunChangesNothing(t *testing.T) {
	golden := goldenOutcomes(t)
	defer asm.Use(asm.Active())()
	var switcher sync.WaitGroup
	defer switcher.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	switcher.Go(func() {
		for isas, i := asm.Supported(), 0; ctx.Err() == nil; i++ {
			asm.Use(isas[i%len(isas)])
			time.Sleep(20 * time.Microsecond)
		}
	})
	for _, g := range goldenRuns {
		require.Equal(t, golden[g.Name], finish(t, g.build(t, nil, 1), g.ticks), g.Name)
	}
}
