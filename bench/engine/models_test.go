package engine

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/flocking"
	"github.com/shoal/shoal/models/schelling"
	"github.com/shoal/shoal/models/wolfsheep"
)

// contest is one model at one size. Each side builds and runs it, and returns a figure on which they should agree.
type contest struct {
	name  string
	shoal func(tb testing.TB, seed uint64) float64
	plain func(seed uint64) float64
}

var contests = []contest{
	{"flocking/size=small", flock("small"), func(seed uint64) float64 { return Flocking(seed, 200, 100, 5, 100) }},
	{"flocking/size=large", flock("large"), func(seed uint64) float64 { return Flocking(seed, 400, 150, 15, 100) }},
	{"schelling/size=small", town("small"), func(seed uint64) float64 { return float64(Schelling(seed, 1000, 40, 1, 3, 20)) }},
	{"schelling/size=large", town("large"), func(seed uint64) float64 { return float64(Schelling(seed, 8000, 100, 2, 8, 20)) }},
	{"wolfsheep/size=small", meadow("small"), plainMeadow(Meadow{60, 40, 25, 20, 0.2, 0.1})},
	{"wolfsheep/size=large", meadow("large"), plainMeadow(Meadow{1000, 500, 100, 10, 0.4, 0.2})},
}

func flock(size string) func(testing.TB, uint64) float64 {
	return func(tb testing.TB, seed uint64) float64 {
		sim, p := layer.New(layer.Seed(seed)), flocking.Defaults
		p.Size = size
		f, err := flocking.New(sim, p, model.Start{})
		require.NoError(tb, err)
		require.NoError(tb, sim.Run(context.Background(), 100))
		return f.Metrics().Polarisation
	}
}

func town(size string) func(testing.TB, uint64) float64 {
	return func(tb testing.TB, seed uint64) float64 {
		sim, p := layer.New(layer.Seed(seed)), schelling.Defaults
		p.Size = size
		t, err := schelling.New(sim, p, model.Start{})
		require.NoError(tb, err)
		require.NoError(tb, sim.Run(context.Background(), 20))
		return float64(t.Metrics().Happy)
	}
}

// meadow and plainMeadow return the mean number of animals, which is also the work that a step does.
func meadow(size string) func(testing.TB, uint64) float64 {
	return func(tb testing.TB, seed uint64) float64 {
		sim, p := layer.New(layer.Seed(seed)), wolfsheep.Defaults
		p.Size = size
		m, err := wolfsheep.New(sim, p, model.Start{})
		require.NoError(tb, err)
		animals := 0
		sim.Observe(func() error {
			animals += m.Sheep.Len() + m.Wolves.Len()
			return nil
		})
		require.NoError(tb, sim.Run(context.Background(), 100))
		return float64(animals) / 100
	}
}

func plainMeadow(m Meadow) func(uint64) float64 {
	return func(seed uint64) float64 {
		sheep, wolves := WolfSheep(seed, m, 100)
		return sheep + wolves
	}
}

// The two sides draw different numbers, so they can agree only in distribution.
func TestPlainVersionsAreTheSameModels(t *testing.T) {
	const seeds = 40
	for _, c := range contests {
		t.Run(c.name, func(t *testing.T) {
			var ours, theirs []float64
			for seed := range uint64(seeds) {
				ours, theirs = append(ours, c.shoal(t, seed)), append(theirs, c.plain(seed))
			}
			mean, variance := stat.MeanVariance(ours, nil)
			plainMean, plainVariance := stat.MeanVariance(theirs, nil)
			t.Logf("shoal %.4g, plain %.4g", mean, plainMean)
			assert.InDelta(t, plainMean, mean, 4*math.Sqrt((variance+plainVariance)/seeds))
		})
	}
}

// BenchmarkModel times construction and all steps, over the seeds 0 to 99. The plain version runs before each of shoal's
// runs, off the benchmark's clock, so that a drift in the machine's speed falls on both alike. The extra figures are medians.
func BenchmarkModel(b *testing.B) {
	for _, c := range contests {
		b.Run("model="+c.name, func(b *testing.B) {
			bench.EachISA(b, func(b *testing.B) {
				var ours, theirs, ratios []float64
				for seed := uint64(0); b.Loop(); seed = (seed + 1) % 100 {
					b.StopTimer()
					plain := milliseconds(func() { c.plain(seed) })
					b.StartTimer()
					shoal := milliseconds(func() { c.shoal(b, seed) })
					ours, theirs, ratios = append(ours, shoal), append(theirs, plain), append(ratios, shoal/plain)
				}
				b.ReportMetric(median(ours), "shoal-ms")
				b.ReportMetric(median(theirs), "plain-ms")
				b.ReportMetric(median(ratios), "shoal/plain")
			})
		})
	}
}

func milliseconds(f func()) float64 {
	began := time.Now()
	f()
	return time.Since(began).Seconds() * 1e3
}

func median(values []float64) float64 {
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}
