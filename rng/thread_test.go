package rng_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/testdata/hostmode"
	"github.com/shoal/shoal/rng"
)

func TestFillsRefuseAThreadInAnotherFloatMode(t *testing.T) {
	var s rng.Stream
	for _, mode := range []hostmode.Mode{hostmode.FlushToZero, hostmode.RoundDown} {
		restore := hostmode.Set(t, mode)
		for _, fill := range []func([]float32){s.FillFloat32, s.FillNormal, s.FillExponential} {
			for _, n := range []int{1, 1000} {
				assert.PanicsWithError(t, asm.ErrFloatMode.Error(), func() { fill(make([]float32, n)) })
			}
		}
		restore()
	}
	assert.Zero(t, s.Drawn(), "a fill that is refused draws nothing")
}
