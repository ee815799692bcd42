package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/layer"
)

// runCommand is the flags of run.
type runCommand struct {
	setup
	out, checkpoint, resume, profile string
	json, timing, overwrite          bool
	schedule                         string

	record, trajectory, chart string
	metrics                   []string
	every                     uint64

	gif, png, colour string
	frames, size     uint64
}

func newRunCommand() *runCommand {
	c := &runCommand{every: 1, frames: 80, size: 640}
	c.declare("run MODEL [flags]", "the seed `S` of all random draws")
	c.StringVar(&c.out, "out", "", "write the final agents to `FILE`, CSV or .xyz")
	c.BoolVar(&c.json, "json", false, "print the result as one JSON object")
	c.StringVar(&c.checkpoint, "checkpoint", "", "save the run to `FILE` on a schedule, at the end and on a signal; carry on from it if it exists")
	c.StringVar(&c.schedule, "checkpoint-every", "5m", "save every so many ticks, or after a `TIME` such as 30s")
	c.StringVar(&c.resume, "resume", "", "carry on from the checkpoint in `FILE`, even if the code has changed")
	c.BoolVar(&c.overwrite, "overwrite", false, "replace a checkpoint or a record that is in the way, whichever run it belongs to")
	c.StringVar(&c.record, "record", "", "stream the metrics to `FILE` as CSV")
	c.StringVar(&c.trajectory, "trajectory", "", "stream the agents to `FILE` as extended XYZ")
	c.StringVar(&c.chart, "chart", "", "draw the metrics over time to `FILE` as PNG")
	c.StringSliceVar(&c.metrics, "metrics", nil, "record and chart only these metrics, as `a,b,c`")
	c.number(&c.every, "every", 1, model.MaxSteps, "record every `N` ticks, and the last")
	c.StringVar(&c.gif, "gif", "", "draw the run to `FILE` as an animated GIF")
	c.StringVar(&c.png, "png", "", "draw the final state to `FILE` as PNG")
	c.StringVar(&c.colour, "colour", "", "colour agents by this `FIELD`")
	c.number(&c.frames, "frames", 2, maxFrames, "give the GIF at most `N` frames")
	c.number(&c.size, "size", 128, 4096, "make pictures `N` pixels wide")
	c.BoolVar(&c.timing, "timing", false, "print the time that each layer and step took")
	c.StringVar(&c.profile, "cpuprofile", "", "write a CPU profile of the ticks to `FILE`")
	return c
}

func (p Program) run(ctx context.Context, args []string) error {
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
	if c.takesStdout() {
		p.Stdout = p.Stderr // The summary would spoil the file.
	}
	unlock, err := lockCheckpoint(c.checkpoint)
	if err != nil {
		return err
	}
	defer unlock()
	from, err := c.findStart()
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

// checkOutputs refuses a run that the outputs could not hold.
func (c *runCommand) checkOutputs(run *model.Run, from start) error {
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

// check finds what would otherwise fail only after the run, and returns the schedule of checkpoints.
func (c *runCommand) check() (saving layer.Checkpoints, err error) {
	if table.IsXYZ(c.record) {
		return saving, usagef("--record writes metrics as CSV: for XYZ frames use --trajectory %s", c.record)
	}
	err = c.needs(map[string][]string{
		"checkpoint-every": {"checkpoint"}, "metrics": {"record", "chart"}, "every": {"record", "trajectory", "chart"},
		"colour": {"gif", "png"}, "size": {"gif", "png"}, "frames": {"gif"},
	})
	if err != nil {
		return saving, err
	}
	if c.gif != "" && c.frames*c.size*c.size > maxGIFPixels {
		return saving, usagef("%d frames of %d pixels are more than a GIF may have: the limit on frames × size² is %d", c.frames, c.size, maxGIFPixels)
	}
	saving.Path = c.checkpoint
	if saving.Every, err = strconv.ParseUint(c.schedule, 10, 64); err != nil {
		saving.Every = 0
		saving.Interval, _ = time.ParseDuration(c.schedule)
	}
	if saving.Every == 0 && saving.Interval <= 0 {
		return saving, usagef("--checkpoint-every %q is neither a number of ticks nor a time such as 30s", c.schedule)
	}
	return saving, c.checkPaths()
}

// advance runs the ticks, and shows each to the records and pictures.
func (c *runCommand) advance(ctx context.Context, p Program, run *model.Run, saving layer.Checkpoints, records *records, pictures *pictures) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if saving.Path != "" {
		records.pipeFailed = stop
	}
	if err := errors.Join(records.begin(), pictures.observe()); err != nil {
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
		return fmt.Errorf("%w: saved at tick %d; carry on with --resume %s", cause, run.Tick(), saving.Path)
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
		return table.WriteCSV(w, run.Tables())
	})
}
