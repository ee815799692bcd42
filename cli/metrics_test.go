package cli_test

import (
	"bytes"
	"context"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/internal/picture"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/step"
)

// executeModel runs a command of a program that has only that model.
func executeModel(ctx context.Context, m *model.Model, line string) outcome {
	var stdout, stderr bytes.Buffer
	code := cli.Program{Name: "toy", Models: []*model.Model{m}, Stdout: &stdout, Stderr: &stderr}.Execute(ctx, strings.Fields(line))
	return outcome{code, stdout.String(), stderr.String()}
}

type extremes struct {
	Most  uint64
	Least int64
	Odd   int64
	Done  bool `name:"done, at last"`
}

func (extremes) Metrics() extremes {
	return extremes{math.MaxUint64, math.MinInt64 + 1, 1<<53 + 1, true}
}

var extreme = model.Define("extreme", "Whole numbers that no float holds", 1, struct{}{},
	func(*layer.Simulation, struct{}, model.Start) (extremes, error) { return extremes{}, nil })

func TestWholeNumbersAreExactEverywhere(t *testing.T) {
	scratch(t)
	const row = "18446744073709551615,-9223372036854775807,9007199254740993,1"
	assert.Regexp(t, `most +18446744073709551615\n +least +-9223372036854775807\n +odd +9007199254740993\n`,
		executeModel(t.Context(), extreme, "run --record r.csv").stdout)
	assert.Equal(t, `tick,most,least,odd,"done, at last"`+"\n0,"+row+"\n1,"+row+"\n", content(t, "r.csv"))
	assert.Contains(t, executeModel(t.Context(), extreme, "run --json").stdout,
		`{"done, at last":1,"least":-9223372036854775807,"most":18446744073709551615,"odd":9007199254740993}`)
}

type head struct{ Age int32 }

type census struct {
	Heads  step.Sum[int64]
	Years  step.Sum[float64]
	Oldest step.Max[int32]
}

func (r *census) Step(h *head, c *step.Ctx) {
	r.Heads.Add(c, 1)
	r.Years.Add(c, float64(h.Age))
	r.Oldest.Add(c, h.Age)
}

type townParams struct {
	Agents                   int
	Primed, Divides, Indexes bool
}

type town struct {
	townParams
	census *census
}

type townMetrics struct {
	Founders, Heads, Oldest int
	MeanAge                 float64
	Deserted, Crowded       bool
}

func (w town) Metrics() townMetrics {
	heads := int(w.census.Heads.Value())
	m := townMetrics{w.Agents, heads, int(w.census.Oldest.Value()), 0, heads == 0, heads > 5000}
	if heads > 0 {
		m.MeanAge = w.census.Years.Value() / float64(heads)
	}
	if w.Divides {
		m.MeanAge = float64(int(w.census.Years.Value()) / heads)
	}
	if w.Indexes {
		m.Heads = []int{0, 1, 2, 3}[heads]
	}
	return m
}

var counted = model.Define("town", "Metrics of totals", 1, townParams{Agents: 3}, func(sim *layer.Simulation, p townParams, start model.Start) (town, error) {
	heads, err := model.Populate(sim, start, "heads", p.Agents, head{7}, nil)
	if err != nil {
		return town{}, err
	}
	w := town{p, &census{}}
	counting := layer.Each(heads, w.census)
	sim.Add("count", counting)
	if p.Primed {
		err = sim.Do(context.Background(), "first count", counting)
	}
	return w, err
})

func TestATotalThatNoStepHasFilledIsNotZero(t *testing.T) {
	scratch(t)
	run := func(flags string) string {
		o := executeModel(t.Context(), counted, "run "+flags)
		assert.Zero(t, o.code, o.stderr)
		return o.stdout
	}
	const header, filled = "tick,founders,heads,oldest,mean_age,deserted,crowded\n", ",3,3,7,7,0,0\n"
	for flags, rows := range map[string]string{
		"":                   "0,3,,,,,\n1" + filled,
		"--set primed=true":  "0" + filled + "1" + filled,
		"--set indexes=true": "0,,,,,,\n1" + filled,
		"--set divides=true": "0,,,,,,\n1" + filled,
		"--agents 0":         "0,0,,,,,\n1,0,0,0,0,1,0\n", // A step over no agents gives a true zero.
	} {
		run("--record r.csv " + flags)
		assert.Equal(t, header+rows, content(t, "r.csv"), flags)
	}
	assert.Regexp(t, `founders +3\n +heads +unknown\n`, run("--steps 0 --checkpoint c"))
	assert.Contains(t, run("--resume c --json"), `"founders":3,"heads":null`, "a checkpoint fills nothing")
	run("--steps 1 --checkpoint c")
	assert.Contains(t, run("--resume c --json"), `"founders":3,"heads":3`)

	run("--metrics heads --steps 2 --chart got.png")
	chart := must(picture.NewChart("town", []string{"heads"}))
	for tick, heads := range []float64{math.NaN(), 3, 3} {
		chart.Add(uint64(tick), []float64{heads})
	}
	assert.True(t, assert.ObjectsAreEqual(must(chart.Draw()), must(png.Decode(strings.NewReader(content(t, "got.png"))))), "the chart has a gap")
}
