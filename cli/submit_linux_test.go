package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mockSlurm is the only folder on the PATH. Its sbatch notes each job's arguments and two of its variables, and queues it.
type mockSlurm string

var mockCommands = map[string]string{
	"scontrol": `echo "MaxArraySize = 4"`,
	"squeue": `[ -z "$SQUEUE_PARTITION" ] || exit 0
		[ -z "$MOCK_DOWN" ] || { echo "no controller" >&2; exit 1; }
		echo "7 N/A RUNNING /another/slurm/job.sh"
		while IFS= read -r line; do printf '%s\n' "$line"; done <"$here/queue"`,
	"sbatch": `id=101 task=N/A quiet=$MOCK_QUIET
		while [ -e "$here/$id" ]; do id=$((id + 1)); done
		printf '%s\0' "$@" >"$here/$id"
		echo "gpus=$SBATCH_GPUS_PER_NODE qos=$SBATCH_QOS" >"$here/$id.env"
		for argument; do
			case $argument in
			--qui*) quiet=1 ;;
			--array=*) task=${argument#*=} ;;
			--*) ;;
			*) break ;;
			esac
		done
		printf '%s\n' "$id $task PENDING $argument" >>"$here/queue"
		[ -n "$quiet" ] || printf "${MOCK_ANSWER:-%s\n}" $id`,
}

func newMockSlurm(t *testing.T) mockSlurm {
	scratch(t)
	dir := t.TempDir()
	for name, script := range mockCommands {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nhere=${0%/*}\n"+script+"\n"), 0o777))
	}
	put(t, filepath.Join(dir, "queue"), "")
	t.Setenv("PATH", dir)
	return mockSlurm(dir)
}

func (m mockSlurm) file(name string) string { return filepath.Join(string(m), name) }

func (m mockSlurm) jobs() int { return len(must(filepath.Glob(m.file("*.env")))) }

// job returns a job's options and its command.
func (m mockSlurm) job(t *testing.T, id int) (options, command []string) {
	args := strings.Split(strings.TrimSuffix(content(t, m.file(fmt.Sprint(id))), "\x00"), "\x00")
	script := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	return args[:script], args[script:]
}

// option returns the value that counts for a job: the last one that is given under any start of the name.
func (m mockSlurm) option(t *testing.T, id int, name string) (value string) {
	options, _ := m.job(t, id)
	for _, option := range options {
		if given, v, _ := strings.Cut(option[2:], "="); strings.HasPrefix(name, given) {
			value = v
		}
	}
	return value
}

// run runs those tasks of an array, and then its merge, and empties the queue.
func (m mockSlurm) run(t *testing.T, array int, tasks ...int) {
	start := func(id, task int) outcome {
		_, command := m.job(t, id)
		job := prepare(t, "/bin/sh", command...)
		job.Dir, job.Env = m.option(t, id, "chdir"), append(job.Env, fmt.Sprint("SLURM_ARRAY_TASK_ID=", task))
		return job.start(t).finish()
	}
	for _, task := range tasks {
		o := start(array, task)
		require.Zero(t, o.code, o.stderr)
	}
	require.Contains(t, start(array+1, 0).stdout, "results.csv: ")
	put(t, m.file("queue"), "")
}

func TestSubmitFindsTheJobsID(t *testing.T) {
	for name, c := range map[string]struct{ variable, value, flags string }{
		"banner":     {"MOCK_ANSWER", `Welcome; 3 nodes are down\n2027\n\n%s\nYou have 500 hours left\n`, ""},
		"colours":    {"MOCK_ANSWER", `\033[1mWelcome\n\033[0m%s;north\r\n`, ""},
		"in words":   {"MOCK_ANSWER", `Submitted batch job %s on cluster north\n`, ""},
		"quiet":      {"MOCK_DOWN", "1", "--sbatch=--quiet"},
		"shortened":  {"MOCK_DOWN", "1", "--sbatch=--qui"},
		"quiet site": {"MOCK_QUIET", "1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			slurm := newMockSlurm(t)
			t.Setenv(c.variable, c.value)
			assert.Regexp(t, `(?s)job array 101 .* job 102,`, succeed(t, "sweep walk --seeds 2 --out s --slurm "+c.flags))
			assert.Equal(t, "afterany:101", slurm.option(t, 102, "dependency"))
		})
	}
}

func TestSubmitHonoursAbbreviatedOptions(t *testing.T) {
	slurm := newMockSlurm(t)
	succeed(t, "sweep walk --seeds 2 --out s --slurm --sbatch=--depend=afterok:7 --sbatch=--acc=physics")
	assert.Equal(t, "afterok:7", slurm.option(t, 101, "dependency"))
	assert.Equal(t, "afterany:101", slurm.option(t, 102, "dependency"))
	assert.Equal(t, "physics", slurm.option(t, 102, "account"))

	succeed(t, "sweep walk --seeds 2 --out other --slurm --sbatch=--q=long")
	assert.Equal(t, "long", slurm.option(t, 103, "qos"), "it is not --quiet, so it is for sbatch to judge")
}

func TestTasksReadRelativePathsWhereTheCommandDid(t *testing.T) {
	slurm := newMockSlurm(t)
	put(t, "data.txt", "seven b")
	require.Zero(t, launch(t, "sweep hazard --seeds 2 --set file=data.txt --out s --slurm").code)
	slurm.run(t, 101, 0, 1)
	assert.Equal(t, []string{"7", "7"}, column(t, "s/results.csv", "bytes"))
}

func TestTasksGetEveryFlagOfTheSweep(t *testing.T) {
	slurm := newMockSlurm(t)
	put(t, "in.csv", "a,y,stage\n1,2,3\n")
	for i, flags := range []string{"--in in.csv --column a=x --ignore stage --seed 1e3", "--agents 3 --steps 2 --set label=a,\"b --retry-failed"} {
		sweep := fmt.Sprintf("sweep walk --seeds 2 --vary stride=1,2 %s --out %d", flags, i)
		succeed(t, sweep+"-local")
		succeed(t, sweep+"-cluster --slurm --tasks 2")
		put(t, "in.csv", "changed")
		slurm.run(t, 101+2*i, 0, 1)
		assert.Equal(t, content(t, fmt.Sprint(i, "-local/results.csv")), content(t, fmt.Sprint(i, "-cluster/results.csv")))
	}
}

func TestSubmitLimitsTheRunningTasks(t *testing.T) {
	slurm := newMockSlurm(t)
	succeed(t, "sweep walk --seeds 9 --out s --slurm --max-running 2")
	assert.Equal(t, "0-3%2", slurm.option(t, 101, "array"))
}

func TestTheMergeJobAsksForLittle(t *testing.T) {
	slurm := newMockSlurm(t)
	t.Setenv("SBATCH_GPUS_PER_NODE", "4")
	t.Setenv("SBATCH_QOS", "long")
	succeed(t, "sweep walk --seeds 9 --out s --slurm --workers 32 --time 3-0 --mem 200G --partition wide --account physics"+
		" --sbatch=--exclusive --sbatch=--gres=gpu:4 --sbatch=--licen=x:1 --sbatch=--exclude=n1 --sbatch=--site-project=7")
	options, _ := slurm.job(t, 102)
	assert.Subset(t, options, strings.Fields("--ntasks=1 --cpus-per-task=1 --time=5 --mem=200M --partition=wide --account=physics --exclude=n1 --site-project=7"))
	assert.NotRegexp(t, "=32|3-0|200G|exclusive|gpu|licen", strings.Join(options, " "))
	assert.Equal(t, "gpus=4 qos=long\n", content(t, slurm.file("101.env")))
	assert.Equal(t, "gpus= qos=long\n", content(t, slurm.file("102.env")))
	options, _ = slurm.job(t, 101)
	assert.Subset(t, options, strings.Fields("--cpus-per-task=32 --time=3-0 --mem=200G --exclusive --gres=gpu:4 --licen=x:1"))

	succeed(t, "sweep walk --seeds 9 --out other --slurm --partition wide --merge-sbatch=--partition=short")
	assert.Equal(t, "wide", slurm.option(t, 103, "partition"))
	assert.Equal(t, "short", slurm.option(t, 104, "partition"))
	assert.Empty(t, slurm.option(t, 104, "mem"), "a cluster that does not allot memory would refuse it")
}

func TestTheSameCommandQueuesNothingWhileItsJobsWait(t *testing.T) {
	slurm := newMockSlurm(t)
	t.Setenv("SQUEUE_PARTITION", "another")
	const sweep = "sweep walk --seeds 2 --slurm --out "
	for _, o := range atOnce(t, sweep+"s", sweep+"s") {
		require.Zero(t, o.code, o.stderr)
	}
	require.Equal(t, 2, slurm.jobs())
	require.NoError(t, os.Symlink("s", "link"))
	assert.Regexp(t, "in the queue already.*scancel 101 102\n", succeed(t, sweep+"link"))
	t.Setenv("MOCK_DOWN", "1")
	fail(t, 1, sweep+"s", "no controller")
	t.Setenv("MOCK_DOWN", "")
	require.Equal(t, 2, slurm.jobs())

	slurm.run(t, 101, 0)
	assert.Contains(t, succeed(t, sweep+"s"), "job array 103 with tasks 1;")

	waiting := prepare(t, must(os.Executable()), strings.Fields(sweep+"s --wait")...)
	log := must(os.Create("log"))
	waiting.Stdout = log
	waiting.start(t)
	require.NoError(t, log.Close())
	await(t, "the look at the queue", func() bool { return content(t, "log") != "" })
	slurm.run(t, 103, 1)
	assert.Zero(t, waiting.finish().code)
	assert.Contains(t, content(t, "log"), "2 runs done")
	assert.Equal(t, 4, slurm.jobs())
}
