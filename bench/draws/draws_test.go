package draws

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/bench"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/step"
)

func BenchmarkRules(b *testing.B) {
	const n, share = 10_000, 0.25
	for _, c := range []struct {
		name       string
		rule       step.Rule[Agent]
		size, mean float64
	}{
		{"Poisson", &Poisson{}, 3, 3},
		{"Poisson", &Poisson{}, 1000, 1000},
		{"Binomial", &Binomial{}, 12, 12 * share},
		{"Binomial", &Binomial{}, 4000, 4000 * share},
		{"Gamma", &Gamma{}, 0.5, 0.5 * share},
		{"Gamma", &Gamma{}, 2.5, 2.5 * share},
		{"Choice", &Choice{}, 0.75, (2*share + 3) / 2},
	} {
		b.Run(fmt.Sprintf("op=%s/size=%v", c.name, c.size), func(b *testing.B) {
			bench.EachISA(b, func(b *testing.B) {
				population := agents.New[Agent]()
				require.NoError(b, population.Append(n, func(_ int, a *Agent) { a.Size, a.Share = c.size, share }))
				sim := layer.New(layer.Workers(1))
				sim.Add("draw", layer.Each(population, c.rule))
				bench.RequirePath(b, sim.Timing().Layers[0].Steps[0].Path)
				b.ResetTimer()
				require.NoError(b, sim.Run(b.Context(), b.N))
				b.StopTimer()
				bench.ReportPer(b, n, "agent")
				var total float64
				reals := agents.Column[float64](population, "Real")
				for i, count := range agents.Column[int](population, "Count") {
					total += float64(count) + reals[i]
				}
				require.InEpsilon(b, c.mean, total/n, 0.07)
			})
		})
	}
}
