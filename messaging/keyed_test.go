package messaging_test

import (
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/turn"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

func TestBucketsKeepTheirPhases(t *testing.T) {
	l := messaging.NewBuckets[string](messaging.Capacity(4))
	l.Output("first", 7)
	_, err := l.TryOf(7)
	require.ErrorIs(t, err, messaging.ErrNotFinalized)
	l.Finalize()
	l.Finalize()
	require.ErrorIs(t, l.TryOutput("late", 7), messaging.ErrAlreadyFinalized)
	assert.Equal(t, []string{"first"}, l.Of(7))
	l.Clear()
	l.Finalize()
	assert.Empty(t, l.Of(7))
}

// Keys in these strides would share a slot under a weak hash, and take quadratic time.
func TestBucketsHoldManySparseKeys(t *testing.T) {
	const n = 100_000
	var l messaging.Buckets[uint64]
	for _, stride := range []uint64{1, 1 << 16, 1 << 32, 1<<32 + 1, 1 << 44} {
		l.Clear()
		for i := range uint64(2 * n) {
			l.Output(i, i%n*stride)
		}
		l.Finalize()
		for i := range uint64(n) {
			if got := l.Of(i * stride); len(got) != 2 || got[0] != i || got[1] != n+i {
				require.Equal(t, []uint64{i, n + i}, got, stride)
			}
		}
		assert.Empty(t, l.Of(n*stride))
	}
}

func TestBucketsGatherSeveralWritersInOrder(t *testing.T) {
	l := messaging.NewBuckets[uint64]()
	send := func(offset uint64) *layer.Step {
		return eachThrough(3, l.Out(), func(to *messaging.BucketOut[uint64], c *step.Ctx) {
			if c.ID() != 2 {
				to.Emit(c, offset+c.ID(), 9)
			}
		})
	}
	direct := layer.Model(func(*layer.Context) error { return l.TryOutput(0, 9) }).Writes(l)
	var others []uint64
	require.NoError(t, oneTick(t, send(10), send(20), direct, eachThrough(1, l.In(), func(in *messaging.BucketIn[uint64], c *step.Ctx) {
		for m := range in.Others(c, 9) {
			others = append(others, *m)
		}
	})))
	assert.Equal(t, []uint64{11, 13, 21, 23, 0}, others, "the reader's id is 1 too, but in another population")
}

func TestEqualBiddersEachWinAQuarter(t *testing.T) {
	const ticks = 40_000
	claims := messaging.NewClaims()
	sim := layer.New(layer.Seed(5))
	sim.Add("bid", eachThrough(4, claims.Out(), func(to *messaging.ClaimOut, c *step.Ctx) { to.Bid(c, 42, 1) }))
	var wins [4]float64
	var repeats float64
	var last uint64
	sim.Add("count", eachThrough(1, claims.In(), func(in *messaging.ClaimIn, _ *step.Ctx) {
		winner, _ := in.Winner(42)
		wins[winner%(1<<turn.IDBits)-1]++
		if winner == last {
			repeats++
		}
		last = winner
	}))
	require.NoError(t, sim.Run(t.Context(), ticks))
	fourSigma := 4 * math.Sqrt(ticks*0.25*0.75)
	for _, n := range wins {
		assert.InDelta(t, ticks/4, n, fourSigma)
	}
	assert.InDelta(t, ticks/4, repeats, fourSigma, "a win says nothing about the next tick")
}

func TestTiesFallDifferentlyByKeyAndBySeed(t *testing.T) {
	const keys = 10_000
	winners := func(seed uint64) map[uint64]uint64 {
		var claims messaging.Claims
		for key := range uint64(keys) {
			claims.Bid(0, key, 0)
			claims.Bid(1, key, float32(math.Copysign(0, -1)))
		}
		claims.Finalize(seed, 0)
		return maps.Collect(claims.Winners())
	}
	one, two := winners(1), winners(2)
	var second, same uint64
	for key, winner := range one {
		second, same = second+winner, same+(1^winner^two[key])
	}
	assert.InDelta(t, keys/2, second, 200)
	assert.InDelta(t, keys/2, same, 200)
}

func TestClaimsRefuseNaN(t *testing.T) {
	claims := messaging.NewClaims()
	require.ErrorIs(t, claims.TryBid(1, 1, float32(math.NaN())), messaging.ErrInvalidPriority)
	assert.PanicsWithError(t, messaging.ErrNotFinalized.Error(), func() { claims.Won(1, 1) })
	err := oneTick(t, eachThrough(3, claims.Out(), func(to *messaging.ClaimOut, c *step.Ctx) {
		to.Bid(c, 1, float32(math.Sqrt(1.5-float64(c.ID()))))
	}))
	require.ErrorIs(t, err, messaging.ErrInvalidPriority)
	require.ErrorContains(t, err, "agent 2")

	claims.Bid(8, 2, float32(math.Inf(-1)))
	claims.Finalize(0, 0)
	assert.Equal(t, map[uint64]uint64{2: 8}, maps.Collect(claims.Winners()))
	require.ErrorIs(t, claims.TryBid(1, 1, 1), messaging.ErrAlreadyFinalized)
}

func TestKeyedListsSurviveACheckpoint(t *testing.T) {
	var buckets, bucketsAfter messaging.Buckets[int16]
	var claims, claimsAfter messaging.Claims
	for i := range uint64(40) {
		buckets.Output(int16(i), i%20<<40)
		claims.Bid(math.MaxUint64-i/20, i%20<<40, 1)
	}
	claims.Bid(math.MaxUint64, 1, 1)
	copyState(t, &bucketsAfter, &buckets)
	copyState(t, &claimsAfter, &claims)
	assert.False(t, bucketsAfter.IsFinalized() || claimsAfter.IsFinalized())

	buckets.Finalize()
	claims.Finalize(3, 4)
	copyState(t, &bucketsAfter, &buckets)
	copyState(t, &claimsAfter, &claims)
	assert.Equal(t, []int16{3, 23}, bucketsAfter.Of(3<<40))
	assert.Equal(t, maps.Collect(claims.Winners()), maps.Collect(claimsAfter.Winners()))
}

func TestKeyedListsAllocateNothingInSteadyState(t *testing.T) {
	var buckets messaging.Buckets[int32]
	var claims messaging.Claims
	var found int
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		buckets.Clear()
		claims.Clear()
		for i := range uint64(1000) {
			buckets.Output(1, i%500*999)
			claims.Bid(i, i%500*999, 1)
		}
		buckets.Finalize()
		claims.Finalize(1, 2)
		found = 0
		for key := range claims.Winners() {
			found += len(buckets.Of(key))
		}
	}))
	assert.Equal(t, 1000, found)
}
