package layer_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/rng"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

type goroutineCount int

func countGoroutines() goroutineCount { return goroutineCount(runtime.NumGoroutine()) }

// requireNoMore waits, since a goroutine that has been waited for may still be exiting.
func (n goroutineCount) requireNoMore(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); countGoroutines() > n; time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "%d goroutines, from %d", countGoroutines(), n)
	}
}

// renew replaces a tenth of the fish. The first few never die, so the range of living ids keeps growing.
type renew struct {
	Fry    deferred.Births[Fish]
	Deaths step.Sum[int64]
}

func (r *renew) Step(f *Fish, c *step.Ctx) {
	if c.ID() > 3 && c.IntN(10) == 0 {
		c.Die()
		r.Fry.Add(c, Fish{X: f.Y, Y: f.X})
		r.Deaths.Add(c, 1)
	}
}

// pond uses every kind of step and state, with births and deaths from a rule and from agents.
func pond(n int, opts ...layer.Option) (*layer.Simulation, error) {
	type at = space.Vec[float32]
	size := at{X: float32(n), Y: 4}
	sim, fish, tide := layer.New(opts...), agents.New[Fish](), make([]float32, 2)
	list, errList := messaging.NewSpatial2D[struct{}](1)
	water, errWater := space.NewContinuous[float32, struct{}](size, 1, space.Periodic())
	if err := errors.Join(errList, errWater); err != nil {
		return nil, err
	}
	rule := &renew{Fry: deferred.Into(fish)}
	swim := layer.Agents(fish, water, func(f *Fish, t *layer.Turn[Fish, *space.Continuous[float32, struct{}]]) {
		for other := range t.Model.Near(at{X: f.X, Y: f.Y}, 1) {
			if other.ID > 3 && other.ID != t.ID() && t.IntN(8) == 0 {
				t.Remove(other.ID)
				t.Insert(Fish{X: t.Float32() * size.X})
			}
			break
		}
		to := t.Model.Wrap(at{X: f.X + tide[t.Tick()%2], Y: f.Y + f.Company + t.Normal()})
		f.X, f.Y = to.X, to.Y
	})
	sim.Register("tide", layer.Slice(tide))
	sim.Add("look", layer.Each(fish, &Look{list.In()}, layer.Parallel()))
	sim.Add("turn", call(func(c *layer.Context) {
		tide[c.Tick()%2] = tide[1-c.Tick()%2]/2 + float32(rule.Deaths.Value()%3)
	}))
	sim.Add("live", swim, layer.Each(fish, rule, layer.Parallel()), layer.Sort(fish, 1, "X", "Y").Every(7))
	sim.Add("announce", layer.Each(fish, &Announce{list.Out()}, layer.Parallel()),
		call(func(c *layer.Context) { swim.In(orders[c.IntN(len(orders))]) }))
	return sim, errors.Join(
		space.Track(water, fish, func(f *Fish) (at, struct{}) { return at{X: f.X, Y: f.Y}, struct{}{} }),
		layer.Populate(sim, fish, n, func(_ int, f *Fish, r *rng.Stream) { f.X, f.Y = r.Float32()*size.X, r.Float32()*size.Y }))
}

func stateHash(sim *layer.Simulation) (string, error) {
	hash := sha256.New()
	for _, s := range sim.State() {
		if err := s.State.SaveState(hash); err != nil {
			return "", err
		}
	}
	return string(hash.Sum(nil)), nil
}

func pondAfter(ctx context.Context, n, ticks int, opts ...layer.Option) (string, error) {
	sim, err := pond(n, opts...)
	if err == nil {
		err = sim.Run(ctx, ticks)
	}
	if err != nil {
		return "", err
	}
	return stateHash(sim)
}

func TestWorkersAndAResumeChangeNoBit(t *testing.T) {
	const n = 5000
	goroutines := countGoroutines()
	want, err := pondAfter(t.Context(), n, 12, layer.Seed(5), layer.Workers(1))
	require.NoError(t, err)

	first, err := pond(n, layer.Seed(5), layer.Workers(2))
	require.NoError(t, err)
	require.NoError(t, first.Run(t.Context(), 5))
	second, err := pond(n, layer.Seed(6), layer.Workers(7))
	require.NoError(t, err)
	var names []string
	for i, s := range first.State() {
		var saved bytes.Buffer
		require.NoError(t, s.State.SaveState(&saved))
		require.NoError(t, second.State()[i].State.LoadState(&saved))
		names = append(names, s.Name)
	}
	assert.Equal(t, []string{"fields", "agents/fish", "calls", "list/look/fish.rule", "model/tide", "order/live/fish.agents", "port/live/fish.rule/Deaths", "tables"}, names)
	second.Resume(first.Seed(), first.Tick())
	for _, sim := range []*layer.Simulation{first, second} {
		require.NoError(t, sim.Run(t.Context(), 7))
		got, err := stateHash(sim)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	goroutines.requireNoMore(t)
}

func TestAHundredSimulationsAtOnce(t *testing.T) {
	goroutines := countGoroutines()
	var hashes [100]string
	var all sync.WaitGroup
	for i := range hashes {
		all.Go(func() {
			var err error
			hashes[i], err = pondAfter(t.Context(), 300, 4, layer.Seed(uint64(i%2)), layer.Workers(1+i%3))
			assert.NoError(t, err)
		})
	}
	all.Wait()
	for i, hash := range hashes {
		require.Equal(t, hashes[i%2], hash)
	}
	assert.NotEqual(t, hashes[0], hashes[1])
	goroutines.requireNoMore(t)
}

func TestMemoryIsFlatUnderBirthsAndDeaths(t *testing.T) {
	ticks := 100_000
	if testing.Short() {
		ticks = 5000
	}
	sim, err := pond(24, layer.Workers(1))
	require.NoError(t, err)
	measure := func() (stats runtime.MemStats) {
		runtime.GC()
		runtime.GC() // Empties what sync.Pools keep over one cycle.
		runtime.ReadMemStats(&stats)
		return stats
	}
	require.NoError(t, sim.Run(t.Context(), 2000))
	before := measure()
	require.NoError(t, sim.Run(t.Context(), ticks))
	after := measure()
	assert.Greater(t, sim.Populations()[0].Store.NextID(), uint64(2*ticks), "agents came and went")
	assert.Less(t, after.HeapAlloc, before.HeapAlloc+16<<10)
	assert.Less(t, after.Mallocs-before.Mallocs, uint64(100), "no tick allocates")
}
