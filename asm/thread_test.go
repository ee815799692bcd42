package asm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testdata/hostmode"
)

func TestThreadsInOtherFloatModesAreRefused(t *testing.T) {
	require.NoError(t, asm.CheckThread())
	for _, mode := range []hostmode.Mode{hostmode.FlushToZero, hostmode.DenormalsAreZero, hostmode.RoundDown, hostmode.RoundUp, hostmode.RoundToZero} {
		restore := hostmode.Set(t, mode)
		err := asm.CheckThread()
		restore()
		require.ErrorIs(t, err, asm.ErrFloatMode, "mode %#x", mode)
	}
}
