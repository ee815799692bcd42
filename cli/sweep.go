package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/shoal/shoal/cli/internal/program"
	"github.com/shoal/shoal/cli/internal/sweep"
	"github.com/shoal/shoal/cli/model"
)

// sweepCommand is the flags of sweep.
type sweepCommand struct {
	setup
	seeds        uint64
	vary         []string
	out, shard   string
	merge, retry bool

	acceptCode, acceptFiles bool

	slurm, wait         bool
	tasks, maxRunning   uint64
	sbatch, mergeSbatch []string
}

func newSweepCommand() *sweepCommand {
	c := &sweepCommand{}
	c.declare("sweep MODEL --seeds N --out DIR [flags]", "the first seed `S`")
	c.number(&c.seeds, "seeds", 1, sweep.MaxRuns, "run each combination with `N` consecutive seeds")
	c.StringArrayVar(&c.vary, "vary", nil, "vary a parameter, as `name=a,b,c`; may be repeated for a grid")
	c.StringVar(&c.out, "out", "", "keep the sweep in `DIR`, and write DIR/results.csv")
	c.BoolVar(&c.retry, "retry-failed", false, "make again the runs that ended in an error")
	c.BoolVar(&c.acceptCode, "accept-changed-code", false, "carry on in a folder that another build of the program began")
	c.BoolVar(&c.acceptFiles, "accept-changed-files", false, "carry on although a file that a parameter names has changed")
	c.StringVar(&c.shard, "shard", "", "make only part `i/n` of the runs, with i from 0")
	c.BoolVar(&c.merge, "merge", false, "make no runs, and write results.csv from those that are finished")
	c.BoolVar(&c.slurm, "slurm", false, "submit the sweep as a Slurm job array, with --workers cores a task (default 1)")
	c.number(&c.tasks, "tasks", 1, sweep.MaxRuns, "divide it among at most `N` tasks (default 1000, or the cluster's limit)")
	c.number(&c.maxRunning, "max-running", 1, sweep.MaxRuns, "let at most `N` tasks run at once")
	c.BoolVar(&c.wait, "wait", false, "wait until Slurm has merged the results")
	for _, flag := range slurmFlags {
		c.String(flag[0], "", flag[1])
	}
	c.StringArrayVar(&c.sbatch, "sbatch", nil, "any other `OPTION` of sbatch, as --sbatch=--qos=long; may be repeated")
	c.StringArrayVar(&c.mergeSbatch, "merge-sbatch", nil, "an `OPTION` of sbatch for the merge job alone; may be repeated")
	return c
}

func (p Program) sweep(ctx context.Context, args []string) error {
	c := newSweepCommand()
	if err := c.parse(p, args); err != nil {
		return err
	}
	options, err := c.check()
	if err != nil {
		return err
	}
	plan, err := c.plan()
	if err != nil {
		return err
	}
	if c.slurm {
		return c.submit(ctx, p, plan, options)
	}
	folder, err := c.open(ctx, p, plan, options.Shard)
	if err != nil {
		return err
	}
	if !c.merge {
		bar := newProgress(p.Stderr, folder.Pending(options), "runs")
		options.Finished = bar.advance
		err = folder.Run(ctx, options)
		bar.clear()
	}
	if err != nil {
		status := folder.Status(options.Shard)
		return fmt.Errorf("%w; %d finished runs are kept, and the same command makes the other %d", err, status.Done+status.Failed, status.Missing)
	}
	if c.shard == "" {
		return p.merge(folder)
	}
	// A shard succeeds even if its runs did not, or a scheduler would try it again to no purpose.
	p.printStatus("shard "+c.shard, folder.Status(options.Shard))
	if folder.Status(sweep.Whole).Missing > 0 {
		return nil
	}
	return folder.Merge()
}

func (c *sweepCommand) check() (options sweep.Options, err error) {
	options = sweep.Options{Shard: sweep.Whole, Workers: int(c.workers), RetryFailed: c.retry}
	switch {
	case c.seeds == 0 || c.out == "":
		return options, usagef("a sweep needs --seeds N and --out DIR")
	case c.slurm && (c.merge || c.shard != "") || c.merge && c.shard != "":
		return options, usagef("choose one of --slurm, --shard and --merge")
	case c.merge && c.retry:
		return options, usagef("--retry-failed does nothing with --merge, which makes no runs: leave one out")
	case c.shard != "":
		options.Shard, err = sweep.ParseShard(c.shard)
	}
	return options, usage(errors.Join(err, c.checkSlurm()))
}

func (c *sweepCommand) plan() (plan *sweep.Plan, err error) {
	plan = &sweep.Plan{Model: c.model, FirstSeed: c.seed, Seeds: int(c.seeds), Steps: c.steps}
	if plan.Params, err = c.params(c.model.Defaults); err != nil {
		return nil, err
	}
	for _, assignment := range c.set {
		name, _, _ := strings.Cut(assignment, "=")
		plan.Chosen = append(plan.Chosen, name)
	}
	for _, axis := range c.vary {
		name, list, ok := strings.Cut(axis, "=")
		if !ok {
			return nil, usagef("--vary %q is not name=a,b,c", axis)
		}
		values := strings.Split(list, ",")
		for i, value := range values {
			values[i] = strings.TrimSpace(value)
		}
		if err := plan.Vary(name, values); err != nil {
			return nil, usagef("%s: %w", c.model.Name, err)
		}
	}
	if _, err := plan.Runs(); err != nil {
		return nil, usage(err)
	}
	plan.Table, err = c.table(plan.Params)
	return plan, err
}

func (c *sweepCommand) open(ctx context.Context, p Program, plan *sweep.Plan, shard sweep.Shard) (folder *sweep.Folder, err error) {
	access := sweep.Access{AcceptCode: c.acceptCode, AcceptFiles: c.acceptFiles, Note: p.note}
	if !c.merge { // A merge adds no row of its own, so any build may do it.
		if access.Program, err = program.ID(); err != nil {
			return nil, err
		}
	}
	if folder, err = sweep.Open(ctx, c.out, *plan, access); errors.Is(err, model.ErrOverridden) {
		return nil, usage(err)
	}
	if err == nil && !c.merge {
		err = folder.CheckFiles(shard)
	}
	return folder, err
}

func (p Program) printStatus(subject string, s sweep.Status) {
	fmt.Fprintf(p.Stdout, "%s: %s done, %d failed, %d not finished\n", subject, count(s.Done, "run"), s.Failed, s.Missing)
}

// merge writes results.csv, and fails unless every run has succeeded.
func (p Program) merge(folder *sweep.Folder) error {
	if err := folder.Merge(); err != nil {
		return err
	}
	s := folder.Status(sweep.Whole)
	p.printStatus(folder.Results(), s)
	switch {
	case s.Missing > 0:
		return fmt.Errorf("%s not finished: run the sweep again to make them", count(s.Missing, "run"))
	case s.Failed > 0:
		return fmt.Errorf("%s failed: the column error of results.csv says why", count(s.Failed, "run"))
	}
	return nil
}
