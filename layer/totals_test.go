package layer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/step"
)

type headCount struct{ Heads step.Sum[int64] }

func (r *headCount) Step(_ *speck, c *step.Ctx) { r.Heads.Add(c, 1) }

type tallySheet struct{ Heads step.Sum[int64] }

// sheetUser adds to a total that it shares, or only reads it.
type sheetUser struct {
	Sheet *tallySheet
	Adds  bool
}

func (r *sheetUser) Step(s *speck, c *step.Ctx) {
	if s.Seen = int32(r.Sheet.Heads.Value()); r.Adds {
		r.Sheet.Heads.Add(c, 1)
	}
}

type sheetOwner struct{ Sheet tallySheet }

func (r *sheetOwner) Step(_ *speck, c *step.Ctx) { r.Sheet.Heads.Add(c, 1) }

func TestATotalInTwoStepsIsRefused(t *testing.T) {
	ten, three, count, sheet := specks(t, 10), specks(t, 3), new(headCount), new(tallySheet)
	again := layer.Each(ten, new(headCount))
	for name, steps := range map[string][2]*layer.Step{
		"one rule":   {layer.Each(ten, count), layer.Each(three, count)},
		"one step":   {again, again},
		"one struct": {layer.Each(ten, &sheetUser{sheet, true}), layer.Each(three, &sheetUser{sheet, true})},
	} {
		sim := layer.New()
		sim.Add("first", steps[0])
		sim.Add("second", steps[1])
		require.ErrorContains(t, sim.Err(), "a total belongs to one step", name)
		require.ErrorContains(t, sim.Run(t.Context(), 1), `Heads of step "second/`, name)
	}
	require.ErrorContains(t, layer.New().Do(t.Context(), "both", layer.Each(ten, count), layer.Each(three, count)), "belongs to one step")
}

func TestOtherRulesMayReadATotalThroughAPointer(t *testing.T) {
	sim, owner := layer.New(), new(sheetOwner)
	early, late := specks(t, 1), specks(t, 1)
	sim.Add("early", layer.Each(early, &sheetUser{Sheet: &owner.Sheet}), layer.Each(early, &sheetUser{Sheet: &owner.Sheet}))
	sim.Add("count", layer.Each(specks(t, 10), owner))
	sim.Add("late", layer.Each(late, &sheetUser{Sheet: &owner.Sheet}))
	require.NoError(t, sim.Run(t.Context(), 2))
	require.NoError(t, sim.Do(t.Context(), "once", layer.Each(late, &sheetUser{Sheet: &owner.Sheet})))
	first, _ := early.Get(1)
	last, _ := late.Get(1)
	assert.Equal(t, [3]int64{10, 10, 10}, [3]int64{int64(first.Seen), int64(last.Seen), owner.Sheet.Heads.Value()})
}
