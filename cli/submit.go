package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/internal/slurm"
	"github.com/shoal/shoal/cli/internal/sweep"
	"github.com/shoal/shoal/internal/atomicfile"
)

// submit hands Slurm the shards that have runs to make.
func (c *sweepCommand) submit(ctx context.Context, p Program, plan *sweep.Plan, options sweep.Options) error {
	limit, err := slurm.MaxTasks(ctx)
	if err != nil {
		return err
	}
	folder, err := c.open(p, plan)
	if err != nil {
		return err
	}
	runs, _ := plan.Runs()
	job := slurm.Job{
		Name: p.Name + "-" + c.model.Name, Shards: min(runs, limit, cmp.Or(int(c.tasks), 1000)),
		CPUs: max(int(c.workers), 1), Options: c.sbatch, Wait: c.wait,
	}
	for i := range job.Shards {
		if options.Shard = (sweep.Shard{Index: i, Count: job.Shards}); folder.Pending(options) > 0 {
			job.Tasks = append(job.Tasks, i)
		}
	}
	if len(job.Tasks) > 0 {
		if err := c.describe(&job, plan); err != nil {
			return err
		}
		if err := job.Submit(ctx, p.Stdout); err != nil || !c.wait {
			return err
		}
		if folder, err = sweep.Open(c.out, plan); err != nil {
			return err
		}
	}
	if folder.Status(sweep.Whole).Missing > 0 {
		p.note("some tasks ended early: see their logs in " + job.Dir)
	}
	return p.merge(folder)
}

// describe gives the job the command of its tasks, which spells out the whole plan. They read a copy of the table, so
// that the original may change while they wait.
func (c *sweepCommand) describe(job *slurm.Job, plan *sweep.Plan) (err error) {
	if job.Program, err = os.Executable(); err != nil {
		return err
	}
	out, err := filepath.Abs(c.out)
	if err != nil {
		return err
	}
	job.Dir = filepath.Join(out, "slurm")
	for _, flag := range slurmFlags {
		if c.Changed(flag[0]) {
			job.Options = append(job.Options, "--"+flag[0]+"="+c.Lookup(flag[0]).Value.String())
		}
	}
	job.Args = []string{
		"sweep", c.model.Name, "--out=" + out, fmt.Sprint("--seeds=", plan.Seeds), fmt.Sprint("--seed=", plan.FirstSeed),
		fmt.Sprint("--steps=", plan.Steps), fmt.Sprint("--workers=", job.CPUs), fmt.Sprint("--retry-failed=", c.retry),
	}
	fixed := plan.Fixed()
	for _, name := range slices.Sorted(maps.Keys(fixed)) {
		job.Args = append(job.Args, "--set="+name+"="+fixed[name])
	}
	for _, axis := range plan.Axes {
		job.Args = append(job.Args, "--vary="+axis.Name+"="+strings.Join(axis.Values, ","))
	}
	if err := os.MkdirAll(job.Dir, 0o777); err != nil || plan.Table == nil {
		return err
	}
	in := filepath.Join(job.Dir, "agents"+filepath.Ext(c.in))
	job.Args = append(job.Args, "--in="+in)
	return atomicfile.Write(in, func(w io.Writer) error {
		_, err := io.WriteString(w, plan.Table.Text())
		return err
	})
}
