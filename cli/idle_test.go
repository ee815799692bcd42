package cli_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/cli"
)

func TestAParameterThatOthersOverruleIsRefused(t *testing.T) {
	scratch(t)
	put(t, "xy.csv", "x,y\n1,2\n3,4\n")
	put(t, "animals.csv", "population,x,y,shoal_box\nsheep,1,2,5\n")
	const breeding = " --set regrowth=3 --set sheep_breeding=0.1 --set wolf_breeding=0.1"
	for line, message := range map[string]string{
		"life --agents 50 --set side=10":                                                    "a side of 10 gives 100 cells, so the run cannot have agents=50",
		"life --agents 65536 --set side=10":                                                 "agents=65536",
		"life --set pattern=r-pentomino --set density=0.35":                                 "the pattern is r-pentomino, so the run cannot have density=0.35",
		"sir --agents 5 --set infected=6":                                                   "there are only 5 people, so the run cannot have infected=6",
		"sir --in xy.csv --set infected=3":                                                  "there are only 2 people",
		"flocking --set size=small --agents 5 --set side=9 --set vision=2":                  "size=small",
		"flocking --set size=large --in xy.csv --set side=9 --set vision=2":                 "size=large",
		"schelling --set size=small --agents 5 --set side=9 --set radius=1 --set minimum=1": "size=small",
		"wolfsheep --set size=small --agents 5 --set wolves=1 --set side=9" + breeding:      "size=small",
		"wolfsheep --set size=small --in animals.csv" + breeding:                            "size=small",
	} {
		modelRefuses(t, 2, line, message)
	}
	modelRefuses(t, 1, "life --set pattern=r-pentomino --set side=2", "a side of at least 3")
	for _, line := range []string{
		"life --agents 100 --set side=10", "life --set side=10 --set pattern=r-pentomino", "sir --agents 5", "sir --agents 5 --set infected=5",
		"flocking --agents 5 --set side=9 --set vision=2", "flocking --set size=small --agents 5 --set side=9",
		"wolfsheep --set size=small --agents 5 --set side=9" + breeding,
	} {
		modelSummary(t, line+" --checkpoint c --overwrite")
		name, _, _ := strings.Cut(line, " ")
		modelSummary(t, name+" --resume c")
	}
}

// sweepModel sweeps one of tableModels over one seed and no ticks, into the folder s.
func sweepModel(t *testing.T, line string) outcome {
	var stdout, stderr bytes.Buffer
	p := cli.Program{Name: "shoal", Models: tableModels, Stdout: &stdout, Stderr: &stderr}
	code := p.Execute(t.Context(), strings.Fields("sweep --seeds 1 --steps 0 --out s "+line))
	return outcome{code, stdout.String(), stderr.String()}
}

func TestASweepShowsNoDefaultThatARunDidNotFollow(t *testing.T) {
	for line, want := range map[string]map[string][]string{
		"lj --in in.csv": {"param_temperature": {""}, "density": {"0.001"}, "box": {"10"}, "agents": {"1"}, "cutoff": {"2.5"}},
		"lj --agents 4 --vary box=6 --set cutoff=1": {"density": {""}, "param_temperature": {"1.44"}},
		"sir --in in.csv":                                     {"param_infected": {""}},
		"court --in in.csv --ignore shoal_box":                {"param_lords": {""}, "pages": {""}, "rooms": {"1"}},
		"life --set side=4 --vary pattern=random,r-pentomino": {"agents": {"", ""}, "density": {"0.35", ""}},
		"flocking --agents 5 --set side=9 --vary vision=-1,2": {"size": {"large", ""}},
	} {
		scratch(t)
		put(t, "in.csv", "population,x,y,z,state,shoal_box\nlords,1,2,3,1,10\n")
		if !strings.HasPrefix(line, "court") {
			put(t, "in.csv", "x,y,z,state,shoal_box\n1,2,3,1,10\n")
		}
		for range 2 { // The second time, the rows come from results.csv alone.
			o := sweepModel(t, line)
			require.Zero(t, o.code, "%s: %s", line, o.stderr)
			for name, cells := range want {
				assert.Equal(t, cells, column(t, "s/results.csv", name), "%s: %s", line, name)
			}
			require.NoError(t, os.RemoveAll("s/runs"))
		}
	}
}

func TestASweepRefusesAnOverruledParameter(t *testing.T) {
	scratch(t)
	o := sweepModel(t, "life --set side=4 --vary agents=100,1000")
	assert.Equal(t, 2, o.code)
	assert.Contains(t, o.stderr, "the run cannot have agents=100:")
	assert.NoDirExists(t, "s")

	assert.Equal(t, 1, sweepModel(t, "sir --agents 5 --vary infected=6,5").code)
	assert.Equal(t, []string{"6", "5"}, column(t, "s/results.csv", "param_infected"))
	assert.Equal(t, []string{"", "5"}, column(t, "s/results.csv", "infected"), "only the run that cannot be made fails")
}
