package sir_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/sir"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	p := sir.Defaults
	p.Agents, p.Side = 1000, 50
	world, err := sir.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 200); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", world.Metrics())
	// Output: {Susceptible:97 Infected:0 Recovered:903}
}

// When everyone meets everyone, the share s that escapes a large outbreak solves s = exp(−R₀(1 − s)).
func TestFinalSizeMatchesTheory(t *testing.T) {
	testmode.Exhaustive(t) // It takes epidemics in which all pairs meet.
	const n, duration = 10_000, 2
	for _, r0 := range []float64{2, 3} {
		sim := layer.New(layer.Seed(1))
		p := sir.Params{Agents: n, Infected: 20, Side: 10, Speed: 1, Radius: 10, Beta: float32(r0 / n / duration), Duration: duration}
		world, err := sir.New(sim, p, model.Start{})
		require.NoError(t, err)
		sim.StopWhen(func() bool { return world.Metrics().Infected == 0 })
		require.NoError(t, sim.Run(t.Context(), 1000))
		require.True(t, sim.Stopped())

		s := 0.0
		for range 200 {
			s = math.Exp(-r0 * (1 - s))
		}
		sigma := math.Sqrt(s*(1-s)/n) / (1 - r0*s) // Of the final size of a Reed-Frost epidemic.
		t.Logf("R0 %v: %+v, theory %.4f ± %.4f", r0, world.Metrics(), s, sigma)
		assert.InDelta(t, s, float64(world.Metrics().Susceptible)/n, 3*sigma)
	}
}

func fromTable(t *testing.T, sim *layer.Simulation, p sir.Params, csv string) (*sir.World, error) {
	file, err := table.Load("people.csv", strings.NewReader(csv))
	require.NoError(t, err)
	return sir.New(sim, p, model.Start{Table: file.NewReader()})
}

func TestDiseasePassesOneNeighbourATickAndLastsItsDuration(t *testing.T) {
	sim := layer.New()
	p := sir.Params{Infected: 10, Side: 100, Radius: 1, Beta: 1, Duration: 2}
	world, err := fromTable(t, sim, p, "x,y,state\n0,0,1\n99,0,0\n98,0,0\n50,50,0\n")
	require.NoError(t, err)
	for _, want := range [][3]int{{3, 1, 0}, {2, 2, 0}, {1, 2, 1}, {1, 1, 2}, {1, 0, 3}} {
		m := world.Metrics()
		assert.Equal(t, want, [3]int{m.Susceptible, m.Infected, m.Recovered})
		require.NoError(t, sim.Run(t.Context(), 1))
	}
}

func TestAnUnknownStateIsRefused(t *testing.T) {
	_, err := fromTable(t, layer.New(), sir.Defaults, "x,y,state\n0,0,1\n1,1,3\n")
	require.ErrorContains(t, err, "person 2 has state 3")
}
