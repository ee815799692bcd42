package layer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testdata/hostmode"
	"github.com/shoal/shoal/layer"
)

func TestAThreadThatFlushesToZeroIsRefused(t *testing.T) {
	sim := layer.New()
	sim.Add("creep", layer.Each(specks(t, 3), &creep{Beta: 1e-40}))
	restore := hostmode.Set(t, hostmode.FlushToZero)
	err := sim.Run(t.Context(), 1)
	restore()
	require.ErrorIs(t, err, asm.ErrFloatMode)
	require.NoError(t, sim.Run(t.Context(), 1), "nothing had run")

	sim.Add("library", eachTick(func() { restore = hostmode.Set(t, hostmode.FlushToZero) }))
	err = sim.Run(t.Context(), 1)
	restore()
	require.ErrorIs(t, err, asm.ErrFloatMode)
}
