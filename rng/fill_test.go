package rng

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/internal/trial"
	"github.com/shoal/shoal/kerneltest"
)

func checkFill[T any](c *kerneltest.Case, fill func(*Stream, []T), draw func(*Stream) T) {
	filled := NewKey(c.Rand.Uint64(), 1, 2).Stream(c.Rand.Uint64())
	filled.blocks = 1<<32 - 20 // The block number carries during the fill.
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
			trial.Sweep(t, check)
			for _, n := range []int{long - 1, long, long + 1, 20_003} {
				kerneltest.Run(t, n, check)
			}
			assert.Zero(t, testing.AllocsPerRun(3, func() {
				var column [600]float32
				new(Stream).FillNormal(column[:])
			}))
		})
	}
}

// A normal draw changes its polynomial where −ln(p·(2 − p)) reaches 5, which a few words in 2³¹ meet exactly.
func TestNormalsAgreeWhereTheirMethodChanges(t *testing.T) {
	const span = 64 + 32 + 16 + 8 // Each copy of the loop's code.
	centre, got := uint32((1-math.Sqrt(1-math.Exp(-5)))*0x1p31), make([]float32, span)
	for _, isa := range asm.Supported() {
		t.Cleanup(asm.Use(isa))
		for word := centre - 50; word < centre+50; word++ {
			require.NoError(t, fillNormals(got, slices.Repeat([]uint32{word}, span)))
			kerneltest.Equal(t, slices.Repeat([]float32{normal(word)}, span), got, kerneltest.Show("word", word))
		}
	}
}

func TestBatchStartsTheSameStreams(t *testing.T) {
	for _, isa := range asm.Supported() {
		t.Cleanup(asm.Use(isa))
		var (
			batch Batch
			s     Stream
			ids   []uint64
		)
		for n := range uint64(BatchSize + 1) {
			key := NewKey(n, 2, 3)
			batch.Load(key, ids)
			for i, id := range ids {
				batch.Start(&s, i)
				require.Zero(t, s.Drawn())
				require.Equal(t, words(key.Stream(id), 9), words(s, 9))
				s.FillFloat32(make([]float32, i))
				require.Equal(t, uint64(i), s.Drawn())
				s.Reset(key, id+1)
				require.Equal(t, words(key.Stream(id+1), 5), words(s, 5))
			}
			assert.Panics(t, func() { batch.Start(&s, len(ids)) })
			ids = append(ids, n*0x9E3779B97F4A7C15)
		}
		assert.Panics(t, func() { batch.Load(Key{}, ids) })
	}
}
