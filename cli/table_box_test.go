package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABoxSurvivesCSV(t *testing.T) {
	scratch(t)
	for _, name := range []string{"boids", "flocking", "life", "predators", "schelling", "sir", "wolfsheep"} {
		modelSummary(t, name+" --agents 49 --set side=7 --out first.csv")
		assert.Equal(t, "7", column(t, "first.csv", "shoal_box")[48], name)
		assert.Equal(t, modelSummary(t, name+" --in first.csv --steps 3 --set side=7"), modelSummary(t, name+" --in first.csv --steps 3"), name)
		modelSummary(t, name+" --in first.csv --set side=9 --out first.csv")
		assert.Equal(t, "9", column(t, "first.csv", "shoal_box")[0], name)
	}
	want := modelSummary(t, "lj --agents 500 --set density=1.1 --steps 20 --out lj.csv")
	assert.InEpsilon(t, *want.Metrics["potential"], *modelSummary(t, "lj --in lj.csv").Metrics["potential"], 1e-6)
	assert.Contains(t, runModel(t, "circles --in lj.csv").stderr, "which is not the box of this run")
}

func TestCSVLeavesOutTheDefaultBox(t *testing.T) {
	scratch(t)
	for line, stated := range map[string]bool{
		"sir --agents 9 --set beta=1": false, "boids --agents 9 --set side=400": false, "lj --agents 500": false, "flocking": false,
		"flocking --agents 9": true, "flocking --set size=small": true, "life --agents 9": true, "lj --agents 500 --set box=9": true,
	} {
		name, _, _ := strings.Cut(line, " ")
		modelSummary(t, line+" --out a.csv")
		assert.Equal(t, stated, strings.Contains(content(t, "a.csv"), "shoal_box"), line)
		modelSummary(t, line+" --out want.xyz")
		modelSummary(t, name+" --in a.csv --out got.xyz")
		assert.Equal(t, strings.Split(content(t, "want.xyz"), "\n")[1], strings.Split(content(t, "got.xyz"), "\n")[1], line)
	}
}

func TestAChosenBoxOverrulesCSVAlsoAfterAResume(t *testing.T) {
	scratch(t)
	modelSummary(t, "boids --agents 20 --set side=12 --out a.csv")
	want := modelSummary(t, "boids --in a.csv --ignore shoal_box --steps 9")
	assert.NotEqual(t, want, modelSummary(t, "boids --in a.csv --steps 9"))
	modelSummary(t, "boids --in a.csv --set side=400 --steps 2 --checkpoint c")
	assert.Equal(t, want, modelSummary(t, "boids --resume c --steps 9"))
	assert.Equal(t, want, modelSummary(t, "boids --in a.csv --set side=400 --steps 9 --checkpoint c"))

	assert.Zero(t, sweepModel(t, "boids --in a.csv --vary side=20,400").code)
	assert.Equal(t, []string{"20", "400"}, column(t, "s/results.csv", "side"))
}

func TestABoxSurvivesWhatOtherToolsDoToCSV(t *testing.T) {
	scratch(t)
	for tool, text := range map[string]string{
		"pandas":      ",x,y,id,shoal_box\n0,1.5,2.0,1,7.5\n1,3.0,4.0,2,7.5\n",
		"write.csv":   "\"\",\"x\",\"y\",\"id\",\"shoal_box\"\n\"1\",1.5,2,1,7.5\n\"2\",3,4,2,7.5\n",
		"write.table": "\"x\" \"y\" \"id\" \"shoal_box\"\n\"1\" 1.5 2 1 7.5\n\"2\" 3 4 2 7.5\n",
		"savetxt":     "# x y id shoal_box\n1.5e+00 2e+00 1e+00 7.5e+00\n3e+00 4e+00 2e+00 7.500e+00\n",
		"spreadsheet": "Birds of May;;;\r\n\r\nSHOAL_BOX;X;Y;ID\r\n7,5;1,5;2;1\r\n7,5;3;4;2\r\n",
		"added row":   "x,y,shoal_box\n1.5,2,\n3,4,7.5\n",
		"each axis":   "x,y,shoal_box_x,shoal_box_y\n1.5,2,7.5,7.5\n3,4,7.5,7.5\n",
	} {
		put(t, "in.csv", text)
		o := runModel(t, "sir --in in.csv --out out.csv")
		assert.Empty(t, o.stderr, tool)
		assert.Equal(t, []string{"1.5", "3"}, column(t, "out.csv", "x"), tool)
		assert.Equal(t, []string{"7.5", "7.5"}, column(t, "out.csv", "shoal_box"), tool)
	}
	for text, message := range map[string]string{
		"x,y,shoal_box\n1,2,7\n3,4,8\n":            "line 3, column 3 (shoal_box): the side of the box is 8 here, and 7 before",
		"x,y,shoal_box\n1,2,-7\n":                  `"-7" is not a length above 0`,
		"x,y,shoal_box\n1,2,\"1,500\"\n":           "decimals or thousands",
		"x,y,shoal_box_x,shoal_box_y\n1,2,7,8\n":   "the model's box has one length",
		"x,y,shoal_box_x,shoal_box_y\n1,2,7,NaN\n": "is not a length",
	} {
		put(t, "bad.csv", text)
		modelRefuses(t, 1, "sir --in bad.csv", message)
		modelSummary(t, "sir --in bad.csv --ignore shoal_box")
	}
	put(t, "nobody.csv", "x,y,shoal_box\n")
	assert.Contains(t, runModel(t, "sir --in nobody.csv").stderr, "the box comes from the parameters")
}
