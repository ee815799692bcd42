package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/cli/internal/slurm"
	"github.com/shoal/shoal/cli/internal/sweep"
	"github.com/shoal/shoal/cli/internal/worker"
	"github.com/shoal/shoal/internal/atomicfile"
)

// slurmOnly is the flags that do nothing without --slurm, beside slurmFlags.
var slurmOnly = []string{"tasks", "max-running", "wait", "sbatch", "merge-sbatch"}

// slurmFlags go to sbatch under their own names.
var slurmFlags = [][2]string{
	{"partition", "Slurm's partition `NAME`"},
	{"time", "Slurm's `LIMIT` on each task's time"},
	{"account", "Slurm's account `NAME`"},
	{"mem", "Slurm's `SIZE` of each task's memory"},
}

func isSlurmFlag(name string) bool {
	return slices.Contains(slurmOnly, name) || slices.ContainsFunc(slurmFlags, func(flag [2]string) bool { return flag[0] == name })
}

func (c *sweepCommand) checkSlurm() (err error) {
	c.Visit(func(f *pflag.Flag) {
		if isSlurmFlag(f.Name) && !c.slurm {
			err = fmt.Errorf("--%s does nothing without --slurm", f.Name)
		}
	})
	if err := cmp.Or(err, slurm.CheckOptions(slices.Concat(c.sbatch, c.mergeSbatch))); err != nil {
		return err
	}
	for _, flag := range slurmFlags {
		if c.Changed(flag[0]) && slurm.Gives(c.sbatch, flag[0]) {
			return fmt.Errorf("--%s is given through --sbatch too: leave one out", flag[0])
		}
	}
	if slurm.Gives(c.mergeSbatch, "dependency") {
		return errors.New("the merge job depends on the array, so --merge-sbatch cannot give it a --dependency")
	}
	return nil
}

// submit hands Slurm the shards that have runs to make.
func (c *sweepCommand) submit(ctx context.Context, p Program, plan *sweep.Plan, options sweep.Options) error {
	limit, err := slurm.MaxTasks(ctx)
	if err != nil {
		return err
	}
	folder, err := c.open(ctx, p, plan, sweep.Whole)
	if err != nil {
		return err
	}
	runs, _ := plan.Runs()
	job := slurm.Job{Name: p.Name + "-" + c.model.Name, Shards: min(runs, limit, cmp.Or(int(c.tasks), 1000))}
	for i := range job.Shards {
		if options.Shard = (sweep.Shard{Index: i, Count: job.Shards}); folder.Pending(options) > 0 {
			job.Tasks = append(job.Tasks, i)
		}
	}
	if len(job.Tasks) > 0 {
		if err := c.describe(&job, plan); err != nil {
			return err
		}
		err := job.Submit(ctx, p.Stdout)
		if _, queued := errors.AsType[slurm.QueuedError](err); queued {
			fmt.Fprintln(p.Stdout, err)
			if err = nil; c.wait {
				err = job.Await(ctx)
			}
		}
		if err != nil || !c.wait {
			return err
		}
		if err := folder.Scan(); err != nil {
			return err
		}
	}
	if folder.Status(sweep.Whole).Missing > 0 {
		p.note("some tasks ended early: see their logs in " + job.Dir)
	}
	return p.merge(folder)
}

// describe gives the job its resources and its command. The tasks read a copy of the table, so that the original may
// change while they wait.
func (c *sweepCommand) describe(job *slurm.Job, plan *sweep.Plan) (err error) {
	if job.Program, err = worker.Executable(); err != nil {
		return err
	}
	out, err := filepath.Abs(c.out)
	if err != nil {
		return err
	}
	job.Dir, job.Wait = filepath.Join(out, "slurm"), c.wait
	job.CPUs, job.MaxRunning = max(int(c.workers), 1), int(c.maxRunning)
	job.Options, job.MergeOptions = slices.Clone(c.sbatch), c.mergeSbatch
	for _, flag := range slurmFlags {
		if c.Changed(flag[0]) {
			job.Options = append(job.Options, "--"+flag[0]+"="+c.Lookup(flag[0]).Value.String())
		}
	}
	// A merge takes seconds and a few dozen bytes for each run. These leave room for a slow shared disk.
	runs, _ := plan.Runs()
	job.MergeMinutes, job.MergeMiB = 5+runs/200_000, 200+runs/10_000

	job.Args = append([]string{"sweep", c.model.Name, "--out=" + out}, c.planFlags()...)
	job.TaskArgs = []string{fmt.Sprint("--workers=", job.CPUs), fmt.Sprint("--retry-failed=", c.retry)}
	if plan.Table == nil {
		return nil
	}
	job.MergeMiB += 3 * (len(plan.Table.Text()) >> 20)
	in := filepath.Join(job.Dir, "agents"+filepath.Ext(c.in))
	job.Args = append(job.Args, "--in="+in)
	if err := os.MkdirAll(job.Dir, 0o777); err != nil || sameFile(in, c.in) {
		return err
	}
	return atomicfile.Write(in, func(w io.Writer) error {
		_, err := io.WriteString(w, plan.Table.Text())
		return err
	})
}

// planFlags repeats each flag that was given, but for those that describe sets itself or that end with this command.
// A flag that sweep gains therefore reaches the nodes without being listed here.
func (c *sweepCommand) planFlags() (flags []string) {
	// --agents is among the values of --set.
	own := []string{"out", "in", "agents", "workers", "retry-failed", "accept-changed-code", "merge", "slurm"}
	c.Visit(func(f *pflag.Flag) {
		if isSlurmFlag(f.Name) || slices.Contains(own, f.Name) {
			return
		}
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			flags = append(flags, "--"+f.Name+"="+value)
		}
	})
	return flags
}
