// Package slurm runs a command as a Slurm job array of shards, followed by a job that merges them.
//
// Ask [MaxTasks] how large an array may be, then call [Job.Submit].
package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/shoal/shoal/internal/filelock"
)

// Job is a sweep to submit.
type Job struct {
	Name    string
	Dir     string   // The absolute path of a folder that the nodes share, for the script, the logs and a copy of the program.
	Program string   // The executable. It is copied, so it may be rebuilt or deleted while the job waits.
	Args    []string // Its arguments, less --shard and --merge. They are read in the present working folder.
	Wait    bool     // Whether Submit returns only when the merge has ended.

	Shards     int
	Tasks      []int    // The shards to run, in ascending order.
	TaskArgs   []string // More arguments, for those alone.
	CPUs       int      // For each task.
	MaxRunning int      // How many tasks may run at once, or 0 for any number.
	Options    []string // For sbatch, each as --name or --name=value.

	MergeMinutes, MergeMiB int      // What the merge needs.
	MergeOptions           []string // For its sbatch alone. They override the rest.
}

// QueuedError says that Submit queued nothing, because jobs of the same folder are in the queue.
type QueuedError struct{ IDs []string }

func (e QueuedError) Error() string {
	return fmt.Sprintf("this sweep's jobs are in the queue already, so nothing was submitted; to submit it afresh, first run: scancel %s", strings.Join(e.IDs, " "))
}

// Submit queues the array, and a merge that runs once every task has ended, however it ended. It tells log the jobs' ids.
func (j Job) Submit(ctx context.Context, log io.Writer) error {
	if strings.Contains(j.Dir, `\`) {
		return fmt.Errorf("%s has a backslash, and Slurm cannot write logs to such a path", j.Dir)
	}
	unlock, err := j.claim(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if j.Program, err = j.stage(); err != nil {
		return err
	}
	array, err := j.submitArray(ctx)
	if err != nil {
		return err
	}
	unlock()
	fmt.Fprintf(log, "submitted job array %s with tasks %.200s; logs are in %s\n", array, ranges(j.Tasks), j.Dir)

	merge, err := j.submitMerge(ctx, array)
	switch {
	case j.Wait && ctx.Err() != nil:
		return fmt.Errorf("%w; the jobs stay in the queue, and the same command waits for them again", context.Cause(ctx))
	case merge == "" && err != nil:
		return fmt.Errorf("job array %s is queued, but not its merge; run the sweep with --merge when it ends, and see --merge-sbatch: %w", array, err)
	case !j.Wait:
		fmt.Fprintf(log, "submitted job %s, which merges the results when the array ends\n", merge)
	}
	// A merge that was waited for fails if any run did, which the caller reads from the results.
	return nil
}

// claim makes sure that none of the folder's jobs is in the queue, and that no other command submits any until unlock.
func (j Job) claim(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(j.Dir, 0o777); err != nil {
		return nil, err
	}
	for {
		if unlock, err = filelock.Acquire(filepath.Join(j.Dir, "submit.lock")); !errors.Is(err, filelock.ErrHeld) {
			break
		}
		if err := sleep(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
	if err != nil {
		return nil, err
	}
	jobs, err := j.queue(ctx)
	if len(jobs) > 0 {
		var already QueuedError
		for _, job := range jobs {
			already.IDs = append(already.IDs, job.id)
		}
		slices.Sort(already.IDs)
		err = already
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return sync.OnceFunc(unlock), nil
}

func (j Job) submitArray(ctx context.Context) (id string, err error) {
	tasks := ranges(j.Tasks)
	if j.MaxRunning > 0 {
		tasks += "%" + strconv.Itoa(j.MaxRunning)
	}
	ours := []string{"--job-name=" + j.Name, j.output("%A_%a.log"), "--array=" + tasks, "--cpus-per-task=" + strconv.Itoa(j.CPUs)}
	j.Args = slices.Concat(j.Args, j.TaskArgs)
	return j.sbatch(ctx, nil, strconv.Itoa(j.Shards), append(ours, j.Options...))
}

func (j Job) submitMerge(ctx context.Context, array string) (id string, err error) {
	options := []string{"--job-name=" + j.Name + "-merge", j.output("%j_merge.log"), "--cpus-per-task=1", "--time=" + strconv.Itoa(j.MergeMinutes)}
	if asksForMemory(j.Options) && !Gives(j.MergeOptions, "mem-per-cpu") && !Gives(j.MergeOptions, "mem-per-gpu") {
		options = append(options, fmt.Sprintf("--mem=%dM", j.MergeMiB))
	}
	options = slices.Concat(options, forMerge(j.Options), j.MergeOptions, []string{"--dependency=afterany:" + array})
	if j.Wait {
		options = append(options, "--wait")
	}
	return j.sbatch(ctx, mergeEnvironment(), mergeRole, options)
}

// output names a log. Slurm expands patterns in its folder too, even in a relative path.
func (j Job) output(pattern string) string {
	return "--output=" + filepath.Join(strings.ReplaceAll(j.Dir, "%", "%%"), pattern)
}

// mergeRole is the script's first argument in the merge.
const mergeRole = "merge"

var (
	idLine = regexp.MustCompile(`(?m)^\s*(?:Submitted batch job )?(\d+)(?:;\S+| on cluster \S+)?\s*$`)
	colour = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// sbatch submits one job and returns its id. With --wait, it may return both an id and the job's failure.
func (j Job) sbatch(ctx context.Context, env []string, role string, options []string) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	// All that --quiet would hide is the id, which this command needs.
	options = slices.DeleteFunc(options, func(o string) bool { return names(o, "quiet") && !strings.Contains(o, "=") })
	out, err := call(ctx, env, "sbatch", slices.Concat(
		[]string{"--parsable", "--ntasks=1", "--chdir=" + here}, options, []string{j.scriptPath(), role, j.Program}, j.Args)...)
	// A site's wrapper may print more. The id is taken to be the last line that holds nothing else.
	if lines := idLine.FindAllStringSubmatch(colour.ReplaceAllString(out, ""), -1); len(lines) > 0 && (err == nil || role == mergeRole && j.Wait) {
		return lines[len(lines)-1][1], err
	}
	if err != nil || role == mergeRole && j.Wait {
		return "", err
	}
	jobs, err := j.queue(ctx)
	if i := slices.IndexFunc(jobs, func(q queued) bool { return q.isArray == (role != mergeRole) }); i >= 0 {
		return jobs[i].id, nil
	}
	return "", errors.Join(fmt.Errorf("sbatch answered %.100q instead of a job's id, and squeue does not show the job", out), err)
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
