package model

import (
	"context"
	"math"

	"github.com/shoal/shoal/cli/table"
	"github.com/shoal/shoal/layer"
)

// Run is a model that has been built.
type Run struct {
	*layer.Simulation
	Picture Picture
	Notes   []string // What the user should know about how the table was read.

	metrics func() []Value
	rounded []float64
}

// New builds a run at tick 0, from the agents in a table or, if that is nil, from the seed. The parameters come from
// the model's Defaults.
func (m *Model) New(params Params, in *table.File, opts ...layer.Option) (*Run, error) {
	if err := params.Check(); err != nil {
		return nil, err
	}
	r := &Run{Simulation: layer.New(opts...)}
	if err := r.Err(); err != nil {
		return nil, err
	}
	var start Start
	if in != nil {
		start.Table = in.NewReader()
	}
	err := m.build(r, params, start)
	if err == nil {
		err = r.Err()
	}
	if err == nil && start.Given() {
		r.Notes, err = start.Table.Finish()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Until runs up to that tick, unless the model stops itself first.
func (r *Run) Until(ctx context.Context, tick uint64) error {
	return r.Run(ctx, r.TicksTo(tick))
}

// MaxSteps is the last tick that a run can be asked to reach, on every platform.
const MaxSteps = math.MaxInt32

// TicksTo returns how many ticks are left before that one, up to [MaxSteps].
func (r *Run) TicksTo(tick uint64) int {
	if r.Stopped() || tick < r.Tick() {
		return 0
	}
	return int(min(tick-r.Tick(), MaxSteps))
}
