package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime/pprof"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/layer"
)

func (p Program) run(ctx context.Context, args []string) (err error) {
	defer catchLackOfMemory(&err)
	c := newRunCommand()
	if err := c.parse(p, args); err != nil {
		return err
	}
	saving, err := c.check()
	if err != nil {
		return err
	}
	if c.checkpoint == "" {
		ignoreWarnings(ctx)
	}
	if c.checking {
		return c.checkResume(ctx, p)
	}
	if c.takesStdout() {
		p.Stdout = p.Stderr // The summary would spoil the file.
	}
	unlock, err := lockCheckpoint(c.checkpoint)
	if err != nil {
		return err
	}
	defer unlock()
	from, err := c.findStart(ctx)
	if err != nil {
		return err
	}
	run, err := c.build(from)
	if err != nil {
		return err
	}
	if err := c.checkOutputs(run, from); err != nil {
		return err
	}
	pictures, err := c.newPictures(run, from)
	if err != nil {
		return err
	}
	records, err := c.openRecords(run)
	if err != nil {
		return err
	}
	defer records.close() //nolint:errcheck // Once anything is written, the first call below has the error.
	if from.saved != nil {
		if err := c.carryOn(records, from); err != nil {
			return err
		}
	}
	if c.checkpoint != "" {
		saving.Label = c.label(from)
		if from.saved != nil && run.TicksTo(c.steps) == 0 {
			keepMarks(saving.Label.Notes, from.saved)
		}
		saving.Before = func() error {
			pictures.mark(saving.Label.Notes)
			return records.mark(saving.Label.Notes, c.checkpoint)
		}
	}
	if c.wouldBlank(run, c.profile) {
		c.profile = ""
	}
	for _, note := range run.Notes {
		p.note(note)
	}
	if ctx.Err() != nil && (c.checkpoint == "" || c.overwrite) {
		return fmt.Errorf("%w: stopped before the first tick, and no file has changed", context.Cause(ctx))
	}

	// Up to here, no file has changed.
	err = c.profiled(func() error { return c.advance(ctx, p, run, saving, records, pictures) })
	if run.TicksTo(c.steps) > 0 || run.Whole() != nil || !records.begun {
		return cmp.Or(err, records.close())
	}
	// The run has reached its end, so one output that fails loses none of the others.
	return errors.Join(cmp.Or(err, records.sample(), records.close()), c.writeAgents(run), pictures.write(), records.writeChart(), c.report(p, run))
}

// catchLackOfMemory, when deferred, makes an error of the panic with which a list or a table refuses to outgrow memory.
// The engine does so for a step, but not for a constructor or for metrics. Any other panic is a fault, and keeps its stack.
func catchLackOfMemory(err *error) {
	cause := recover()
	if failure, ok := cause.(error); ok && errors.Is(failure, agents.ErrMemory) {
		*err = failure
	} else if cause != nil {
		panic(cause)
	}
}

// checkOutputs refuses a run that the outputs could not hold.
func (c *runCommand) checkOutputs(run *model.Run, from start) error {
	if c.checkpoint != "" {
		if err := run.CanSave(); err != nil { // RunSaving would find it only after the records have been replaced.
			return err
		}
	}
	if table.IsXYZ(c.out) || c.trajectory != "" {
		if err := table.CheckXYZ(run.Tables()); err != nil {
			return usage(err)
		}
	}
	// A checkpoint knows only the last part of its table's path.
	if sameFile(c.out, c.in) || c.in == "" && from.table != nil && filepath.Base(c.out) == from.table.Name() && holdsSomething(c.out) {
		if err := run.CheckReplace(); err != nil {
			return usage(err)
		}
	}
	return nil
}

// advance runs the ticks, and shows each to the records and pictures.
func (c *runCommand) advance(ctx context.Context, p Program, run *model.Run, saving layer.Checkpoints, records *records, pictures *pictures) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if saving.Path != "" {
		records.pipeFailed = stop
	}
	if err := errors.Join(records.begin(ctx), pictures.observe()); err != nil {
		return err
	}
	ticks := run.TicksTo(c.steps)
	bar := newProgress(p.Stderr, ticks, "ticks")
	defer bar.clear()
	run.SetTiming(true)
	run.Observe(records.observe)
	run.Observe(func() error {
		bar.advance()
		return pictures.observe()
	})
	var err error
	if saving.Path == "" {
		err = run.Run(ctx, ticks)
	} else {
		err = run.RunSaving(ctx, ticks, saving)
	}
	switch cause := context.Cause(ctx); {
	case saving.Path != "" && cause != nil && errors.Is(err, cause):
		if c.overwrite { // Repeating that would start again.
			return fmt.Errorf("%w: saved at tick %d; to carry on, give --resume %s in place of --overwrite", cause, run.Tick(), saving.Path)
		}
		return fmt.Errorf("%w: saved at tick %d; repeat the command, or carry on with --resume %s", cause, run.Tick(), saving.Path)
	case cause != nil && errors.Is(err, ctx.Err()):
		return fmt.Errorf("%w: stopped at tick %d", cause, run.Tick())
	}
	return err
}

// profiled calls work under the CPU profiler, if that was asked for. An interrupted run still leaves its profile.
func (c *runCommand) profiled(work func() error) error {
	if c.profile == "" {
		return work()
	}
	f, err := atomicfile.Create(c.profile)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := pprof.StartCPUProfile(f); err != nil {
		return err
	}
	err = work()
	pprof.StopCPUProfile()
	return errors.Join(err, f.Commit())
}

// wouldBlank reports whether path exists, and a resumed run has no ticks left to fill it with. It is then the picture or
// profile of the ticks that were made, and the run gets a note that it is left as it is.
func (c *runCommand) wouldBlank(run *model.Run, path string) bool {
	blank := run.Tick() > 0 && run.TicksTo(c.steps) == 0 && holdsSomething(path)
	if blank {
		run.Notes = append(run.Notes, path+" is left as it is, since there are no more ticks")
	}
	return blank
}

func (c *runCommand) writeAgents(run *model.Run) error {
	if c.out == "" {
		return nil
	}
	return atomicfile.Write(c.out, func(w io.Writer) error {
		if table.IsXYZ(c.out) {
			return table.WriteXYZ(w, run.Tables(), run.Frame())
		}
		return table.WriteCSV(w, run.Tables(), run.Frame())
	})
}
