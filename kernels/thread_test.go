package kernels_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testdata/hostmode"
	"github.com/shoal/shoal/kernels"
)

func TestReductionsRefuseAThreadInAnotherFloatMode(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for _, mode := range []hostmode.Mode{hostmode.FlushToZero, hostmode.DenormalsAreZero, hostmode.RoundUp} {
			for _, n := range []int{3, 100} {
				tiny := slices.Repeat(column{0x1p-140}, n)
				restore := hostmode.Set(t, mode)
				_, err := kernels.Dot(tiny, tiny)
				assert.ErrorIs(t, err, asm.ErrFloatMode) //nolint:testifylint // The mode must be restored.
				for name, reduce := range map[string]func(){
					"Sum":          func() { kernels.Sum(tiny) },
					"Mean":         func() { kernels.Mean(tiny) },
					"MeanVariance": func() { kernels.MeanVariance(tiny) },
					"Extent":       func() { kernels.Extent(tiny) },
					"MinOf":        func() { kernels.MinOf(tiny) },
					"MaxOf":        func() { kernels.MaxOf(tiny) },
				} {
					assert.PanicsWithError(t, asm.ErrFloatMode.Error(), reduce, name)
				}
				restore()
			}
		}
	})
}
