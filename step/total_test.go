package step

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/parallel"
)

type total[T Ordered] interface {
	Add(c *Ctx, v T)
	Value() T
}

type savedPort interface {
	Port
	State
}

// portOf returns the engine's side of a total, which is its only field.
func portOf[T Ordered](of total[T]) savedPort {
	v := reflect.ValueOf(of)
	port, _ := reflect.TypeAssert[savedPort](reflect.NewAt(v.Type().Elem().Field(0).Type, v.UnsafePointer()))
	return port
}

// addRows runs one step in which each row adds its values.
func addRows[T Ordered](t *testing.T, to total[T], pool *parallel.Pool, rows ...[]T) T {
	t.Helper()
	s := &Scope{IDs: make([]uint64, len(rows)), Pool: pool}
	require.NoError(t, portOf(to).Begin(s))
	var c Ctx
	for row, values := range rows {
		c.turn.Enter(uint64(row+1), int32(row))
		for _, v := range values {
			to.Add(&c, v)
		}
	}
	require.NoError(t, portOf(to).End(s))
	return to.Value()
}

func TestTotalsMatchALoopAtEverySize(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	var (
		sum    Sum[int64]
		lo     Min[int64]
		hi     Max[int64]
		random = rand.New(rand.NewPCG(1, 2))
	)
	for _, n := range []int{1, 7, 1024, 1025, 100_003, 9, foldBlock*foldBlock + 5} {
		values := make([]int64, n)
		var want int64
		for i := range values {
			values[i] = random.Int64N(1<<40) + 1
			want += values[i]
		}
		rows := slices.Collect(slices.Chunk(values, 1))
		assert.Equal(t, want, addRows(t, &sum, pool, rows...), n)
		assert.Equal(t, slices.Min(values), addRows(t, &lo, pool, rows...), n)
		assert.Equal(t, slices.Max(values), addRows(t, &hi, pool, rows...), n)
	}
}

func TestSumIsAccurateAndIgnoresWorkers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	rows := make([][]float64, 200_000)
	exact := new(big.Float).SetPrec(200)
	for i := range rows {
		rows[i] = []float64{random.Float64(), random.Float64()}
		exact.Add(exact, big.NewFloat(rows[i][0])).Add(exact, big.NewFloat(rows[i][1]))
	}
	want, _ := exact.Float64()
	serial := addRows(t, new(Sum[float64]), nil, rows...)
	assert.InEpsilon(t, want, serial, 1e-15)
	for _, workers := range []int{2, 7} {
		pool := parallel.NewPool(workers)
		assert.Equal(t, serial, addRows(t, new(Sum[float64]), pool, rows...))
		pool.Close()
	}
}

func TestExtremesSkipAgentsThatAddNothing(t *testing.T) {
	var lo Min[float32]
	var hi Max[int32]
	assert.True(t, lo.IsEmpty())
	assert.Equal(t, float32(2), addRows(t, &lo, nil, nil, []float32{5, 2, 3}, nil, []float32{4}))
	assert.Equal(t, int32(-2), addRows(t, &hi, nil, nil, []int32{-5, -2, -3}, nil, []int32{-4}))
	assert.False(t, lo.IsEmpty() || hi.IsEmpty())

	assert.Zero(t, addRows(t, &lo, nil, nil, nil))
	assert.Zero(t, addRows(t, &hi, nil))
	assert.True(t, lo.IsEmpty() && hi.IsEmpty())
}

func TestExtremesOrderZerosAndKeepNaN(t *testing.T) {
	minusZero, nan := math.Copysign(0, -1), math.NaN()
	assert.True(t, math.Signbit(addRows(t, new(Min[float64]), nil, []float64{0}, []float64{minusZero}, []float64{0})))
	assert.False(t, math.Signbit(addRows(t, new(Max[float64]), nil, []float64{minusZero}, []float64{0}, []float64{minusZero})))
	for _, to := range []total[float64]{new(Min[float64]), new(Max[float64]), new(Sum[float64])} {
		got := addRows(t, to, nil, []float64{1}, []float64{-nan, 3}, []float64{2})
		assert.Equal(t, math.Float64bits(nan), math.Float64bits(got))
	}
}

func TestTotalForgetsAFailedStep(t *testing.T) {
	var sum Sum[int64]
	addRows(t, &sum, nil, []int64{7})
	require.NoError(t, sum.total.Begin(&Scope{IDs: make([]uint64, 3)}))
	var c Ctx
	c.turn.Enter(3, 2)
	sum.Add(&c, 100)
	assert.Equal(t, int64(7), sum.Value())
	assert.Equal(t, int64(1), addRows(t, &sum, nil, []int64{1}))
	assert.Equal(t, int64(1), addRows(t, &sum, nil, []int64{1}, nil, nil))
}

func TestTotalSurvivesACheckpoint(t *testing.T) {
	var before, after Min[float32]
	addRows(t, &before, nil, []float32{1.5})
	var saved bytes.Buffer
	require.NoError(t, before.total.SaveState(&saved))
	require.Error(t, after.total.LoadState(bytes.NewReader(saved.Bytes()[:2])))
	require.NoError(t, after.total.LoadState(&saved))
	assert.Equal(t, float32(1.5), after.Value())
	assert.False(t, after.IsEmpty())
}
