package boids_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	p := boids.Defaults
	p.Agents, p.Side = 500, 30
	world, err := boids.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 300); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", world.Metrics().Polarisation)
	// Output: 0.98
}

// The reference follows the model's description over all pairs, in float64.
func TestOneTickMatchesAllPairs(t *testing.T) {
	const side = 40
	p := boids.Defaults
	p.Agents, p.Side = 600, side
	sim := layer.New(layer.Seed(2))
	world, err := boids.New(sim, p, model.Start{})
	require.NoError(t, err)
	before := maps.Collect(world.Birds.All())
	require.NoError(t, sim.Run(t.Context(), 1))

	var meanX, meanY float64
	for id, b := range before {
		var ax, ay, n float64
		for otherID, other := range before {
			hx, hy := math.Remainder(float64(other.X-b.X), side), math.Remainder(float64(other.Y-b.Y), side)
			if d := math.Hypot(hx, hy); otherID != id && d <= 5 {
				pull := 0.03
				if d < 1 {
					pull -= 0.015
				}
				ax, ay, n = ax+pull*hx+0.05*float64(other.VX), ay+pull*hy+0.05*float64(other.VY), n+1
			}
		}
		vx, vy := float64(b.VX)+ax/max(n, 1), float64(b.VY)+ay/max(n, 1)
		vx, vy = vx/math.Hypot(vx, vy), vy/math.Hypot(vx, vy)
		meanX, meanY = meanX+vx/600, meanY+vy/600

		got, _ := world.Birds.Get(id)
		require.InDelta(t, vx, got.VX, 1e-6)
		require.InDelta(t, vy, got.VY, 1e-6)
		require.InDelta(t, math.Mod(float64(b.X)+vx+side, side), got.X, 1e-5)
		require.InDelta(t, math.Mod(float64(b.Y)+vy+side, side), got.Y, 1e-5)
	}
	assert.InDelta(t, math.Hypot(meanX, meanY), world.Metrics().Polarisation, 1e-6)
}

func TestALoneBirdAtRestStays(t *testing.T) {
	p := boids.Defaults
	p.Agents = 0
	sim := layer.New()
	world, err := boids.New(sim, p, model.Start{})
	require.NoError(t, err)
	id := world.Birds.Add(boids.Bird{X: 1, Y: 2})
	require.NoError(t, sim.Run(t.Context(), 2))
	got, _ := world.Birds.Get(id)
	assert.Equal(t, boids.Bird{X: 1, Y: 2}, got)
}
