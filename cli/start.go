package cli

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// The notes that a checkpoint carries, so that the model can be built again from the file alone. The starting table is
// among them because a model may derive its geometry from it.
const (
	noteParam     = "parameter "
	noteSteps     = "steps"
	noteTable     = "table"
	noteTableName = "table name"
	noteVersion   = "shoal version"
)

// start builds the run, from the flags or from a checkpoint, and returns the label for its own checkpoints.
func (c *runCommand) start() (run *model.Run, label layer.Label, err error) {
	params, err := c.params(c.model.Defaults)
	if err != nil {
		return nil, label, err
	}
	in, err := c.table()
	if err != nil {
		return nil, label, err
	}
	var saved *layer.Checkpoint
	if c.resume != "" {
		if saved, err = layer.OpenCheckpoint(c.resume); err != nil {
			return nil, label, err
		}
		if params, in, err = c.adopt(saved, in); err != nil {
			return nil, label, fmt.Errorf("%s: %w", c.resume, err)
		}
	}
	if run, err = c.model.New(params, in, layer.Seed(c.seed), layer.Workers(int(c.workers))); err != nil {
		return nil, label, err
	}
	if saved != nil {
		if err := run.Restore(saved, c.model.Name); err != nil {
			return nil, label, fmt.Errorf("%s: %w", c.resume, err)
		}
		if v := saved.Notes[noteVersion]; v != version() {
			run.Notes = append(run.Notes, fmt.Sprintf("%s was saved by shoal %.60q, and only one version is sure to give the same bits", c.resume, v))
		}
	}
	label = layer.Label{Model: c.model.Name, Notes: map[string]string{noteSteps: strconv.FormatUint(c.steps, 10), noteVersion: version()}}
	for name, value := range params.Map() {
		label.Notes[noteParam+name] = value
	}
	if in != nil && c.checkpoint != "" {
		label.Notes[noteTable], label.Notes[noteTableName] = in.Text(), filepath.Base(in.Name())
	}
	return run, label, nil
}

// adopt takes the seed, parameters and table from a checkpoint. Flags may repeat them, but not differ.
func (c *runCommand) adopt(saved *layer.Checkpoint, given *table.File) (params model.Params, in *table.File, err error) {
	if err := saved.Check(c.model.Name); err != nil {
		return params, nil, err
	}
	if params, err = c.savedParams(saved); err != nil {
		return params, nil, err
	}
	if c.Changed("seed") && c.seed != saved.Seed {
		return params, nil, usagef("it was saved with seed %d, not %d", saved.Seed, c.seed)
	}
	c.seed = saved.Seed
	if steps, err := strconv.ParseUint(saved.Notes[noteSteps], 10, 31); err == nil && !c.Changed("steps") {
		c.steps = steps
	}
	if c.steps < saved.Tick {
		return params, nil, usagef("it is at tick %d, past --steps %d, which is the tick to stop at", saved.Tick, c.steps)
	}
	text, started := saved.Notes[noteTable]
	if given != nil && (!started || given.Text() != text) {
		return params, nil, usagef("it did not start from what %s holds; leave --in out", c.in)
	}
	if started {
		in, err = table.Load(saved.Notes[noteTableName], strings.NewReader(text))
	}
	return params, in, err
}

func (c *runCommand) savedParams(saved *layer.Checkpoint) (params model.Params, err error) {
	params = c.model.Defaults
	for note, value := range saved.Notes {
		if name, ok := strings.CutPrefix(note, noteParam); ok {
			if params, err = params.With(name, value); err != nil {
				return params, fmt.Errorf("%w: %w", layer.ErrCheckpoint, err)
			}
		}
	}
	asked, err := c.params(params)
	if err != nil {
		return params, err
	}
	for i, f := range params.Fields() {
		if params.Text(i) != asked.Text(i) {
			return params, usagef("it was saved with %s=%s, not %s", f.Name, params.Text(i), asked.Text(i))
		}
	}
	return params, nil
}
