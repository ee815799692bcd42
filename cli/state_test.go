package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

// ledger counts ticks, in the place that its parameter says.
type ledger struct {
	Ticks  int
	hidden func() int `shoal:"-"`
	drains bool
}

func (l *ledger) Metrics() struct{ Count int } {
	count := l.Ticks + l.hidden()
	if l.drains {
		l.Ticks = 0
	}
	return struct{ Count int }{count}
}

type ledgerParams struct {
	Place string `oneof:"field closure registered drained channel"`
}

// counting returns a model that keeps its count in various places, and adds the ticks of all its runs to made.
func counting(made *int) *model.Model {
	return model.Define("ledger", "A count of ticks", 6, ledgerParams{"field"}, func(sim *layer.Simulation, p ledgerParams, _ model.Start) (*ledger, error) {
		var hidden int
		l := &ledger{hidden: func() int { return hidden }, drains: p.Place == "drained"}
		count := &l.Ticks
		switch p.Place {
		case "closure":
			count = &hidden
		case "registered":
			count = &hidden
			sim.Register("count", layer.Value(count))
		case "channel":
			sim.Register("inbox", layer.Value(&struct{ Letters chan int }{make(chan int)}))
		}
		sim.Add("count", layer.Model(func(*layer.Context) error {
			*count++
			*made++
			return nil
		}))
		return l, nil
	})
}

func TestStateThatCannotBeSavedIsFoundBeforeTheFirstTick(t *testing.T) {
	scratch(t)
	put(t, "r.csv", "precious")
	var made int
	o := executeModel(t.Context(), counting(&made), "run --set place=channel --checkpoint c --record r.csv")
	assert.Equal(t, 1, o.code)
	assert.Contains(t, o.stderr, "inbox")
	assert.Zero(t, made)
	assert.Equal(t, map[string]string{"r.csv": "precious"}, snapshot(t))
	assert.Zero(t, executeModel(t.Context(), counting(&made), "run --set place=channel").code, "only a run that saves needs to")
}

func TestCheckResumeNamesWhatACheckpointMisses(t *testing.T) {
	scratch(t)
	for place, want := range map[string]struct {
		code int
		text string
	}{
		"field":      {0, `unbroken run, up to tick 6`},
		"registered": {0, `unbroken run, up to tick 6`},
		"closure":    {1, `resumed after 3 ticks.*metric count.*Register`},
		"drained":    {1, `metric count.*Metrics method`},
		"channel":    {1, `inbox`},
	} {
		o := executeModel(t.Context(), counting(new(int)), "run --check-resume --set place="+place)
		assert.Equal(t, want.code, o.code, place)
		assert.Regexp(t, want.text, o.stdout+o.stderr, place)
	}
	assert.Empty(t, snapshot(t))

	put(t, "in.csv", "x,y\n1,2\n3,4\n")
	succeed(t, "run walk --check-resume --in in.csv --set mortality=0.1")
	fail(t, 2, "run walk --check-resume --out a.csv", "--out would do nothing")
	fail(t, 2, "run walk --check-resume --set stop_at=1", "at least 2 ticks, and this one ends at tick 1")
	assert.Contains(t, executeInterrupted(t, 3, "run --check-resume").stderr, "the check is not finished")
}
