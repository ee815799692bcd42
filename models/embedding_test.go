package models_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/sir"
)

func TestModelsRunWithNobodyAlive(t *testing.T) {
	for _, s := range []setUp{
		{circles.Model, "agents=0"}, {boids.Model, "agents=0"}, {lj.Model, "agents=0 box=6"}, {sir.Model, "agents=0"},
		{predators.Model, "agents=0"}, {life.Model, "side=1 density=0"},
	} {
		require.NoError(t, s.build(t, nil, 1).Run(t.Context(), 2), s.Name)
	}
}

// With every agent on one spot, a tick has 2.5e11 pairs and would take minutes. The test fails by finishing it.
func TestCancellationCutsShortATickOnOneSpot(t *testing.T) {
	testmode.Exhaustive(t)
	crowd, err := table.Load("crowd.csv", strings.NewReader("x,y,z\n"+strings.Repeat("1,1,1\n", 500_000)))
	require.NoError(t, err)
	for _, s := range []setUp{{circles.Model, ""}, {boids.Model, ""}} {
		for _, isa := range asm.Supported() {
			t.Run(fmt.Sprint(s.Name, "/", isa), func(t *testing.T) {
				defer asm.Use(isa)()
				run := s.build(t, crowd, 2)
				ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
				defer cancel()
				err := run.Run(ctx, 1)
				require.ErrorIs(t, err, context.DeadlineExceeded)
				require.ErrorIs(t, run.Whole(), layer.ErrTorn)
				deadline, _ := ctx.Deadline()
				t.Log(err, time.Since(deadline), "after the deadline")
			})
		}
	}
}
