package executor_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/asm/shoalimpl"
	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/internal/executor/specimen"
	"github.com/shoal/shoal/internal/testmode"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

type dot = specimen.Dot

// dots returns a scope and columns for n agents, whose X is their row.
func dots(n int) (*step.Scope, []float32, []unsafe.Pointer) {
	s, x, y := &step.Scope{IDs: make([]uint64, n)}, make([]float32, n), make([]float32, n)
	for i := range n {
		s.IDs[i], x[i] = uint64(100+i), float32(i)
	}
	return s, y, []unsafe.Pointer{shoalimpl.Base(x), shoalimpl.Base(y)}
}

// eachPath runs a test as plain Go and on every instruction set.
func eachPath(t *testing.T, test func(t *testing.T, o executor.Options)) {
	t.Run("go", func(t *testing.T) { test(t, executor.Options{Plain: true, Parallel: true}) })
	for _, isa := range asm.Supported() {
		t.Run(isa.String(), func(t *testing.T) {
			defer asm.Use(isa)()
			test(t, executor.Options{RequireCompiled: true})
		})
	}
}

func run(ctx context.Context, t *testing.T, rule step.Rule[dot], o executor.Options, s *step.Scope, columns []unsafe.Pointer) error {
	e, err := executor.New(rule, o)
	require.NoError(t, err)
	_, err = e.Run(ctx, s, columns)
	return err
}

func TestAFaultNamesTheAgentAndPublishesNothing(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		s, y, columns := dots(3000)
		rule := &specimen.Look{Table: make([]float32, 2345), Gain: new(float32(2))}
		rule.Table[7] = 21
		var fault *step.AgentError
		require.ErrorAs(t, run(t.Context(), t, rule, o, s, columns), &fault)
		assert.Equal(t, uint64(100+2345), fault.ID)
		assert.Contains(t, fault.Error(), "index out of range [2345] with length 2345")
		assert.Equal(t, float32(42), y[7])
		assert.Zero(t, rule.Count.Value())
	})
}

func TestParametersAreReadAtEachRun(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		s, y, columns := dots(2)
		rule := &specimen.Look{Table: []float32{1, 2}, Gain: new(float32(1))}
		e, err := executor.New[dot](rule, o)
		require.NoError(t, err)
		_, err = e.Run(t.Context(), s, columns)
		require.NoError(t, err)
		rule.Table, rule.Gain = []float32{3, 4}, new(float32(10))
		_, err = e.Run(t.Context(), s, columns)
		require.NoError(t, err)
		assert.Equal(t, []float32{30, 40}, y)

		rule.Gain = nil
		_, err = e.Run(t.Context(), s, columns)
		require.ErrorContains(t, err, "nil pointer")
	})
}

func TestALongLoopPausesAndCarriesOn(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		s, y, columns := dots(19)
		require.NoError(t, run(t.Context(), t, &specimen.Climb{To: 300_000}, o, s, columns))
		for i := range y {
			assert.Equal(t, float32(300_000-i), y[i])
		}
	})
}

func TestAnEndlessCompiledLoopIsCancelled(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		if o.Plain {
			t.Skip("Go cannot stop a plain function")
		}
		s, _, columns := dots(100)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		// A float32 stops growing at 2²⁴.
		require.ErrorIs(t, run(ctx, t, &specimen.Climb{To: 1e9}, o, s, columns), context.DeadlineExceeded)
	})
}

func TestSteadyRunsAllocateNothing(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		s, _, columns := dots(200_000)
		s.Pool = parallel.NewPool(3)
		defer s.Pool.Close()
		rule := &specimen.Look{Table: make([]float32, len(s.IDs)), Gain: new(float32(1))}
		e, err := executor.New[dot](rule, o)
		require.NoError(t, err)
		assert.Zero(t, testing.AllocsPerRun(5, func() { _, err = e.Run(t.Context(), s, columns) }))
		require.NoError(t, err)
		assert.Equal(t, int64(len(s.IDs)), rule.Count.Value())
	})
}

// with is a rule that only holds fields.
type with[T any] struct{ Fields T }

func (with[T]) Step(*dot, *step.Ctx) {}

func TestWiringMistakes(t *testing.T) {
	list, sum := messaging.NewBruteForce[int32](), new(step.Sum[int64])
	type ends struct {
		To   messaging.Out[int32]
		From messaging.In[int32]
	}
	for want, rule := range map[string]step.Rule[dot]{
		"rule is nil":                                       (*with[int])(nil),
		"field Fields.To: port is not wired":                &with[ends]{},
		"field Fields: port is not wired":                   &with[*step.Sum[int64]]{},
		"field Fields[1]: port is not wired":                &with[[]messaging.In[int32]]{[]messaging.In[int32]{list.In(), {}}},
		"Fields.To and Fields.From: step holds both ends":   &with[ends]{ends{list.Out(), list.In()}},
		"fields Fields[0] and Fields[1] hold the same port": &with[[2]*step.Sum[int64]]{[2]*step.Sum[int64]{sum, sum}},
		"has ports, so pass a pointer to it":                with[step.Sum[int64]]{},
		"with //shoal:kernel and run go generate":           &with[int]{},
	} {
		_, err := executor.New(rule, executor.Options{RequireCompiled: true})
		assert.ErrorContains(t, err, want)
	}
}

type fail struct{ cause error }

func (r fail) Step(*dot, *step.Ctx) { panic(r.cause) }

func TestAPanicsErrorCanBeMatched(t *testing.T) {
	s, _, columns := dots(1)
	cause := errors.New("starved")
	require.ErrorIs(t, run(t.Context(), t, fail{cause}, executor.Options{}, s, columns), cause)
}

type fall struct {
	Gravity float32
	Lowest  step.Min[float32]
}

type ball struct{ Height float32 }

func (r *fall) Step(b *ball, c *step.Ctx) {
	if b.Height -= r.Gravity; b.Height < 0 {
		c.Die()
	}
	r.Lowest.Add(c, b.Height)
}

// A rule can run on a program's own columns. Most programs let package layer do this.
func ExampleExecutor() {
	heights, rule := []float32{3, 0.5, 2}, &fall{Gravity: 1}
	e, _ := executor.New[ball](rule, executor.Options{})
	dead, _ := e.Run(context.Background(), &step.Scope{IDs: []uint64{1, 2, 3}}, []unsafe.Pointer{unsafe.Pointer(&heights[0])})
	fmt.Println(heights, dead, rule.Lowest.Value())
	// Output: [2 -0.5 1] [false true false] -0.5
}

// A small table is permuted, a vector of it at a time, and a larger one is loaded lane by lane.
func TestTablesOfEverySmallLengthAreReadRight(t *testing.T) {
	eachPath(t, func(t *testing.T, o executor.Options) {
		for n := 1; n <= 5*shoalimpl.MaxLanes; n++ {
			table, want := make([]float32, n), make([]float32, 3*n)
			s, y, columns := dots(len(want))
			x := unsafe.Slice((*float32)(columns[0]), len(want))
			for row := range want {
				at := (7*row + row/n) % n
				if row < n {
					at = row
				}
				table[at], x[row], want[row] = float32(100+at), float32(at), float32(100+at)
			}
			require.NoError(t, run(t.Context(), t, &specimen.Look{Table: table, Gain: new(float32(1))}, o, s, columns))
			require.Equal(t, want, y, "a table of %d", n)
		}
	})
}

func TestACounterPastItsLimitFailsTheStep(t *testing.T) {
	testmode.Exhaustive(t)
	for _, isa := range asm.Supported() {
		restore := asm.Use(isa)
		s, y, columns := dots(1)
		require.NoError(t, run(t.Context(), t, &specimen.Tally{To: 1<<30 - 3}, executor.Options{}, s, columns))
		assert.EqualValues(t, 3, y[0])
		require.ErrorContains(t, run(t.Context(), t, &specimen.Tally{To: math.MaxInt32}, executor.Options{}, s, columns), "has passed 2^30")
		restore()
	}
}
