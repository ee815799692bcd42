package messaging_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/step"
)

// through is a rule that uses one port.
type through[P any] struct {
	Port P
	Turn func(port *P, c *step.Ctx)
}

type faceless struct{ Unused bool }

func (r *through[P]) Step(_ *faceless, c *step.Ctx) { r.Turn(&r.Port, c) }

// eachThrough returns a step in which n agents, with ids from 1, use a port.
func eachThrough[P any](n int, port P, turn func(port *P, c *step.Ctx)) *layer.Step {
	population := agents.New[faceless]()
	for range n {
		population.Add(faceless{})
	}
	return layer.Each(population, &through[P]{port, turn})
}

func oneTick(t *testing.T, steps ...*layer.Step) error {
	sim := layer.New()
	sim.Add("test", steps...)
	return sim.Run(t.Context(), 1)
}

// copyState saves one list and loads another, and checks that every shorter input is refused.
func copyState(t *testing.T, to, from step.State) []byte {
	var saved bytes.Buffer
	require.NoError(t, from.SaveState(&saved))
	for n := range saved.Len() {
		require.Error(t, to.LoadState(bytes.NewReader(saved.Bytes()[:n])), n)
	}
	require.NoError(t, to.LoadState(bytes.NewReader(saved.Bytes())))
	var again bytes.Buffer
	require.NoError(t, to.SaveState(&again))
	require.Equal(t, saved.Bytes(), again.Bytes())
	return saved.Bytes()
}

func newBoard(t *testing.T, width, height int, wrapping messaging.Wrapping) *messaging.Grid2D[int32] {
	g, err := messaging.NewGrid2D[int32](width, height, wrapping)
	require.NoError(t, err)
	return g
}

func TestGridRefusesSizesPastItsLimits(t *testing.T) {
	for _, sides := range [][3]int{{0, 1, 1}, {4, -1, 4}, {1025, 1024, 1024}, {math.MaxInt, math.MaxInt, 1}, {1 << 16, 1 << 16, 1}} {
		_, err := messaging.NewGrid3D[bool](sides[0], sides[1], sides[2], messaging.WrapNone)
		require.ErrorIs(t, err, messaging.ErrInvalidGrid, sides)
	}
	_, err := messaging.NewGrid2D[[1024]byte](1<<15, 1<<15, messaging.WrapNone)
	require.ErrorIs(t, err, messaging.ErrInvalidGrid)
	assert.ErrorContains(t, err, "1099511627776 bytes")
}

func TestGridErrorsNameTheCauseAndChangeNothing(t *testing.T) {
	g := newBoard(t, 4, 3, messaging.WrapX)
	g.Output(1, 1, 2)
	require.EqualError(t, g.TryOutput(2, 5, 2), "cell already has a message: [5 2]")
	require.EqualError(t, g.TryOutput(2, 9, 3), "invalid position: y is 3, outside [0, 3)")
	assert.PanicsWithError(t, messaging.ErrNotFinalized.Error(), func() { g.At(1, 2) })
	_, err := g.TryMoore(1, 1, 1)
	require.ErrorIs(t, err, messaging.ErrNotFinalized)

	g.Finalize()
	require.ErrorIs(t, g.TryOutput(3, 0, 0), messaging.ErrAlreadyFinalized)
	_, err = g.TryMoore(1, 1, -1)
	require.ErrorIs(t, err, messaging.ErrInvalidRadius)
	_, err = g.TryVonNeumann(1, -1, 1)
	require.ErrorIs(t, err, messaging.ErrInvalidPosition)
	assert.Equal(t, 1, g.Len())
	assert.Equal(t, int32(1), g.At(1, 2))
}

func TestSmallWrappedGridRepeatsNoCell(t *testing.T) {
	g := newBoard(t, 2, 2, messaging.WrapAll)
	for i := range int32(4) {
		g.Output(i, i%2, i/2)
	}
	g.Finalize()
	var seen []int32
	for m := range g.Moore(0, 0, 5) {
		seen = append(seen, *m)
	}
	assert.Equal(t, []int32{1, 2, 3}, seen)
}

func TestGridForgetsOnClear(t *testing.T) {
	g := newBoard(t, 100, 100, messaging.WrapNone)
	for _, written := range []int32{3, 10_000, 3} { // Few are cleared one by one, and many at once.
		for i := range written {
			g.Output(7, i%100, i/100)
		}
		g.Finalize()
		g.Clear()
		g.Finalize()
		for i := range written {
			require.False(t, g.At(i%100, i/100) != 0 || g.Has(i%100, i/100))
		}
		g.Clear()
	}
}

func TestGridPortNamesTheSecondWriterAndPublishesNothing(t *testing.T) {
	g := newBoard(t, 5, 5, messaging.WrapNone)
	column := func(x int32, ys ...int32) *layer.Step {
		return eachThrough(len(ys), g.Out(), func(to *messaging.GridOut2D[int32], c *step.Ctx) { to.Emit(c, 1, x, ys[c.ID()-1]) })
	}
	for cause, last := range map[error]int32{messaging.ErrCellTaken: 0, messaging.ErrInvalidPosition: 5} {
		err := oneTick(t, column(0, 0), column(0, 1, 2, last))
		require.ErrorIs(t, err, cause)
		require.ErrorContains(t, err, "agent 3")
		g.Finalize()
		assert.Equal(t, 1, g.Len())
		assert.Equal(t, []bool{true, false, false}, []bool{g.Has(0, 0), g.Has(0, 1), g.Has(0, 2)})
	}
}

func TestGridPortRefusesBadNeighbourhoods(t *testing.T) {
	g := newBoard(t, 5, 5, messaging.WrapNone)
	for cause, q := range map[string][2]int32{"outside the grid": {5, 1}, "negative": {0, -1}} {
		require.ErrorContains(t, oneTick(t, eachThrough(1, g.In(), func(in *messaging.GridIn2D[int32], _ *step.Ctx) {
			for range in.Moore(q[0], 0, q[1]) {
				t.Error("a cell was visited")
			}
		})), cause)
	}
	require.ErrorIs(t, oneTick(t, eachThrough(1, messaging.GridIn3D[bool]{}, nil)), step.ErrUnwired)
}

func TestGridSurvivesACheckpoint(t *testing.T) {
	from, to := newBoard(t, 4, 4, messaging.WrapAll), newBoard(t, 4, 4, messaging.WrapAll)
	from.Output(5, 3, 3)
	to.Output(6, 0, 0)
	to.Finalize()
	copyState(t, to, from)
	require.ErrorIs(t, to.TryOutput(1, 3, 3), messaging.ErrCellTaken)
	from.Finalize()
	saved := copyState(t, to, from)
	assert.Equal(t, []int32{5, 0}, []int32{to.At(3, 3), to.At(0, 0)})
	require.ErrorIs(t, newBoard(t, 3, 3, messaging.WrapAll).LoadState(bytes.NewReader(saved)), messaging.ErrInvalidGrid)
}

func TestGridAllocatesNothingInSteadyState(t *testing.T) {
	g := newBoard(t, 8, 8, messaging.WrapAll)
	var sum int32
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		g.Clear()
		g.Output(1, 2, 2)
		g.Finalize()
		for m := range g.Moore(1, 1, 1) {
			sum += *m
		}
	}))
	assert.Equal(t, int32(6), sum)
}
