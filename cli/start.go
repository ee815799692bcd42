package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/shoal/shoal/cli/internal/program"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/layer"
)

const (
	noteSteps    = "steps"
	noteProgram  = "program"
	notePrograms = "earlier programs"
)

// lineage is the code that has made a run's ticks.
type lineage struct {
	program string // Empty for a checkpoint that does not say.
	earlier string // A line for each program that another took the run over from.
}

func lineageOf(saved *layer.Checkpoint) lineage {
	return lineage{saved.Notes[noteProgram], saved.Notes[notePrograms]}
}

// after returns the lineage of a run that this program carries on from a checkpoint.
func (l lineage) after(saved *layer.Checkpoint) lineage {
	before := lineageOf(saved)
	if l.earlier = before.earlier; before.program != l.program {
		l.earlier += fmt.Sprintf("until tick %d: %s\n", saved.Tick, before.program)
	}
	return l
}

// change says how the program that saved a checkpoint differs from this one, or returns "".
func (l lineage) change(saved *layer.Checkpoint) string {
	switch before := lineageOf(saved).program; before {
	case l.program:
		return ""
	case "":
		return "the code may have changed, since it does not say which program saved it"
	default:
		return fmt.Sprintf("the code has changed since it was saved, from %.100s to %s", before, l.program)
	}
}

// start is where a run begins: at tick 0, or at a checkpoint.
type start struct {
	origin
	lineage
	files    namedFiles
	saved    *layer.Checkpoint // Nil at tick 0.
	path     string            // Of saved.
	repeated bool              // No flag names saved: the command is being repeated.
}

// change says how the code or the files that made a checkpoint differ from this command's, or returns "".
func (s start) change(saved *layer.Checkpoint) string {
	return cmp.Or(s.lineage.change(saved), s.files.change(saved))
}

// findStart works out from the flags and the checkpoints which run this is, and where it stands.
func (c *runCommand) findStart(ctx context.Context) (s start, err error) {
	s.seed = c.seed
	if s.params, err = c.params(c.model.Defaults); err != nil {
		return s, err
	}
	err = awaitOpen(ctx, c.in, func() (err error) {
		s.table, err = c.table(s.params)
		return err
	})
	if err != nil {
		return s, err
	}
	if c.checkpoint == "" && c.resume == "" {
		return s, nil
	}
	if s.program, err = program.ID(); err != nil {
		return s, err
	}
	if c.resume != "" {
		err = awaitOpen(ctx, c.resume, func() (err error) {
			s.saved, err = layer.OpenCheckpoint(c.resume)
			return err
		})
		if errors.Is(err, fs.ErrNotExist) {
			return s, fmt.Errorf("%w; --checkpoint without --resume starts a run, and carries it on when it is repeated", err)
		} else if err != nil {
			return s, err
		}
		if err := c.takeFromResume(&s); err != nil {
			return s, fmt.Errorf("%s: %w", c.resume, err)
		}
	}
	s.files = c.namedFiles(s.params)
	if c.overwrite || sameFile(c.checkpoint, c.resume) || !holdsSomething(c.checkpoint) {
		return s, nil
	}
	return s, c.takeFromCheckpoint(&s)
}

// takeFromResume takes the origin from the checkpoint of --resume. Flags may repeat it, but not differ.
func (c *runCommand) takeFromResume(s *start) error {
	stored, err := originOf(s.saved, c.model)
	if err != nil {
		return err
	}
	asked := stored
	if asked.params, err = c.params(stored.params); err != nil {
		return err
	}
	if c.Changed("seed") {
		asked.seed = c.seed
	}
	if s.table != nil {
		asked.table = s.table
	}
	if err := stored.checkSame(asked); err != nil {
		return usagef("%w; leave that flag out to carry the run on", err)
	}
	if steps, err := strconv.ParseUint(s.saved.Notes[noteSteps], 10, 31); err == nil && !c.Changed("steps") {
		c.steps = steps
	}
	s.origin, s.lineage, s.path = stored, s.after(s.saved), c.resume
	return usage(c.checkNotPast(s.saved))
}

func (c *runCommand) checkNotPast(saved *layer.Checkpoint) error {
	if c.steps < saved.Tick {
		return fmt.Errorf("it is at tick %d, past --steps %d, which is the tick to stop at", saved.Tick, c.steps)
	}
	return nil
}

// holdsSomething reports whether saving to path would replace anything.
func holdsSomething(path string) bool {
	info, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist) && !atomicfile.IsStream(path) && (err != nil || info.Size() > 0)
}

// takeFromCheckpoint looks at the file that --checkpoint is about to replace. If that is this run at a later tick, the
// run carries on from there. If it is anything but this run, the command is refused.
func (c *runCommand) takeFromCheckpoint(s *start) error {
	const otherwise = "--overwrite to replace it, or name another file"
	saved, err := layer.OpenCheckpoint(c.checkpoint)
	if err != nil {
		return fmt.Errorf("%w; give %s", err, otherwise)
	}
	stored, err := originOf(saved, c.model)
	if err != nil {
		return fmt.Errorf("%s: %w; give %s", c.checkpoint, err, otherwise)
	}
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s; give --resume %s to carry it on as it is, %s", fmt.Sprintf(format, args...), c.checkpoint, otherwise)
	}
	if err := stored.checkSame(s.origin); err != nil {
		return refuse("%s holds another run: %v", c.checkpoint, err)
	}
	theirs := lineageOf(saved)
	if s.saved != nil && saved.Tick <= s.saved.Tick && (theirs == s.lineage || theirs == lineageOf(s.saved)) {
		return nil // It is on the way to the checkpoint of --resume.
	}
	if change := s.change(saved); change != "" {
		return refuse("%s holds this run at tick %d, but %s", c.checkpoint, saved.Tick, change)
	}
	if s.saved != nil && theirs != s.lineage {
		return refuse("%s holds another run: other code made its ticks than made those of %s", c.checkpoint, c.resume)
	}
	if err := c.checkNotPast(saved); err != nil {
		return fmt.Errorf("%s: %w; give %s", c.checkpoint, err, otherwise)
	}
	*s = start{stored, theirs, s.files, saved, c.checkpoint, true}
	return nil
}

// build makes the run as it stands at the start.
func (c *runCommand) build(s start) (*model.Run, error) {
	run, err := c.model.New(s.params, s.table, layer.Seed(s.seed), layer.Workers(int(c.workers)))
	if errors.Is(err, model.ErrOverridden) {
		return nil, usage(err)
	}
	if err != nil || s.saved == nil {
		return run, err
	}
	if err := run.Restore(s.saved, c.model.Name); err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	if s.repeated {
		run.Notes = append(run.Notes, fmt.Sprintf("carrying on from tick %d, which %s holds", s.saved.Tick, s.path))
	} else if change := s.change(s.saved); change != "" {
		run.Notes = append(run.Notes, fmt.Sprintf("%s: %s; carrying on from tick %d all the same, as --resume asks", s.path, change, s.saved.Tick))
	}
	return run, nil
}

// label returns the label of the run's checkpoints.
func (c *runCommand) label(s start) layer.Label {
	notes := map[string]string{noteSteps: strconv.FormatUint(c.steps, 10), noteProgram: s.program, notePrograms: s.earlier}
	s.addTo(notes)
	s.files.addTo(notes, s.saved)
	return layer.Label{Model: c.model.Name, Notes: notes}
}
