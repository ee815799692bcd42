package cli

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/shoal/shoal/cli/internal/scalar"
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
	checking                         bool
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
	c.path(&c.out, "out", "write the final agents to `FILE`, CSV or .xyz")
	c.BoolVar(&c.json, "json", false, "print the result as one JSON object")
	c.path(&c.checkpoint, "checkpoint", "save the run to `FILE` on a schedule, at the end and on a signal; carry on from it if it exists")
	c.StringVar(&c.schedule, "checkpoint-every", "5m", "save every so many ticks, or after a `TIME` such as 30s")
	c.path(&c.resume, "resume", "carry on from the checkpoint in `FILE`, even if the code has changed")
	c.BoolVar(&c.overwrite, "overwrite", false, "replace a checkpoint or a record that is in the way, whichever run it belongs to")
	c.BoolVar(&c.checking, "check-resume", false, "test that the model resumes to the same bits, and name what does not; writes no file")
	c.path(&c.record, "record", "stream the metrics to `FILE` as CSV")
	c.path(&c.trajectory, "trajectory", "stream the agents to `FILE` as extended XYZ")
	c.path(&c.chart, "chart", "draw the metrics over time to `FILE` as PNG")
	c.StringSliceVar(&c.metrics, "metrics", nil, "record and chart only these metrics, as `a,b,c`")
	c.number(&c.every, "every", 1, model.MaxSteps, "record every `N` ticks, and the last")
	c.path(&c.gif, "gif", "draw the run to `FILE` as an animated GIF")
	c.path(&c.png, "png", "draw the final state to `FILE` as PNG")
	c.StringVar(&c.colour, "colour", "", "colour agents by this `FIELD`")
	c.number(&c.frames, "frames", 2, maxFrames, "give the GIF at most `N` frames")
	c.number(&c.size, "size", 128, 4096, "make pictures `N` pixels wide")
	c.BoolVar(&c.timing, "timing", false, "print the time that each layer and step took")
	c.path(&c.profile, "cpuprofile", "write a CPU profile of the ticks to `FILE`")
	return c
}

// path declares a flag that names a file.
func (c *runCommand) path(value *string, name, help string) { c.Var((*pathFlag)(value), name, help) }

type pathFlag string

func (f *pathFlag) String() string { return string(*f) }
func (f *pathFlag) Type() string   { return "string" }

func (f *pathFlag) Set(path string) error {
	switch earlier := string(*f); {
	case path == "-":
		return errors.New("write /dev/stdout for standard output, or ./- for a file of that name")
	case strings.HasPrefix(path, "--"): // As after a shell variable that is not set.
		return fmt.Errorf("the file's name is missing; write ./%s if that is the name", path)
	case earlier != "" && table.IsXYZ(earlier) != table.IsXYZ(path): // The second is meant as well, and not instead.
		return fmt.Errorf("it takes one file, and has %s already", earlier)
	}
	*f = pathFlag(path)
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
	if c.Changed("metrics") && len(c.metrics) == 0 {
		return saving, usagef("--metrics is empty")
	}
	if saving, err = c.parseSchedule(); err != nil {
		return saving, err
	}
	return saving, c.checkPaths()
}

func (c *runCommand) parseSchedule() (saving layer.Checkpoints, err error) {
	saving.Path = c.checkpoint
	if atomicfile.IsStream(c.checkpoint) && c.checkpoint != os.DevNull {
		// A second save would follow the first, and nothing could read the two.
		if c.Changed("checkpoint-every") {
			err = usagef("--checkpoint-every needs a file that can be replaced, and %s can take only one save", c.checkpoint)
		}
		return saving, err
	}
	if scalar.Parse(reflect.ValueOf(&saving.Every).Elem(), c.schedule) != nil {
		saving.Interval, _ = time.ParseDuration(c.schedule)
	}
	if saving.Every == 0 && saving.Interval <= 0 {
		err = usagef("--checkpoint-every %q is neither a number of ticks nor a time such as 30s", c.schedule)
	}
	return saving, err
}
