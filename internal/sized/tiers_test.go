package sized_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/index"
	"github.com/shoal/shoal/internal/sized"
)

func TestAQueryMeetsFewMorePointsThanItTouches(t *testing.T) {
	const n, side = 10_000, 100
	r := rand.New(rand.NewPCG(1, 2))
	for name, radius := range map[string]func(i int) float32{
		"alike":          func(int) float32 { return 0.5 },
		"one is vast":    func(i int) float32 { return 0.5 + 1e6*float32(max(1-i, 0)) },
		"one is wider":   func(i int) float32 { return 0.5 + 0.9*float32(max(1-i, 0)) },
		"a few are wide": func(i int) float32 { return 0.4 + 4*float32(max(1-i%100, 0)) },
		"every size":     func(i int) float32 { return 200 / float32(i+1) },
	} {
		var at [3][]float32
		var radii []float32
		for i := range n {
			at[0], at[1], radii = append(at[0], side*r.Float32()), append(at[1], side*r.Float32()), append(radii, radius(i))
		}
		var main index.Index
		var tiers sized.Tiers
		require.NoError(t, main.Init(index.Unbounded(2), 1))
		require.NoError(t, tiers.Build(&main, 0.5, at, radii, nil))
		met, touched := 0, 0
		for i := range 500 {
			var p sized.Probe
			for p.Aim(&tiers, at[0][i], at[1][i], 0, 0.5); p.More(&tiers); {
				touched += p.Next(&tiers)
			}
			for _, tier := range tiers.List {
				for tier.Index.Aim(&p.Cursor, at[0][i], at[1][i], 0, tier.Reach(0.5)); p.Probe.More(tier.Index); {
					met += p.Probe.Next(tier.Index)
				}
			}
		}
		require.LessOrEqual(t, touched, met, name)
		require.Less(t, met, 2*touched, name)
		require.LessOrEqual(t, len(tiers.List), 16, name)
	}
}
