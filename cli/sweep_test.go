package cli_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// journalled returns the whole lines of a sweep's journals: one for each time that a run was made.
func journalled(dir string) (lines []string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "runs", "*.log"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		for line := range strings.Lines(string(text)) {
			if strings.HasSuffix(line, "\n") && !strings.HasPrefix(line[8:], " program ") {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestTenReplicatesAreTenRuns(t *testing.T) {
	scratch(t)
	succeed(t, "sweep walk --seeds 10 --seed 5 --out s")
	means := column(t, "s/results.csv", "mean_x")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(means))), 10)
	assert.Equal(t, strings.Fields("5 6 7 8 9 10 11 12 13 14"), column(t, "s/results.csv", "seed"))
	assert.Equal(t, *summarize(t, "run walk --seed 8").Metrics["mean_x"], must(strconv.ParseFloat(means[3], 64)), "a row is that run")
}

func TestAFailedRunLosesNoOther(t *testing.T) {
	scratch(t)
	for parameter, reason := range map[string]string{
		"fail_seed":  `layer "mischief", step "model", tick 2: unlucky, "very"`,
		"panic_seed": "panic: bad seed",
	} {
		line := fmt.Sprintf("sweep walk --seeds 10 --set %s=3 --out %[1]s", parameter)
		fail(t, 1, line, "1 run failed")
		results := parameter + "/results.csv"
		assert.Equal(t, []string{"", "", "", reason, "", "", "", "", "", ""}, column(t, results, "error"))
		assert.Equal(t, strings.Split("20,20,20,,20,20,20,20,20,20", ","), column(t, results, "alive"))
		assert.Equal(t, "3", column(t, results, "seed")[3])

		fail(t, 1, line, "1 run failed")
		assert.Contains(t, succeed(t, line+" --shard 1/2"), "4 runs done, 1 failed")
		assert.Len(t, journalled(parameter), 10)
		fail(t, 1, line+" --retry-failed", "1 run failed")
		assert.Len(t, journalled(parameter), 11)
	}
}

func TestGridOrderAndValuesOutOfRange(t *testing.T) {
	scratch(t)
	fail(t, 1, "sweep walk --seeds 2 --vary Stride=0.50,-1 --vary agents=1,2 --out s", "4 runs failed")
	assert.Equal(t, strings.Fields("0.5 0.5 0.5 0.5 -1 -1 -1 -1"), column(t, "s/results.csv", "stride"))
	assert.Equal(t, strings.Split("1,1,2,2,,,,", ","), column(t, "s/results.csv", "alive"))
	assert.Equal(t, "parameter stride is -1, and must be above 0", column(t, "s/results.csv", "error")[7])
}

func TestShardsAndWorkersGiveTheSameBytes(t *testing.T) {
	scratch(t)
	const sweep = "sweep chase --seeds 7 --vary mortality=0,0.1,1 "
	succeed(t, sweep+"--out whole --workers 7")
	succeed(t, sweep+"--out parts --shard 2/3 --workers 1")
	assert.NoFileExists(t, "parts/results.csv")
	fail(t, 1, sweep+"--out parts --merge", "14 runs not finished")
	assert.Equal(t, []string{"not finished", "not finished", ""}, column(t, "parts/results.csv", "error")[:3])
	succeed(t, sweep+"--out parts --shard 0/2")
	succeed(t, sweep+"--out parts --shard 1/2")
	assert.Equal(t, content(t, "whole/results.csv"), content(t, "parts/results.csv"))
	assert.Len(t, journalled("parts"), 21, "no run was made twice")
}

func TestDamagedAndForeignEntriesAreMadeAgain(t *testing.T) {
	scratch(t)
	succeed(t, "sweep walk --seeds 4 --out s")
	succeed(t, "sweep walk --seeds 4 --out other --set stride=2")
	want := content(t, "s/results.csv")
	lines := journalled("s")
	require.NoError(t, errors.Join(os.RemoveAll("s/runs"), os.Remove("s/results.csv")))
	require.NoError(t, os.Rename("other/runs", "s/runs"))
	put(t, "s/runs/z.log", lines[0]+strings.Replace(lines[1], ",20,", ",21,", 1)+lines[2]+lines[3][:20])
	fail(t, 1, "sweep walk --seeds 4 --out s --merge", "2 runs not finished")
	succeed(t, "sweep walk --seeds 4 --out s")
	assert.Equal(t, want, content(t, "s/results.csv"))
}

func TestAnotherSweepsFolderIsRefused(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "x,y\n1,2\n")
	succeed(t, "sweep walk --seeds 2 --out s")
	want := content(t, "s/results.csv")
	for args, difference := range map[string]string{
		"chase --seeds 2":                  "model is walk, not chase",
		"walk --seeds 3":                   "number of seeds is 2, not 3",
		"walk --seeds 2 --seed 1":          "first seed",
		"walk --seeds 2 --steps 1":         "number of steps",
		"walk --seeds 2 --set stride=2":    `parameter stride is "1", not "2"`,
		"walk --seeds 2 --vary stride=1,2": "grid",
		"walk --seeds 2 --in in.csv":       "table",
	} {
		fail(t, 1, "sweep --out s "+args, "s belongs to another sweep: its "+difference)
	}
	require.NoError(t, os.Remove("s/sweep.json"))
	fail(t, 1, "sweep walk --seeds 2 --out s", "belongs to something else")
	assert.Equal(t, want, content(t, "s/results.csv"))
}

func TestSweepMistakesMakeNoFolder(t *testing.T) {
	scratch(t)
	put(t, "bad.csv", "x,y\n1,oops\n")
	for args, message := range map[string]string{
		"":                              "needs --seeds",
		"--seeds 1 --vary strid=1,2":    `did you mean "stride"?`,
		"--seeds 1 --vary stride=1,x":   `"x" is not a number`,
		"--seeds 1 --vary stride=1,1.0": "takes the value 1 twice",
		"--seeds 1 --vary stride=1 --vary stride=2": "varied twice",
		"--seeds 1e7 --vary stride=1,2":             "20000000 runs, and the limit is 10000000",
		"--seeds 1e12":                              "from 1 to 10000000",
		"--seeds 1 --shard 3/3":                     "i from 0 to n-1",
		"--seeds 1 --partition long":                "does nothing without --slurm",
		"--seeds 1 --slurm --sbatch job.sh":         "not of the form --name",
		"--seeds 1 --slurm --sbatch=--wrap=x":       "is set by the sweep",
	} {
		fail(t, 2, "sweep walk --out s "+args, message)
	}
	fail(t, 1, "sweep walk --out s --seeds 1 --merge", "s holds no sweep to merge")
	fail(t, 1, "sweep walk --out s --seeds 1 --vary stride=-1,1 --in bad.csv", "line 2, column 2")
	t.Setenv("PATH", t.TempDir())
	fail(t, 1, "sweep walk --out s --seeds 1 --slurm", "scontrol is not on the PATH")
	assert.NoDirExists(t, "s")
}

func TestTextStaysTextInResults(t *testing.T) {
	scratch(t)
	succeed(t, "sweep walk --seeds 1 --out s", "--vary", `label==1+1,@SUM(A1),-2+3,-5,say "hi";x`)
	assert.Equal(t, []string{"'=1+1", "'@SUM(A1)", "'-2+3", "-5", `say "hi";x`}, column(t, "s/results.csv", "label"))
}

func TestASweepIgnoresNoFlag(t *testing.T) {
	scratch(t)
	put(t, "two.csv", "x,y\n1,2\n3,4\n")
	for args, message := range map[string]string{
		"--in two.csv --vary agents=10,1000":          "agents would have no effect",
		"--in two.csv --vary agents=20":               "agents would have no effect",
		"--in two.csv --vary agents=-1,10":            "agents would have no effect",
		"--in two.csv --set agents=100":               "agents would have no effect",
		"--set Stride=2 --vary stride=1,3":            "stride is both set and varied",
		"--agents 5 --vary agents=1,3":                "agents is both set and varied",
		"--merge --retry-failed":                      "--retry-failed does nothing with --merge",
		"--slurm=false --time 5":                      "--time does nothing without --slurm",
		"--max-running 5":                             "--max-running does nothing without --slurm",
		"--merge-sbatch=--time=5":                     "--merge-sbatch does nothing without --slurm",
		"--slurm --partition a --sbatch=--part=b":     "--partition is given through --sbatch too",
		"--slurm --sbatch=--arr=1-3%2":                "is set by the sweep",
		"--slurm --sbatch=--cpus-per-t=4":             "is set by the sweep",
		"--slurm --sbatch=--test":                     "would queue nothing",
		"--slurm --merge-sbatch=--depend=afterok:123": "depends on the array",
	} {
		t.Run(args, func(t *testing.T) {
			t.Setenv("PATH", "") // No mistake may reach a real Slurm.
			fail(t, 2, "sweep walk --seeds 2 --out s "+args, message)
		})
	}
	assert.NoDirExists(t, "s")
}

func TestASweepKeepsHowItsTableIsRead(t *testing.T) {
	scratch(t)
	put(t, "in.csv", "a,b\n1,100\n")
	const sweep = "sweep walk --seeds 1 --steps 0 --in in.csv --out s "
	require.Zero(t, launch(t, sweep+"--column b=x --column a=y").code)
	assert.Equal(t, []string{"100"}, column(t, "s/results.csv", "mean_x"))
	succeed(t, sweep+"--column a=y --column b=x")
	fail(t, 1, sweep+"--column a=x --column b=y", "its way of reading the table")
}

func TestResultsHoldLargeIntegersExactly(t *testing.T) {
	scratch(t)
	require.Zero(t, launch(t, "sweep hazard --seeds 2 --out s").code)
	assert.Equal(t, []string{"18446744073709551615", "18446744073709551614"}, column(t, "s/results.csv", "large"))
}
