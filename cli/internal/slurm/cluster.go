package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var arrayLimit = regexp.MustCompile(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)

// MaxTasks asks the cluster how many tasks an array may have.
func MaxTasks(ctx context.Context) (int, error) {
	config, err := call(ctx, nil, "scontrol", "show", "config")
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

// queued is a job that waits or runs.
type queued struct {
	id      string
	isArray bool
}

// queueLine is a line of squeue in the format below. The command may be followed by its arguments.
var queueLine = regexp.MustCompile(`(?m)^\s*(\d+) (\S+) ([A-Z_]+) (.*?` + regexp.QuoteMeta(string(filepath.Separator)+scriptName) + `)(?: |$)`)

// queue returns the jobs that wait to run this folder's script, or run it, whoever submitted them. Asking by the script
// needs no record of ids, which a crash could lose and Slurm may use again.
func (j Job) queue(ctx context.Context) (jobs []queued, err error) {
	script, err := os.Stat(j.scriptPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// These variables would hide jobs.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := call(ctx, env, "squeue", append(clusterOptions(j.Options), "--noheader", "--all", "--format=%F %K %T %o")...)
	if err != nil {
		return nil, fmt.Errorf("cannot tell which of this sweep's jobs are in the queue: %w", err)
	}
	isOurs := map[string]bool{}
	for _, line := range queueLine.FindAllStringSubmatch(out, -1) {
		job, state, path := queued{line[1], line[2] != "N/A"}, line[3], line[4]
		if _, seen := isOurs[path]; !seen {
			theirs, err := os.Stat(path)
			isOurs[path] = err == nil && os.SameFile(theirs, script)
		}
		if isOurs[path] && state != "COMPLETING" && !slices.Contains(jobs, job) {
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

// Await returns when none of the folder's jobs is in the queue.
func (j Job) Await(ctx context.Context) error {
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 30*time.Second) {
		if jobs, err := j.queue(ctx); err != nil || len(jobs) == 0 {
			return err
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return context.Cause(ctx)
}

// call runs one of Slurm's commands. A nil env is this process's.
func call(ctx context.Context, env []string, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = env, &complaint
	out, err := cmd.Output()
	switch {
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("%s is not on the PATH: --slurm works on a cluster's login node", program)
	case err != nil:
		err = fmt.Errorf("%s failed (%w): %s", program, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), err
}
