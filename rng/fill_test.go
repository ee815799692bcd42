package rng

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/kerneltest"
)

func checkFill[T any](c *kerneltest.Case, fill func(*Stream, []T), draw func(*Stream) T) {
	filled := NewKey(c.Rand.Uint64(), 1, 2).Stream(c.Rand.Uint64())
	filled.drawn = 4 * (1<<32 - 20) // The block number carries during the fill.
	for range c.Rand.IntN(4) {
		filled.Uint32()
	}
	drawn := filled
	want, got := make([]T, c.N), kerneltest.Buffer[T](c, c.N)
	for i := range want {
		want[i] = draw(&drawn)
	}
	fill(&filled, got)
	kerneltest.Equal(c, want, got)
	kerneltest.Equal(c, words(drawn, 5), words(filled, 5))
}

func TestFillsAreSuccessiveDraws(t *testing.T) {
	check := func(c *kerneltest.Case) {
		checkFill(c, (*Stream).FillUint32, (*Stream).Uint32)
		checkFill(c, (*Stream).FillFloat32, (*Stream).Float32)
		checkFill(c, (*Stream).FillNormal, (*Stream).Normal)
		checkFill(c, (*Stream).FillExponential, (*Stream).Exponential)
	}
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			kerneltest.Sweep(t, check)
			for _, n := range []int{batch - 1, batch, batch + 1, 20_003} {
				kerneltest.Run(t, n, check)
			}
			assert.Zero(t, testing.AllocsPerRun(3, func() {
				var column [600]float32
				new(Stream).FillNormal(column[:])
			}))
		})
	}
}
