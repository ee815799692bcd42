package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// origin is what a run of a model starts from. Runs of one program with the same origin are the same run.
type origin struct {
	seed   uint64
	params model.Params
	table  *table.File // Nil if the agents come from the seed.
}

// The notes in which a checkpoint holds its origin, so that the model can be built again from the file alone. The whole
// table is among them because a model may derive its geometry from it.
const (
	noteParam        = "parameter "
	noteTable        = "table"
	noteTableName    = "table name"
	noteTableReading = "table reading"
)

func (o origin) addTo(notes map[string]string) {
	for name, value := range o.params.Map() {
		notes[noteParam+name] = value
	}
	if o.table != nil {
		notes[noteTable], notes[noteTableName], notes[noteTableReading] = o.table.Text(), filepath.Base(o.table.Name()), o.table.Reading()
	}
}

// originOf reads the origin of a checkpoint of m. A parameter that it lacks has its default.
func originOf(saved *layer.Checkpoint, m *model.Model) (o origin, err error) {
	if err := saved.Check(m.Name); err != nil {
		return o, err
	}
	o = origin{seed: saved.Seed, params: m.Defaults}
	for note, value := range saved.Notes {
		if name, ok := strings.CutPrefix(note, noteParam); ok {
			if o.params, err = o.params.With(name, value); err != nil {
				return o, fmt.Errorf("%w: %w", layer.ErrCheckpoint, err)
			}
		}
	}
	if text, ok := saved.Notes[noteTable]; ok {
		if o.table, err = table.Load(saved.Notes[noteTableName], strings.NewReader(text)); err == nil {
			o.table, err = o.table.ReadAs(saved.Notes[noteTableReading])
		}
	}
	return o, err
}

// checkSame fails, with the first difference, unless o, which is a checkpoint's origin, is the one asked for.
func (o origin) checkSame(asked origin) error {
	if o.seed != asked.seed {
		return fmt.Errorf("it was saved with seed %d, not %d", o.seed, asked.seed)
	}
	for i, f := range o.params.Fields() {
		if o.params.Text(i) != asked.params.Text(i) {
			return fmt.Errorf("it was saved with %s=%s, not %s", f.Name, o.params.Text(i), asked.params.Text(i))
		}
	}
	switch {
	case o.table == nil && asked.table == nil:
		return nil
	case asked.table == nil:
		return fmt.Errorf("it started from the table %s, and this command has no --in", o.table.Name())
	case o.table == nil || o.table.Text() != asked.table.Text():
		return fmt.Errorf("it did not start from what %s holds", asked.table.Name())
	}
	if theirs, ours := o.table.Options().Flags(), asked.table.Options().Flags(); !slices.Equal(theirs, ours) {
		return fmt.Errorf("it read its table with the flags %q, not %q", theirs, ours)
	}
	return nil
}
