package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onSlurm readies a test for the cluster of internal/slurm/testdata/cluster.sh. It never uses any other.
func onSlurm(t *testing.T) {
	if os.Getenv("SHOAL_TEST_SLURM") == "" {
		need(t, "slurm", errors.New("run it under internal/slurm/testdata/cluster.sh"))
	}
	scratch(t)
	t.Setenv(beProgram, "1") // The jobs inherit it.
}

func slurmSays(program string, args ...string) string {
	return strings.TrimSpace(string(must(exec.Command(program, args...).Output())))
}

func TestSlurmSweepWithAKilledTaskMatchesALocalOne(t *testing.T) {
	onSlurm(t)
	const sweep = "sweep chase --seeds 10 --vary mortality=0,0.1 --set pause_ms=60 --out "
	succeed(t, sweep+"local --workers 20")

	submitted := succeed(t, sweep+"cluster --slurm --partition other --time 7 --sbatch=--comment=kept")
	match := regexp.MustCompile(`job array (\d+) with tasks 0-4;`).FindStringSubmatch(submitted)
	require.NotNil(t, match, "20 runs keep within a MaxArraySize of 5: %s", submitted)
	task := match[1] + "_1"
	assert.Regexp(t, `(?s)TimeLimit=00:07:00.*Partition=other.*Comment=kept`, slurmSays("scontrol", "show", "job", task))
	await(t, "the task's first result", func() bool { return strings.Contains(strings.Join(journalled("cluster"), ""), " 1 ok ") })
	slurmSays("scancel", "--signal=KILL", "--batch", task)
	await(t, "the merge", func() bool { return slurmSays("squeue", "--noheader") == "" })
	missing := strings.Count(content(t, "cluster/results.csv"), "not finished")
	require.Contains(t, []int{1, 2, 3}, missing, "the task had 4 runs")

	assert.Contains(t, succeed(t, sweep+"cluster --slurm --wait"), "with tasks 1;")
	assert.Equal(t, content(t, "local/results.csv"), content(t, "cluster/results.csv"))
	assert.Len(t, journalled("cluster"), 20, "no finished run was made again")
	assert.NotContains(t, succeed(t, sweep+"cluster --slurm"), "submitted")
}

func TestSlurmTakesValuesAsText(t *testing.T) {
	onSlurm(t)
	here := must(os.Getwd())
	label := fmt.Sprintf("label=$(touch %[1]s/ran) `touch %[1]s/ran`; touch %[1]s/ran '\" : * \\ %%j\n#SBATCH --hold", here)
	const folder = "a $HOME 100%a 'folder'"
	put(t, "in $(x).csv", "x,y\n1,2\n")
	succeed(t, "sweep walk --seeds 2 --out local", "--set", label, "--in", "in $(x).csv")
	succeed(t, "sweep walk --seeds 2 --slurm --wait", "--set", label, "--in", "in $(x).csv", "--out", folder)
	assert.Equal(t, content(t, "local/results.csv"), content(t, folder+"/results.csv"))
	assert.NoFileExists(t, "ran")
	assert.Len(t, must(filepath.Glob(folder+"/slurm/*.log")), 3)

	fail(t, 1, "sweep walk --seeds 2 --slurm --partition none --out refused", "invalid partition")
}

func TestSlurmTakesASitesOptionsAndQueuesASweepOnce(t *testing.T) {
	onSlurm(t)
	put(t, "data.txt", "seven b")
	held := slurmSays("sbatch", "--parsable", "--hold", "--output=/dev/null", "--wrap=true")
	sweep := "sweep hazard --seeds 3 --set file=data.txt --out s --slurm --max-running 2 --workers 2 --time 90 --mem 400M" +
		" --sbatch=--quiet --sbatch=--depend=afterok:" + held
	submitted := launch(t, sweep)
	ids := regexp.MustCompile(`(?s)job array (\d+) .* job (\d+),`).FindStringSubmatch(submitted.stdout)
	require.NotNil(t, ids, submitted.stderr)
	assert.Regexp(t, `(?s)ArrayTaskThrottle=2 .*Dependency=afterok:`+held+`\(.*TimeLimit=01:30:00.*NumCPUs=2 .*MinMemoryNode=400M`, slurmSays("scontrol", "show", "job", ids[1]))
	assert.Regexp(t, `(?s)Dependency=afterany:`+ids[1]+`_.*TimeLimit=00:05:00.*NumCPUs=1 .*MinMemoryNode=200M`, slurmSays("scontrol", "show", "job", ids[2]))

	queue := slurmSays("squeue", "--noheader", "--format=%i")
	assert.Contains(t, launch(t, sweep).stdout, "scancel "+ids[1]+" "+ids[2]+"\n")
	assert.ElementsMatch(t, strings.Fields(queue), strings.Fields(slurmSays("squeue", "--noheader", "--format=%i")))

	slurmSays("scontrol", "release", held)
	waited := launch(t, sweep+" --wait")
	require.Zero(t, waited.code, waited.stderr)
	assert.NotContains(t, waited.stdout, "submitted job")
	assert.Equal(t, []string{"7", "7", "7"}, column(t, "s/results.csv", "bytes"))
}
