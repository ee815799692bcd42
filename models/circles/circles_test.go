package circles_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/circles"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	world, err := circles.New(sim, circles.Params{Agents: 1000}, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 10); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", world.Metrics().Drift)
	// Output: 0.0086
}

func worldOf(t *testing.T, all ...circles.Circle) (*layer.Simulation, *circles.World) {
	sim := layer.New()
	world, err := circles.New(sim, circles.Params{}, model.Start{})
	require.NoError(t, err)
	for _, c := range all {
		world.Circles.Add(c)
	}
	return sim, world
}

// mersenne returns the generator that C++ calls mt19937_64.
func mersenne(seed uint64) func() uint64 {
	const n, m, low = 312, 156, 1<<31 - 1
	state := [n]uint64{seed}
	for i := 1; i < n; i++ {
		state[i] = 6364136223846793005*(state[i-1]^state[i-1]>>62) + uint64(i)
	}
	i := n - 1
	return func() uint64 {
		i = (i + 1) % n
		x := state[i]&^low | state[(i+1)%n]&low
		state[i] = state[(i+m)%n] ^ x>>1 ^ x&1*0xb5026f5aa96619e9
		x = state[i]
		x ^= x >> 29 & 0x5555555555555555
		x ^= x << 17 & 0x71d67fffeda60000
		x ^= x << 37 & 0xfff7eee000000000
		return x ^ x>>43
	}
}

// The figure is from the result files of FLAME GPU 2's circles benchmark: the mean number of messages that an agent is
// offered by a grid of bins over the starting cube.
func TestPublishedMessageCount(t *testing.T) {
	testmode.Exhaustive(t) // It takes 200 ticks of 10,648 agents.
	const n, side, bins, ticks = 10_648, 22, 11, 200
	draw := mersenne(0)
	coordinate := func() float32 { return float32(float32(draw())*0x1p-64*side) - side/2 }
	start := make([]circles.Circle, n)
	for i := range start {
		start[i] = circles.Circle{X: coordinate(), Y: coordinate(), Z: coordinate()}
	}
	sim, world := worldOf(t, start...)

	bin := func(v float32) int { return 1 + int(min(max((v+side/2)/2, 0), bins-1)) }
	offered := 0
	for range ticks {
		var counts [bins + 2][bins + 2][bins + 2]int
		for _, c := range world.Circles.All() {
			counts[bin(c.X)][bin(c.Y)][bin(c.Z)]++
		}
		for i := range bins * bins * bins {
			x, y, z := i%bins, i/bins%bins, i/bins/bins
			for j := range 27 {
				offered += counts[x+1][y+1][z+1] * counts[x+j%3][y+j/3%3][z+j/9]
			}
		}
		require.NoError(t, sim.Run(t.Context(), 1))
	}
	assert.InDelta(t, 181.420, float64(offered)/n/ticks, 0.003)
}

func TestOnlyCirclesStrictlyWithinTheRadiusCount(t *testing.T) {
	sim, world := worldOf(t, circles.Circle{}, circles.Circle{}, circles.Circle{X: 0.5}, circles.Circle{Y: 2}, circles.Circle{Z: 99})
	require.NoError(t, sim.Run(t.Context(), 1))
	push := 0.05 * math.Sin(-2*3.141*0.5/2)
	first, _ := world.Circles.Get(1)
	assert.InDelta(t, push, first.X, 1e-8)
	assert.Zero(t, first.Y)
	alone, _ := world.Circles.Get(5)
	assert.Equal(t, circles.Circle{Z: 99}, alone)
	assert.InDelta(t, 3*-push/5, world.Metrics().Drift, 1e-8)
}

func TestAMillionCirclesTakeAHundredBytesEach(t *testing.T) {
	testmode.Exhaustive(t) // It takes ticks of a million agents.
	const n = 1_000_000
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	before := heap()
	sim := layer.New(layer.Workers(2))
	_, err := circles.New(sim, circles.Params{Agents: n}, model.Start{})
	require.NoError(t, err)
	require.NoError(t, sim.Run(t.Context(), 3))
	each := (heap() - before) / n
	runtime.KeepAlive(sim)
	t.Logf("%.1f bytes an agent", each)
	assert.LessOrEqual(t, each, 100.0)
}
