package deferred_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/deferred"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/space"
	"github.com/shoal/shoal/step"
)

type Yeast struct{ Mass float32 }

type Bud struct{ Daughters deferred.Births[Yeast] }

func (r *Bud) Step(y *Yeast, c *step.Ctx) {
	if y.Mass++; y.Mass >= 2 {
		y.Mass /= 2
		r.Daughters.Add(c, *y)
	}
}

func Example() {
	culture := agents.New[Yeast]()
	culture.Add(Yeast{1})
	sim := layer.New()
	sim.Add("bud", layer.Each(culture, &Bud{deferred.Into(culture)}))
	if err := sim.Run(context.Background(), 10); err != nil {
		log.Fatal(err)
	}
	fmt.Println(culture.Len())
	// Output: 1024
}

type seat struct{ X int32 }

func bench(t *testing.T, n int32) (*agents.Population[seat], *space.Grid[struct{}]) {
	t.Helper()
	p := agents.New[seat]()
	g, err := space.NewGrid[struct{}](space.Cell{X: n, Y: 1}, space.Exclusive())
	require.NoError(t, err)
	require.NoError(t, space.Track(g, p, func(s *seat) (space.Cell, struct{}) { return space.Cell{X: s.X}, struct{}{} }))
	return p, g
}

func TestAQueueAppliesInOrderAndStopsAtARefusal(t *testing.T) {
	seats, g := bench(t, 4)
	others, culture := agents.New[seat](), agents.New[Yeast]()
	first := seats.Add(seat{0})

	var q deferred.Queue
	deferred.Remove(&q, seats, first)
	deferred.Remove(&q, seats, first)
	heir := deferred.Insert(&q, seats, seat{0})
	deferred.Insert(&q, others, seat{9})
	deferred.Remove(&q, culture, deferred.Insert(&q, culture, Yeast{}))
	require.Equal(t, []uint64{first}, seats.IDs(), "nothing happens before Apply")
	require.NoError(t, q.Apply())
	assert.Equal(t, []uint64{heir}, seats.IDs())
	assert.Equal(t, []int{1, 0, 0}, []int{others.Len(), culture.Len(), q.Len()})

	kept := deferred.Insert(&q, seats, seat{1})
	deferred.Insert(&q, seats, seat{0})
	deferred.Remove(&q, seats, heir)
	require.ErrorIs(t, q.Apply(), space.ErrOccupied)
	require.NoError(t, q.Apply())
	assert.Equal(t, map[uint64]seat{heir: {0}, kept: {1}}, maps.Collect(seats.All()))
	assert.Equal(t, 2, g.Len())
}

// succeed has each agent die and leave a child in a seat.
type succeed struct {
	Heirs deferred.Births[seat]
	Shift int32
}

func (r *succeed) Step(s *seat, c *step.Ctx) {
	c.Die()
	r.Heirs.Add(c, seat{s.X + r.Shift})
}

func TestAChildMayTakeItsDeadParentsCell(t *testing.T) {
	seats, g := bench(t, 3)
	seats.Add(seat{0})
	seats.Add(seat{2})
	rule, sim := &succeed{Heirs: deferred.Into(seats)}, layer.New()
	sim.Add("succeed", layer.Each(seats, rule))
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, map[uint64]seat{3: {0}, 4: {2}}, maps.Collect(seats.All()))
	assert.Equal(t, 2, g.Len())

	rule.Shift = 1
	require.ErrorIs(t, sim.Run(t.Context(), 1), space.ErrPosition)
	assert.Equal(t, g.Len(), seats.Len(), "a refused child is in neither")
}

type twins struct{ Young deferred.Births[Yeast] }

func (r *twins) Step(y *Yeast, c *step.Ctx) {
	r.Young.Add(c, *y)
	r.Young.Add(c, *y)
}

func TestMisusedBirthsFailTheStep(t *testing.T) {
	culture := agents.New[Yeast]()
	culture.Add(Yeast{})
	require.ErrorIs(t, layer.New().Do(t.Context(), "bud", layer.Each(culture, &Bud{})), step.ErrUnwired)
	err := layer.New().Do(t.Context(), "bud", layer.Each(culture, &twins{deferred.Into(culture)}))
	require.ErrorContains(t, err, "agent 1: panic: an agent gave birth twice")
	assert.Equal(t, 1, culture.Len())
}

func TestBirthsMakeTheirPopulationPartOfTheSimulation(t *testing.T) {
	parents, young := agents.New[Yeast](), agents.New[Yeast]()
	parents.Add(Yeast{5})
	sim := layer.New()
	sim.Add("bud", layer.Each(parents, &Bud{deferred.Into(young)}))
	require.NoError(t, sim.Run(t.Context(), 1))
	assert.Equal(t, map[uint64]Yeast{1: {3}}, maps.Collect(young.All()))
	assert.Equal(t, []layer.NamedPopulation{{Name: "yeast", Store: parents}, {Name: "yeast#2", Store: young}}, sim.Populations())
}
