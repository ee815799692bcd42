package kernels_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/rng"
)

// The loops draw from math/rand/v2's PCG, which is its fastest source.
func BenchmarkFills(b *testing.B) {
	var s rng.Stream
	r := rand.New(rand.NewPCG(1, 2))
	measure(b, []operation{
		{"FillUint32", func(c *columns) error { s.FillUint32(c.words); return nil }, peers{"go": func(c *columns) {
			for i := range c.words {
				c.words[i] = r.Uint32()
			}
		}}},
		{"FillFloat32", func(c *columns) error { s.FillFloat32(c.dst); return nil }, peers{"go": func(c *columns) {
			for i := range c.dst {
				c.dst[i] = r.Float32()
			}
		}}},
		{"FillNormal", func(c *columns) error { s.FillNormal(c.dst); return nil }, peers{"go": func(c *columns) {
			for i := range c.dst {
				c.dst[i] = float32(r.NormFloat64())
			}
		}}},
		{"FillExponential", func(c *columns) error { s.FillExponential(c.dst); return nil }, peers{"go": func(c *columns) {
			for i := range c.dst {
				c.dst[i] = float32(r.ExpFloat64())
			}
		}}},
	})
}

func BenchmarkDraws(b *testing.B) {
	var s rng.Stream
	for _, draw := range []struct {
		name string
		run  func()
	}{
		{"NewKey", func() { s = rng.NewKey(1, 2, 3).Stream(4) }},
		{"Uint32", func() { s.Uint32() }},
		{"Uint64", func() { s.Uint64() }},
		{"Float32", func() { sink = float64(s.Float32()) }},
		{"Float64", func() { sink = s.Float64() }},
		{"IntN", func() { s.IntN(1000) }},
		{"Normal", func() { sink = float64(s.Normal()) }},
		{"Exponential", func() { sink = float64(s.Exponential()) }},
		{"Bernoulli", func() { s.Bernoulli(0.3) }},
		{"Choice", func() { s.Choice([]float64{1, 0, 2, 4, 1, 3, 0, 2}) }},
		{"PoissonSmall", func() { s.Poisson(3) }},
		{"PoissonLarge", func() { s.Poisson(1000) }},
		{"BinomialSmall", func() { s.Binomial(30, 0.1) }},
		{"BinomialLarge", func() { s.Binomial(10_000, 0.1) }},
		{"Gamma", func() { sink = s.Gamma(2.5, 1) }},
		{"Beta", func() { sink = s.Beta(2, 5) }},
		{"LogNormal", func() { sink = s.LogNormal(0, 1) }},
	} {
		b.Run("op="+draw.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				draw.run()
			}
		})
	}
}

func BenchmarkBatch(b *testing.B) {
	bench.EachISA(b, func(b *testing.B) {
		var (
			batch rng.Batch
			s     rng.Stream
			ids   [rng.BatchSize]uint64
		)
		for b.Loop() {
			batch.Load(rng.Key{}, ids[:])
			for i := range ids {
				batch.Start(&s, i)
			}
		}
		bench.ReportPer(b, len(ids), "stream")
	})
}

var sink float64
