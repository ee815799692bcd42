package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/boids"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/flocking"
	"github.com/shoal/shoal/models/life"
	"github.com/shoal/shoal/models/lj"
	"github.com/shoal/shoal/models/predators"
	"github.com/shoal/shoal/models/schelling"
	"github.com/shoal/shoal/models/sir"
	"github.com/shoal/shoal/models/wolfsheep"
	"github.com/shoal/shoal/rng"
)

// The model "court" is written with no thought of tables, and has no tags.
type (
	courtParams struct {
		Lords, Pages, Rooms int
		Late                bool // Whether the constructor places generated lords itself, after Populate.
	}
	lord struct {
		X, Y float32
		R, r float32
	}
	page struct {
		X, Y   float32
		ID     int32
		Serves int32 // The id of a lord.
	}
	court struct{ lords *agents.Population[lord] }
)

func (c court) Metrics() struct{ Lords int } { return struct{ Lords int }{c.lords.Len()} }

func newCourt(sim *layer.Simulation, p courtParams, start model.Start) (c court, err error) {
	seats := make([]float32, p.Lords)
	c.lords, err = model.Populate(sim, start, "lords", p.Lords, lord{}, func(i int, l *lord, r *rng.Stream) {
		if l.R, l.r = r.Float32(), r.Float32(); !p.Late {
			l.X = seats[i] + float32(i)
		}
	})
	if err != nil {
		return c, err
	}
	if p.Late && !start.Given() {
		agents.Column[float32](c.lords, "X")[0] = 1
	}
	_, err = model.Populate(sim, start, "pages", p.Pages, page{}, func(i int, a *page, _ *rng.Stream) { a.ID = int32(-i) })
	sim.Add("birth", layer.Model(func(*layer.Context) error {
		c.lords.Add(lord{})
		return nil
	}))
	return c, err
}

var tableModels = []*model.Model{
	boids.Model, circles.Model, flocking.Model, life.Model, lj.Model, predators.Model, schelling.Model, sir.Model, wolfsheep.Model,
	model.Define("court", "", 0, courtParams{Lords: 3, Pages: 2, Rooms: 1}, newCourt),
}

// runModel runs one of tableModels, for no ticks unless the line says otherwise.
func runModel(t *testing.T, line string) outcome {
	var stdout, stderr bytes.Buffer
	p := cli.Program{Name: "shoal", Models: tableModels, Stdout: &stdout, Stderr: &stderr}
	code := p.Execute(t.Context(), strings.Fields("run --json --steps 0 "+line))
	return outcome{code, stdout.String(), stderr.String()}
}

func modelSummary(t *testing.T, line string) (s summary) {
	t.Helper()
	o := runModel(t, line)
	require.Zero(t, o.code, "%s: %s", line, o.stderr)
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &s))
	return s
}

func modelRefuses(t *testing.T, code int, line, message string) {
	t.Helper()
	o := runModel(t, line)
	assert.Contains(t, o.stderr, message, line)
	assert.Equal(t, code, o.code, "%s: %s", line, o.stderr)
}

func TestAParameterThatATableOverridesIsRefused(t *testing.T) {
	scratch(t)
	put(t, "xy.csv", "x,y\n1,2\n3,4\n")
	put(t, "states.csv", "x,y,state\n1,2,0\n3,4,1\n")
	put(t, "xyz.csv", "x,y,z\n1,2,3\n")
	put(t, "animals.csv", "population,x,y\nsheep,1,2\n")
	put(t, "court.csv", "population,x,y\nlords,1,2\n")
	for _, line := range []string{
		"sir --in xy.csv --set agents=100", "sir --in xy.csv --set Agents=100000", "sir --in states.csv --set infected=10",
		"lj --in xyz.csv --set box=9 --set temperature=2", "life --in xy.csv --set pattern=random", "life --in xy.csv --set density=0.1",
		"predators --in animals.csv --set wolf_share=0.5", "wolfsheep --in animals.csv --set wolves=3",
		"court --in court.csv --set lords=7", "court --in court.csv --set pages=2",
	} {
		modelRefuses(t, 2, line, "would have no effect")
	}
	modelRefuses(t, 2, "lj --in xyz.csv --set box=9 --set density=0.5", "but the parameter density is 0.5")
	modelRefuses(t, 2, "sir --agents 5 --set agents=7", "--agents 5 contradicts --set agents=7")
	modelRefuses(t, 2, "sir --column a=x", "--column does nothing without --in")

	assert.Equal(t, 1.0, *modelSummary(t, "sir --in xy.csv --set infected=1").Metrics["infected"])
	assert.Equal(t, 2.0, *modelSummary(t, "sir --in states.csv --ignore state --set infected=2").Metrics["infected"])
	assert.Equal(t, 1, modelSummary(t, "court --in court.csv --set rooms=3").Agents, "it equals the number of lords by chance")
}

func TestAPositionIsWholeOrTheModelsOwn(t *testing.T) {
	scratch(t)
	put(t, "turtles.csv", "who,xcor,ycor,state\n0,1.5,2,1\n1,3,4,0\n")
	put(t, "flat.csv", "x,y\n1,2\n")
	put(t, "odd.csv", "a,b\n1,2\n")
	modelRefuses(t, 1, "sir --in turtles.csv", "--column xcor=x --column ycor=y")
	modelRefuses(t, 1, "circles --in flat.csv", "no column gives z")
	modelRefuses(t, 1, "circles --in odd.csv", "--column NAME=FIELD")
	modelSummary(t, "sir --in turtles.csv --column xcor=x --column ycor=y --out a.csv")
	assert.Equal(t, []string{"1.5", "3"}, column(t, "a.csv", "x"))

	for _, c := range []struct{ model, title, cell string }{
		{"sir", "state", "2"}, {"lj", "vx", "0.5"}, {"circles", "id", ""}, {"life", "alive", "true"}, {"flocking", "vy", "1"},
	} {
		text, cells := c.title+"\n", make([]string, 256)
		for i := range cells {
			if cells[i] = c.cell; c.cell == "" {
				cells[i] = fmt.Sprint(1000 + i)
			}
		}
		put(t, "unplaced.csv", text+strings.Join(cells, "\n"))
		modelSummary(t, c.model+" --seed 3 --in unplaced.csv --out placed.csv")
		modelSummary(t, c.model+" --seed 3 --agents 256 --out generated.csv")
		assert.Equal(t, column(t, "generated.csv", "x"), column(t, "placed.csv", "x"), c.model)
		assert.Equal(t, column(t, "generated.csv", "y"), column(t, "placed.csv", "y"), c.model)
		assert.Equal(t, cells, column(t, "placed.csv", c.title), c.model)
	}
	put(t, "groups.csv", "group\n"+strings.Repeat("2\n", 36))
	assert.Equal(t, 36, modelSummary(t, "schelling --in groups.csv --set side=6").Agents, "each has a cell of its own")

	put(t, "two.csv", "population,R\nlords,1\nlords,2\n")
	put(t, "four.csv", "population,R\n"+strings.Repeat("lords,1\n", 4))
	assert.Equal(t, 2, modelSummary(t, "court --in two.csv").Agents)
	modelRefuses(t, 1, "court --in two.csv --set late=true", "does not place the lords")
	modelRefuses(t, 1, "court --in four.csv", "can place only 3")
}

func TestALatticeSetsTheBox(t *testing.T) {
	scratch(t)
	want := modelSummary(t, "lj --agents 500 --set density=0.5 --steps 20 --out a.xyz")
	for _, flags := range []string{"", "--set density=0.5", "--set box=10"} {
		assert.InEpsilon(t, *want.Metrics["potential"], *modelSummary(t, "lj --in a.xyz "+flags).Metrics["potential"], 1e-6, flags)
	}
	modelRefuses(t, 2, "lj --in a.xyz --set box=12", "but the parameter box is 12")
	modelRefuses(t, 2, "lj --in a.xyz --set density=0.8442", "their density is 0.5")
	modelRefuses(t, 1, "circles --in a.xyz", "--ignore Lattice")
	assert.Equal(t, 500, modelSummary(t, "circles --in a.xyz --ignore Lattice").Agents)

	modelSummary(t, "lj --in a.xyz --out a.csv")
	modelRefuses(t, 1, "lj --in a.csv --ignore shoal_box", "say which box is meant with --set box=LENGTH")
	assert.InEpsilon(t, *want.Metrics["potential"], *modelSummary(t, "lj --in a.csv --ignore shoal_box --set density=0.5").Metrics["potential"], 1e-6)

	for _, name := range []string{"boids", "flocking", "life", "predators", "schelling", "sir", "wolfsheep"} {
		modelSummary(t, name+" --agents 500 --set side=23 --out first.xyz")
		modelSummary(t, name+" --in first.xyz --out second.xyz")
		assert.Equal(t, content(t, "first.xyz"), content(t, "second.xyz"), name)
	}
	for _, c := range []struct{ model, comment, message string }{
		{"lj", `Lattice="8 0 0 0 8 0 0 0 9"`, "the model's box has one length"},
		{"lj", `Lattice="8 0 0 4 8 0 0 0 8"`, "does not point along its axis"},
		{"lj", `Lattice="8 0 0 0 8 0 0 0 8" pbc="T T F"`, "does not wrap around along z"},
		{"life", `Lattice="8.5 0 0 0 8.5 0 0 0 1"`, "not a whole number"},
		{"sir", `Lattice="1e9 0 0 0 1e9 0 0 0 1"`, "at most 1e6"},
	} {
		put(t, "bad.xyz", "1\n"+c.comment+"\nAr 1 1 1\n")
		modelRefuses(t, 1, c.model+" --in bad.xyz", c.message)
	}
}

func TestARunsParametersAreWhatItsTableSays(t *testing.T) {
	scratch(t)
	modelSummary(t, "lj --agents 108 --set box=6 --out a.xyz")
	in, err := table.Open("a.xyz")
	require.NoError(t, err)
	run, err := lj.Model.New(lj.Model.Defaults, in)
	require.NoError(t, err)
	assert.Subset(t, run.Params.Map(), map[string]string{"agents": "108", "density": "0.5", "box": "6"})
}

func TestIDsSurviveATable(t *testing.T) {
	scratch(t)
	for _, name := range []string{"a.csv", "a.xyz"} {
		modelSummary(t, "predators --agents 300 --set side=30 --steps 15 --out "+name)
		modelSummary(t, "predators --set side=30 --in "+name+" --out again.csv")
		assert.Equal(t, content(t, "a.csv"), content(t, "again.csv"), name)
	}
	assert.NotEqual(t, []string{"1", "2", "3", "4", "5"}, column(t, "a.csv", "id")[:5], "some have died")

	for ids, want := range map[string][]string{"9 4": {"4", "9"}, "9.0 4e0": {"4", "9"}, "0 4": {"4", "5"}, "P-07 5": {"5", "6"}, "P-07 0": {"1", "2"}} {
		id := strings.Fields(ids)
		put(t, "in.csv", fmt.Sprintf("id,x,y\n%s,1,1\n%s,2,2\n", id[0], id[1]))
		modelSummary(t, "sir --in in.csv --out out.csv")
		assert.Equal(t, want, column(t, "out.csv", "id"), ids)
	}
}

func TestIDsFromZeroTurnNoFieldToAnotherAgent(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "population,x,y,serves,shoal_id\nlords,0,0,,0\nlords,1,0,,1\nlords,2,0,,2\npages,0,0,1,1\npages,0,0,3,2\n")
	o := runModel(t, "court --in in.csv --steps 1 --out out.csv")
	assert.Contains(t, o.stderr, `"0" cannot be an id, which is a whole number from 1 and below 2^48: that row of the lords has the id 4`)
	assert.Equal(t, []string{"1", "2", "4", "5", "1", "2"}, column(t, "out.csv", "shoal_id"), "a page served lord 3, who is dead")
	assert.Equal(t, []string{"1", "2", "0"}, column(t, "out.csv", "x")[:3])

	put(t, "twice.csv", "id,x,y\n0,1,1\n1,2,2\n1,3,3\n")
	modelRefuses(t, 1, "sir --in twice.csv", "two of the people have the id 1")
}

func TestANewbornDoesNotTakeTheIDOfTheDead(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "population,x,y,id,serves,shoal_id\nlords,0,0,,,2\npages,0,0,-5,6,1\n")
	modelSummary(t, "court --in in.csv --steps 1 --out out.csv")
	assert.Equal(t, []string{"2", "7", "1"}, column(t, "out.csv", "shoal_id"), "the page served lord 6")
	assert.Equal(t, []string{"", "", "-5"}, column(t, "out.csv", "id"))
}

func TestFieldsNamedAlikeReadBack(t *testing.T) {
	scratch(t)
	for _, name := range []string{"a.csv", "a.xyz"} {
		assert.Equal(t, modelSummary(t, "court --out "+name), modelSummary(t, "court --in "+name), name)
	}
}

func TestAPopulationsNameMayChangeItsLetterCase(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "population,x,y,id\nSHEEP,1,1,4\nwolves,2,2,1\nsheep,3,3,9\n")
	modelSummary(t, "predators --in in.csv --out out.csv")
	assert.Equal(t, []string{"sheep", "sheep", "wolves"}, column(t, "out.csv", "population"))
	assert.Equal(t, []string{"4", "9", "1"}, column(t, "out.csv", "id"))
}

func TestAThirdAxisIsNotDroppedInSilence(t *testing.T) {
	scratch(t)
	put(t, "flat.xyz", "2\n\nAr 1 2 0\nAr 1 2 -0.000\n")
	put(t, "deep.xyz", "2\n\nAr 1 2 0\nAr 1 2 3\n")
	assert.Empty(t, runModel(t, "sir --in flat.xyz").stderr)
	assert.Contains(t, runModel(t, "sir --in deep.xyz").stderr, "ignoring the positions along z")
}

func TestADensityThatTheBoxContradictsIsRefused(t *testing.T) {
	scratch(t)
	modelRefuses(t, 2, "lj --agents 500 --set box=10 --set density=0.8", "their density is 0.5")
	assert.Equal(t, modelSummary(t, "lj --agents 500 --set box=10"), modelSummary(t, "lj --agents 500 --set box=10 --set density=0.5"))
}

func TestMomentaGiveVelocities(t *testing.T) {
	scratch(t)
	put(t, "in.xyz", "2\nProperties=species:S:1:pos:R:3:momenta:R:3:masses:R:1\nAr 0 0 0 4 0 0 2\nAr 3 3 3 0 -3 0 3\n")
	assert.Equal(t, 2.5, *modelSummary(t, "lj --in in.xyz --set box=8").Metrics["kinetic"])
	assert.Contains(t, runModel(t, "lj --in in.xyz --set box=8").stderr, "the masses turn the momenta into velocities")
}

func TestALikelySlipCanBeIgnored(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y,stage\n1,2,2\n")
	modelRefuses(t, 1, "sir --in in.csv", "--column stage=state, and if not, --ignore stage")
	assert.Equal(t, 1.0, *modelSummary(t, "sir --in in.csv --ignore stage").Metrics["infected"])
	assert.Equal(t, 1.0, *modelSummary(t, "sir --in in.csv --column stage=state").Metrics["recovered"])
	assert.Empty(t, runModel(t, "sir --in in.csv --ignore stage").stderr)
}

func TestATableIsNotReplacedByLessThanItHolds(t *testing.T) {
	scratch(t)
	for _, c := range []struct{ name, text, flags, lost string }{
		{"a.csv", "x,y,name\n1,2,Ann\n", "", `the column "name"`},
		{"a.csv", "x,y,name\n1,2,Ann\n", "--ignore name", `the column "name"`},
		{"a.csv", "x,y,id\n1,2,P-07\n", "", `the column "id"`},
		{"a.csv", "x,y,\n1,2,checked\n", "", "column 3"},
		{"a.csv", "Survey of May\nx,y\n1,2\n", "", "its title or comments"},
		{"a.csv", "x,y\n1,2\n# moved\n", "", "its title or comments"},
		{"a.xyz", "1\n\nH 1 2 3 4\n", "", `its species, the column "z", column 5`},
		{"a.xyz", "1\n\nAr 1 2 0\n1\nmine energy=1\nAr 1 2 0\n", "", `its earlier frames, its comment line, the key "energy"`},
	} {
		put(t, c.name, c.text)
		modelRefuses(t, 2, fmt.Sprintf("sir --in %s --out ./%[1]s %s", c.name, c.flags), "would lose "+c.lost)
		assert.Equal(t, c.text, content(t, c.name))
	}
	for _, name := range []string{"b.csv", "b.xyz"} {
		modelSummary(t, "predators --agents 20 --out "+name)
		before := content(t, name)
		modelSummary(t, "predators --steps 1 --in "+name+" --out "+name)
		assert.NotEqual(t, before, content(t, name))
	}
}

func TestBundledModelsRecordTrueValuesAtTheStart(t *testing.T) {
	scratch(t)
	put(t, "town.csv", "x,y,group\n0,0,1\n0,1,1\n1,1,2\n")
	modelSummary(t, "schelling --in town.csv --set minimum=1 --record town-record.csv")
	assert.Equal(t, []string{"2"}, column(t, "town-record.csv", "happy"))

	modelSummary(t, "circles --agents 50 --steps 1 --record circles.csv")
	assert.Empty(t, column(t, "circles.csv", "drift")[0], "no tick has gone before the first row")
	modelSummary(t, "predators --agents 50 --record predators.csv")
	assert.Equal(t, []string{"45"}, column(t, "predators.csv", "sheep"))
}
