package life_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/life"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	p := life.Defaults
	p.Side, p.Pattern = 64, "r-pentomino"
	world, err := life.New(sim, p, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 3); err != nil {
		log.Fatal(err)
	}
	fmt.Println(world.Metrics().Alive)
	// Output: 9
}

func TestRPentominoSettlesAt116Cells(t *testing.T) {
	testmode.Exhaustive(t) // It takes 1103 generations of 300,000 cells.
	p := life.Defaults
	p.Side, p.Pattern = 544, "r-pentomino" // With its gliders it spans 501 by 525 cells.
	sim := layer.New()
	world, err := life.New(sim, p, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 1102))
	assert.NotEqual(t, 116, world.Metrics().Alive)
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, 116, world.Metrics().Alive)
}

func fromTable(t *testing.T, sim *layer.Simulation, csv string) (*life.World, error) {
	file, err := table.Load("cells.csv", strings.NewReader(csv))
	require.NoError(t, err)
	p := life.Defaults
	p.Side = 7
	return life.New(sim, p, model.Start{Table: file.NewReader()})
}

func TestAGliderFromATableCrossesBothSeams(t *testing.T) {
	sim := layer.New()
	world, err := fromTable(t, sim, "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n")
	require.NoError(t, err)
	require.Equal(t, 49, world.Cells.Len())
	start := maps.Collect(world.Cells.All())
	require.NoError(t, sim.Run(t.Context(), 4))
	assert.NotEqual(t, start, maps.Collect(world.Cells.All()))
	require.NoError(t, sim.Run(t.Context(), 4*6))
	assert.Equal(t, start, maps.Collect(world.Cells.All()))
}

func TestBadCellsAreRefused(t *testing.T) {
	_, err := fromTable(t, layer.New(), "x,y\n1,0\n7,1\n")
	require.ErrorContains(t, err, "cell 2, on a grid of side 7: invalid position: x is 7")
	_, err = fromTable(t, layer.New(), "x,y\n1,0\n1,0\n")
	require.ErrorContains(t, err, "already has a message: [1 0]")
}
