package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/shoal/shoal/cli/internal/record"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/layer"
)

// The notes in which a checkpoint says what its run has recorded.
const (
	noteRecord     = "record"
	noteTrajectory = "trajectory"
	noteChart      = "chart"
	noteCharted    = "chart's next tick"
	noteChartEvery = "chart's interval"
	noteFrames     = "frames"
)

// mark is the note by which a checkpoint knows its record or its trajectory.
type mark struct {
	record.Mark
	Every uint64   `json:"every"`
	Paths []string `json:"paths"`
}

// pathsOf names a file as the user did, and as seen from the checkpoint. One of the two holds when the checkpoint is
// copied elsewhere, and the other when the command is given in another folder.
func pathsOf(file, checkpoint string) []string {
	file = filepath.Clean(file)
	absFile, _ := filepath.Abs(atomicfile.Target(file))
	absCheckpoint, _ := filepath.Abs(atomicfile.Target(checkpoint))
	relative, err := filepath.Rel(filepath.Dir(absCheckpoint), absFile)
	if err != nil {
		return []string{file}
	}
	return []string{file, relative}
}

// mark puts the files on disk, and says in the notes of a checkpoint what they and the chart hold.
func (r *records) mark(notes map[string]string, checkpoint string) error {
	if err := r.each((*record.Stream).Sync); err != nil {
		return err
	}
	for _, s := range r.streams {
		text, err := json.Marshal(mark{s.Mark(), r.every, pathsOf(s.path, checkpoint)})
		if err != nil {
			return err
		}
		notes[s.note] = string(text)
	}
	if r.chart != nil {
		notes[noteChart], notes[noteCharted] = string(r.chart.State()), strconv.FormatUint(r.charted, 10)
		notes[noteChartEvery] = strconv.FormatUint(r.every, 10)
	}
	return nil
}

// unmarked is the note of a file that was written before the checkpoint began to keep marks.
const unmarked = "unmarked"

// markIn returns what a checkpoint says of one of its files, or "" if the run had no such file.
func markIn(saved *layer.Checkpoint, note string) string {
	if lineageOf(saved).program == "" {
		return unmarked
	}
	return saved.Notes[note]
}

// keepMarks copies a checkpoint's marks for a run that saves the same tick again, and may not name all of its files.
func keepMarks(notes map[string]string, saved *layer.Checkpoint) {
	for _, note := range []string{noteRecord, noteTrajectory} {
		if text := markIn(saved, note); text != "" {
			notes[note] = text
		}
	}
	for _, note := range []string{noteChart, noteCharted, noteChartEvery, noteFrames} {
		if text, ok := saved.Notes[note]; ok {
			notes[note] = text
		}
	}
}

// carryOn finds what the files and the chart hold of a restored run. It refuses another run's file, unless that may be
// overwritten, and changes none.
func (c *runCommand) carryOn(r *records, from start) error {
	for _, s := range r.streams {
		err := r.carryOnStream(s, from)
		switch {
		case err != nil && from.repeated:
			return from.cannotRepeat(s.path, err)
		case err != nil && !c.overwrite:
			return fmt.Errorf("cannot carry on %s from %s: %w; name the run's own file or a new one, "+
				"or give --overwrite to replace it", s.path, from.path, err)
		}
	}
	if r.chart == nil {
		return nil
	}
	every := from.saved.Notes[noteChartEvery]
	switch restored, err := r.restoreChart(from.saved.Notes); {
	case from.repeated && every != "" && every != strconv.FormatUint(r.every, 10):
		return from.cannotRepeat(c.chart, fmt.Errorf("it was charted with --every %.20s, not %d", every, r.every))
	case restored || err != nil:
		return err
	case from.repeated && from.saved.Tick > 0:
		return from.cannotRepeat(c.chart, fmt.Errorf("these metrics were neither charted nor recorded before tick %d", from.saved.Tick))
	case c.wouldBlank(r.run, c.chart):
		r.chart = nil
	}
	return nil
}

// restoreChart fills the chart from the notes of a checkpoint, or else from the record.
func (r *records) restoreChart(notes map[string]string) (restored bool, err error) {
	if next, err := strconv.ParseUint(notes[noteCharted], 10, 64); err == nil && r.chart.Restore([]byte(notes[noteChart])) {
		r.charted = next
		return true, nil
	}
	for _, s := range r.streams {
		if s.note == noteRecord && s.Continues() {
			return true, r.metrics.Replay(s.Stream, r.plot)
		}
	}
	return false, nil
}

// cannotRepeat refuses an output that would not end as it does in an unbroken run of the command.
func (s start) cannotRepeat(output string, why error) error {
	return fmt.Errorf("cannot carry on %s from %s: %w; give --resume %[2]s with a new file that starts there, "+
		"or --overwrite to start the run again", output, s.path, why)
}

func (r *records) carryOnStream(s stream, from start) error {
	tick, text := from.saved.Tick, markIn(from.saved, s.note)
	if text == unmarked {
		return s.Adopt(tick)
	}
	var m mark
	if text != "" {
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			return err
		}
	}
	samePath := slices.ContainsFunc(pathsOf(s.path, from.path), func(path string) bool { return slices.Contains(m.Paths, path) })
	if err := s.CarryOn(m.Mark, tick, samePath); err != nil {
		if !samePath && len(m.Paths) > 0 {
			return fmt.Errorf("%w (the run's own was %.200s)", err, m.Paths[0])
		}
		return err
	}
	switch {
	case !from.repeated || s.IsPipe():
		return nil
	case !s.Continues() && tick > 0:
		return fmt.Errorf("it lacks the ticks before %d", tick)
	case s.Continues() && m.Every != r.every:
		return fmt.Errorf("it was recorded with --every %d, not %d", m.Every, r.every)
	}
	return nil
}
