package precise_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/precise"
)

func TestTheReachCoversRoundingAndLittleMore(t *testing.T) {
	var p precise.Points
	p.Init(precise.Unbounded(2))
	r := rand.New(rand.NewPCG(1, 2))
	for _, far := range []float64{0, 1, 1e3, 1e6} {
		for range 2000 {
			x, y, dx, dy := far*r.NormFloat64(), far*r.NormFloat64(), r.NormFloat64(), r.NormFloat64()
			u, v, radius := p.Axes[0].Coarse(x), p.Axes[1].Coarse(y), math.Hypot(dx, dy)
			du, dv, reach := p.Axes[0].Coarse(x+dx)-u, p.Axes[1].Coarse(y+dy)-v, p.Reach(u, v, 0, radius)
			require.LessOrEqual(t, float32(du*du)+float32(dv*dv), reach*reach)
			require.Less(t, float64(reach), 1.00001*radius+3e-6*far)
		}
	}
}
