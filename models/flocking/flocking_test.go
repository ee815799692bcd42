package flocking_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/flocking"
)

func Example() {
	sim := layer.New(layer.Seed(1))
	flock, err := flocking.New(sim, flocking.Defaults, model.Start{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.Run(context.Background(), 100); err != nil {
		log.Fatal(err)
	}
	fmt.Println(flock.Birds.Len(), "birds after", sim.Tick(), "ticks")
	// Output: 400 birds after 100 ticks
}

// fly is the rule by the book, over all pairs, in a square of side 20 with a vision of 5.
func fly(birds []flocking.Bird, i int) {
	b := &birds[i]
	var dvx, dvy, n float64
	for j, other := range birds {
		hx, hy := math.Remainder(other.X-b.X, 20), math.Remainder(other.Y-b.Y, 20)
		if d := math.Hypot(hx, hy); j != i && d <= 5 {
			pull := 0.03
			if d < 1 {
				pull -= 0.015
			}
			dvx, dvy, n = dvx+pull*hx+0.05*other.VX, dvy+pull*hy+0.05*other.VY, n+1
		}
	}
	vx, vy := b.VX+dvx/max(n, 1), b.VY+dvy/max(n, 1)
	b.VX, b.VY = vx/math.Hypot(vx, vy), vy/math.Hypot(vx, vy)
	b.X, b.Y = math.Mod(b.X+b.VX+20, 20), math.Mod(b.Y+b.VY+20, 20)
}

func orders(n int) [][]int {
	if n == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, order := range orders(n - 1) {
		for at := range n {
			all = append(all, slices.Insert(slices.Clone(order), at, n-1))
		}
	}
	return all
}

func TestATickIsTheRuleInSomeOrderAndTheOrderVaries(t *testing.T) {
	start := []flocking.Bird{{19.5, 0.5, 1, -1}, {19.8, 0.2, 0, 0.5}, {2, 18, -1, 0.3}, {10, 10, 0.3, 0.4}}
	seen := map[int]bool{}
	for seed := range uint64(60) {
		sim := layer.New(layer.Seed(seed))
		f, err := flocking.New(sim, flocking.Params{Size: "small", Side: 20, Vision: model.Unset}, model.Start{})
		require.NoError(t, err)
		require.NoError(t, f.Birds.Append(len(start), func(i int, b *flocking.Bird) { *b = start[i] }))
		require.NoError(t, sim.Run(t.Context(), 1))
		match := slices.IndexFunc(orders(len(start)), func(order []int) bool {
			want, gap := slices.Clone(start), 0.0
			for _, i := range order {
				fly(want, i)
			}
			for id, got := range f.Birds.All() {
				w := want[id-1]
				gap += math.Abs(w.X-got.X) + math.Abs(w.Y-got.Y) + math.Abs(w.VX-got.VX) + math.Abs(w.VY-got.VY)
			}
			return gap < 1e-12
		})
		require.NotEqual(t, -1, match, "seed %d", seed)
		seen[match] = true
	}
	assert.Len(t, seen, 6, "three birds see each other")
}

func TestBadParametersAreNamed(t *testing.T) {
	for message, p := range map[string]flocking.Params{
		"size is huge":   {Size: "huge"},
		"vision is -0.5": {Size: "small", Vision: -0.5},
		"invalid size":   {Size: "small"},
	} {
		_, err := flocking.New(layer.New(), p, model.Start{})
		require.ErrorContains(t, err, message)
	}
}
