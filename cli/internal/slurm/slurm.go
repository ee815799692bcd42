// Package slurm runs a command as a Slurm job array of shards, followed by a job that merges them.
//
// Ask [MaxTasks] how large an array may be, then call [Job.Submit].
package slurm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
)

// script is the batch script of every job. It never changes: values reach it as arguments, which no shell reads.
const script = `#!/bin/sh
# Arguments: the number of shards, or "merge"; then the program and its own arguments.
shards=$1
shift
if [ "$shards" = merge ]; then
	exec "$@" --merge
fi
exec "$@" "--shard=$SLURM_ARRAY_TASK_ID/$shards"
`

// Job is a sweep to submit.
type Job struct {
	Name    string
	Dir     string   // A folder that the nodes share, for the script, the logs and a copy of the program.
	Program string   // The executable. It is copied, so it may be rebuilt or deleted while the job waits.
	Args    []string // Its arguments, less --shard and --merge.
	Shards  int
	Tasks   []int    // The shards to run, in ascending order.
	CPUs    int      // For each task.
	Options []string // For sbatch, each as --name or --name=value.
	Wait    bool     // Whether Submit returns only when the merge has ended.
}

// CheckOptions refuses what sbatch would take for the script, and options that Submit sets itself.
func CheckOptions(options []string) error {
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		if len(name) < 3 || !strings.HasPrefix(name, "--") {
			return fmt.Errorf("sbatch option %q is not of the form --name or --name=value", option)
		}
		if slices.Contains([]string{"--array", "--wrap", "--chdir", "--wait", "--cpus-per-task"}, name) {
			return fmt.Errorf("sbatch option %s is set by the sweep: see --tasks, --workers and --wait", name)
		}
	}
	return nil
}

var arrayLimit = regexp.MustCompile(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)

// MaxTasks asks the cluster how many tasks an array may have.
func MaxTasks(ctx context.Context) (int, error) {
	config, err := call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	var limits []int
	for _, match := range arrayLimit.FindAllStringSubmatch(config, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			limits = append(limits, n)
		}
	}
	if len(limits) == 0 || slices.Min(limits) == 0 {
		return 0, errors.New("this cluster allows no job arrays: scontrol shows no MaxArraySize above 0")
	}
	return slices.Min(limits), nil
}

// Submit queues the array, and a merge that runs once every task has ended, however it ended. It tells log the jobs' ids.
func (j Job) Submit(ctx context.Context, log io.Writer) (err error) {
	if j.Dir, err = filepath.Abs(j.Dir); err != nil {
		return err
	}
	if strings.Contains(j.Dir, `\`) {
		return fmt.Errorf("%s has a backslash, and Slurm cannot write logs to such a path", j.Dir)
	}
	if j.Program, err = j.stage(); err != nil {
		return err
	}
	array, err := j.sbatch(ctx, strconv.Itoa(j.Shards), "--job-name="+j.Name, j.output("%A_%a.log"),
		"--array="+ranges(j.Tasks), "--cpus-per-task="+strconv.Itoa(j.CPUs))
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "submitted job array %s with tasks %.200s; logs are in %s\n", array, ranges(j.Tasks), j.Dir)

	j.Options = slices.DeleteFunc(slices.Clone(j.Options), func(o string) bool { return strings.HasPrefix(o, "--dependency") })
	options := []string{"--job-name=" + j.Name + "-merge", j.output("%j_merge.log"), "--dependency=afterany:" + array}
	if j.Wait {
		options = append(options, "--wait")
	}
	merge, err := j.sbatch(ctx, "merge", options...)
	if merge == "" {
		return fmt.Errorf("job array %s is queued, but not its merge; run the sweep with --merge when it ends: %w", array, err)
	}
	if !j.Wait {
		fmt.Fprintf(log, "submitted job %s, which merges the results when the array ends\n", merge)
	}
	// A merge that was waited for fails if any run did, which the caller reads from the results.
	return context.Cause(ctx)
}

// output names a log. Slurm expands patterns in its folder too, even in a relative path.
func (j Job) output(pattern string) string {
	return "--output=" + filepath.Join(strings.ReplaceAll(j.Dir, "%", "%%"), pattern)
}

func (j Job) scriptPath() string { return filepath.Join(j.Dir, "job.sh") }

// stage writes the script, and copies the program under a name that only its own bytes have.
func (j Job) stage() (program string, err error) {
	binary, err := os.ReadFile(j.Program)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(j.Dir, 0o777); err != nil {
		return "", err
	}
	program = filepath.Join(j.Dir, fmt.Sprintf("program-%.6x", sha256.Sum256(binary)))
	for path, content := range map[string][]byte{program: binary, j.scriptPath(): []byte(script)} {
		if _, err := os.Stat(path); err == nil && path == program {
			continue // Earlier tasks may be running it.
		}
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return program, os.Chmod(program, 0o755)
}

// sbatch submits one job and returns its id.
func (j Job) sbatch(ctx context.Context, role string, options ...string) (string, error) {
	out, err := call(ctx, "sbatch", slices.Concat(
		[]string{"--parsable", "--ntasks=1", "--chdir=" + j.Dir}, options, j.Options,
		[]string{j.scriptPath(), role, j.Program}, j.Args)...)
	id, _, _ := strings.Cut(strings.TrimSpace(out), ";")
	if _, notNumber := strconv.ParseUint(id, 10, 64); notNumber != nil {
		if err == nil {
			err = fmt.Errorf("sbatch answered %.100q instead of a job's id", out)
		}
		return "", err
	}
	return id, err
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("%s is not on the PATH: --slurm works on a cluster's login node", program)
	case err != nil:
		err = fmt.Errorf("%s failed (%w): %s", program, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), err
}

// ranges writes ascending numbers as sbatch's --array takes them: "0-3,7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ",")
}
