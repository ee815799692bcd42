package messaging_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/executor"
	"github.com/shoal/shoal/messaging"
	"github.com/shoal/shoal/parallel"
	"github.com/shoal/shoal/step"
)

// scripted is a rule of agents with no state, that holds some ports.
type scripted[P any] struct {
	Ports P
	Turn  func(ports *P, c *step.Ctx)
}

func (r *scripted[P]) Step(_ *struct{}, c *step.Ctx) { r.Turn(&r.Ports, c) }

// run gives a turn to agents 1 to n of a population.
func (r *scripted[P]) run(population uint16, n int, pool *parallel.Pool) error {
	e, err := executor.New[struct{}](r, executor.Options{Parallel: pool != nil})
	if err != nil {
		return err
	}
	s := &step.Scope{Population: population, IDs: make([]uint64, n), Pool: pool}
	for i := range s.IDs {
		s.IDs[i] = uint64(i + 1)
	}
	_, err = e.Run(context.Background(), s, nil)
	return err
}

func script[P any](ports P, turn func(ports *P, c *step.Ctx)) *scripted[P] {
	return &scripted[P]{ports, turn}
}

func TestEmitsArePublishedInRowOrder(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	const n = 40_000
	for _, every := range []uint64{1, 2, 100, n + 1} {
		l, err := messaging.NewSpatial2D[int](1, messaging.Periodic(5, 5))
		require.NoError(t, err)
		l.Output(0, 1, 1)
		want := []int{0}
		for id := every; id <= n; id += every {
			want = append(want, int(id))
		}
		require.NoError(t, script(l.Out(), func(to *messaging.Out2D[int], c *step.Ctx) {
			if c.ID()%every == 0 {
				to.Emit(c, int(c.ID()), 1+5*float32(c.ID()%3), -4)
			}
		}).run(0, n, pool))
		require.NoError(t, l.Seal(&step.Scope{Pool: pool}))
		require.Equal(t, want, nearby(l, spot{1, 1}, 0))
	}
}

func TestTwoPortsOfAStepWriteOneList(t *testing.T) {
	b := messaging.NewBruteForce[int]()
	rule := script([2]messaging.Out[int]{b.Out(), b.Out()}, func(to *[2]messaging.Out[int], c *step.Ctx) {
		to[1].Emit(c, -int(c.ID()))
		if c.ID() != 2 {
			to[0].Emit(c, int(c.ID()))
		}
	})
	for range 2 {
		b.Clear()
		require.NoError(t, rule.run(0, 3, nil))
		b.Finalize()
		require.Equal(t, []int{1, 3, -1, -2, -3}, b.ReadAll())
	}
}

func TestAFailedStepNamesTheAgentAndPublishesNothing(t *testing.T) {
	l, err := messaging.NewSpatial3D[int](1)
	require.NoError(t, err)
	l.Output(0, 0, 0, 0)
	failure := func(turn func(to *messaging.Out3D[int], c *step.Ctx)) *step.AgentError {
		var failure *step.AgentError
		require.ErrorAs(t, script(l.Out(), turn).run(3, 50, nil), &failure)
		require.Equal(t, 1, l.Len())
		return failure
	}
	twice := failure(func(to *messaging.Out3D[int], c *step.Ctx) {
		for range 1 + c.ID()/9 {
			to.Emit(c, 1, 0, 0, 0)
		}
	})
	require.ErrorContains(t, twice, "agent 9: panic: messaging: an agent wrote twice")
	lost := failure(func(to *messaging.Out3D[int], c *step.Ctx) {
		if id := float64(c.ID()); id > 4 {
			to.Emit(c, 1, float32(math.Sqrt(40-id)), 0, float32(math.Sqrt(30-id)))
		}
	})
	require.ErrorIs(t, lost, messaging.ErrInvalidPosition)
	require.ErrorContains(t, lost, "agent 31: its message has an invalid position: z is NaN")

	require.NoError(t, script(l.Out(), func(to *messaging.Out3D[int], c *step.Ctx) { to.Emit(c, 1, 0, 0, 0) }).run(0, 2, nil))
	require.Equal(t, 3, l.Len())
}

func TestPortsKeepToThePhases(t *testing.T) {
	b := messaging.NewBruteForce[int]()
	require.ErrorIs(t, script(b.In(), nil).run(0, 1, nil), messaging.ErrNotFinalized)
	require.ErrorContains(t, script(b.Out(), func(*messaging.Out[int], *step.Ctx) { b.Output(1) }).run(0, 1, nil), "directly")
	b.Finalize()
	require.ErrorIs(t, script(b.Out(), nil).run(0, 1, nil), messaging.ErrAlreadyFinalized)
	require.ErrorIs(t, script(messaging.In[int]{}, nil).run(0, 1, nil), step.ErrUnwired)
	require.ErrorIs(t, script(messaging.Out3D[int]{}, nil).run(0, 1, nil), step.ErrUnwired)

	l := plane(t, 1, nil)
	type ends struct {
		In  messaging.In2D[int]
		Out messaging.Out2D[int]
	}
	require.ErrorIs(t, script(ends{l.In(), l.Out()}, nil).run(0, 1, nil), step.ErrBothEnds)
	require.ErrorIs(t, script(l.In(), func(in *messaging.In2D[int], _ *step.Ctx) {
		for range in.Near(0, 0, -1) {
			t.Fail()
		}
	}).run(0, 1, nil), messaging.ErrInvalidRadius)
}

func TestOthersLeavesOutOnlyTheAgentsOwnMessage(t *testing.T) {
	all := messaging.NewBruteForce[uint64]()
	sheet, err := messaging.NewSpatial2D[uint64](1)
	require.NoError(t, err)
	volume, err := messaging.NewSpatial3D[uint64](1)
	require.NoError(t, err)
	type outs struct {
		All    messaging.Out[uint64]
		Sheet  messaging.Out2D[uint64]
		Volume messaging.Out3D[uint64]
	}
	type ins struct {
		All    messaging.In[uint64]
		Sheet  messaging.In2D[uint64]
		Volume messaging.In3D[uint64]
	}
	// Two populations have the same ids. Each is followed by a message from no agent.
	for population := range uint16(2) {
		require.NoError(t, script(outs{all.Out(), sheet.Out(), volume.Out()}, func(to *outs, c *step.Ctx) {
			if x := -float32(c.ID()); c.ID() != 2 {
				to.All.Emit(c, c.Sender())
				to.Sheet.Emit(c, c.Sender(), x, 0)
				to.Volume.Emit(c, c.Sender(), x, 0, 0)
			}
		}).run(population, 4, nil))
		all.Output(0)
		sheet.Output(0, 0, 0)
		volume.Output(0, 0, 0, 0)
	}
	all.Finalize()
	sheet.Finalize()
	volume.Finalize()
	turns := 0
	require.NoError(t, script(ins{all.In(), sheet.In(), volume.In()}, func(in *ins, c *step.Ctx) {
		var want []uint64
		var got [3][]uint64
		for m := range in.All.All() {
			if *m != c.Sender() {
				want = append(want, *m)
			}
		}
		for m := range in.All.Others(c) {
			got[0] = append(got[0], *m)
		}
		for m := range in.Sheet.Others(c, 0, 0, 9) {
			got[1] = append(got[1], *m)
		}
		for m := range in.Volume.Others(c, 0, 0, 0, 9) {
			got[2] = append(got[2], *m)
		}
		require.GreaterOrEqual(t, len(want), 7)
		for _, others := range got {
			require.ElementsMatch(t, want, others)
		}
		turns++
	}).run(1, 4, nil))
	require.Equal(t, 4, turns)
}

func TestLoopsOfPlainRulesAllocateNothing(t *testing.T) {
	l, found := newLists(), 0
	require.NoError(t, script(l.out(), func(w *writers, c *step.Ctx) { w.emit(c, 0) }).run(0, 5, nil))
	for _, list := range l.each() {
		require.NoError(t, list.Seal(new(step.Scope)))
	}
	type ins struct {
		Plane  messaging.In2D[int32]
		Volume messaging.In3D[int32]
		Map    messaging.In2D64[int32]
	}
	require.NoError(t, script(ins{l.Plane.In(), l.Volume.In(), l.Map.In()}, func(in *ins, c *step.Ctx) {
		require.Zero(t, testing.AllocsPerRun(1, func() {
			for range in.Plane.Near(0, 0, 9) {
				found++
			}
			for range in.Plane.Others(c, 0, 0, 9) {
				found++
			}
			for range in.Volume.Others(c, 0, 0, 0, 9) {
				found++
			}
			for range in.Map.Near(0, 0, 9) {
				found++
			}
			for range in.Map.Others(c, 0, 0, 9) {
				found++
			}
		}))
	}).run(0, 1, nil))
	require.Equal(t, 2*(5+4+4+5+4), found)
}

func TestOthersFollowsTheSendersFromTickToTick(t *testing.T) {
	pool := parallel.NewPool(3)
	defer pool.Close()
	l := made(messaging.NewSpatial2D[uint64](1))
	for tick, n := range []int{20_000, 20_000, 500, 30_000} {
		place := func(c *step.Ctx) float32 { return float32((c.ID()*7919 + uint64(tick)) % uint64(n) / 2) } // Two to a spot.
		l.Clear()
		require.NoError(t, script(l.Out(), func(to *messaging.Out2D[uint64], c *step.Ctx) { to.Emit(c, c.ID(), place(c), 0) }).run(1, n, pool))
		l.Finalize()
		if tick == 0 {
			in := l.In()
			require.ErrorContains(t, panicOf(func() { in.Others(new(step.Ctx), 0, 0, 1)(nil) }), "a field of the running rule")
		}
		require.NoError(t, script(l.In(), func(in *messaging.In2D[uint64], c *step.Ctx) {
			found := 0
			for id := range in.Others(c, place(c), 0, 0) {
				if found++; *id == c.ID() {
					panic("it met its own message")
				}
			}
			if found != 1 {
				panic("it missed the other message")
			}
		}).run(1, n, pool))
	}
}
