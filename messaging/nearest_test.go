package messaging_test

import (
	"fmt"
	"log"
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

func ExampleSpatial2D_ReadNearest() {
	wells, err := messaging.NewSpatial2D[string](10)
	if err != nil {
		log.Fatal(err)
	}
	wells.Output("far", 300, 400)
	wells.Output("near", 3, 4)
	wells.Output("farther", 3000, 4000)
	wells.Finalize()
	for name, d2 := range wells.ReadNearest(0, 0, math.MaxFloat32, 2) {
		fmt.Println(*name, d2)
	}
	// Output:
	// near 25
	// far 250000
}

func TestNearestReadsNestAndAllocateNothing(t *testing.T) {
	l, sum := plane(t, 1, []spot{{0, 0}, {1, 0}, {5, 0}, {7, 0}}), 0
	allocations := testing.AllocsPerRun(100, func() {
		for m := range l.ReadNearest(6.5, 0, 99, 2) {
			for inner := range l.ReadNearest(0.9, 0, 99, 1) {
				sum += 10**m + *inner
			}
		}
	})
	require.Equal(t, 101*(31+21), sum)
	// The race detector makes a sync.Pool drop what it is given.
	if build, ok := debug.ReadBuildInfo(); !ok || !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		require.Zero(t, allocations)
	}
}

func TestBadNearestQueriesAreRefused(t *testing.T) {
	l := plane(t, 1, squareOf(3))
	_, err := l.TryReadNearest(0, 0, 1, -1)
	require.ErrorIs(t, err, messaging.ErrInvalidQuery)
	ask := func(r float32, k int) error {
		return script(l.In(), func(in *messaging.In2D[int], _ *step.Ctx) { in.Nearest(0, 0, r, k)(nil) }).run(0, 1, nil)
	}
	require.ErrorContains(t, ask(-1, 3), "radius is -1,")
	require.ErrorContains(t, ask(1, -1), "MaxNearest")
	require.ErrorContains(t, ask(1, messaging.MaxNearest+1), "MaxNearest")
	require.ErrorIs(t, panicOf(func() {
		for range l.ReadNearest(0, 0, 9, 3) {
			l.Clear()
		}
	}), messaging.ErrNotFinalized)
}

func TestALoadedListKnowsHowManyMessagesMayBeAnAgentsOwn(t *testing.T) {
	saved, l := made(messaging.NewSpatial2D[uint64](1)), made(messaging.NewSpatial2D[uint64](1))
	for range 3 {
		require.NoError(t, script(saved.Out(), func(to *messaging.Out2D[uint64], c *step.Ctx) {
			to.Emit(c, c.ID(), float32(c.ID()), 0)
		}).run(0, 3, nil))
	}
	saved.Finalize()
	copyState(t, l, saved)
	var found []uint64
	require.NoError(t, script(l.In(), func(in *messaging.In2D[uint64], c *step.Ctx) {
		for id := range in.NearestOthers(c, 0, 0, 9, 4) {
			found = append(found, *id)
		}
	}).run(0, 1, nil))
	require.Equal(t, []uint64{2, 2, 2, 3}, found)
}
