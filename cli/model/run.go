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

	Params Params // Those that describe the run. A table sets some: the number of agents, the box and their density.

	built, defaults Params // Those that the constructor got, and the model's own.

	table   *table.Reader
	unused  func() []string
	metrics func() []Value
	rounded []float64
	known   []Value // The metrics, while some total is unfilled.
}

// New builds a run at tick 0, from the agents in a table or, if that is nil, from the seed. The parameters come from
// the model's Defaults. A table that states a box sets the parameters that give it. One that contradicts a parameter
// that the caller chose, or leaves it without effect, is refused with [ErrOverridden], as is a chosen parameter
// that others overrule.
func (m *Model) New(params Params, in *table.File, opts ...layer.Option) (*Run, error) {
	if in != nil {
		return m.newFromTable(params, in, opts)
	}
	if err := m.CheckChosen(params); err != nil {
		return nil, err
	}
	r, err := m.newRun(params, Start{}, opts)
	if err == nil && params.chosen != nil {
		err = overrides{model: m, asked: params}.checkDensity(r)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (m *Model) newRun(params Params, start Start, opts []layer.Option) (*Run, error) {
	if err := params.Check(); err != nil {
		return nil, err
	}
	r := &Run{Simulation: layer.New(opts...), Params: params, built: params, defaults: m.Defaults, table: start.Table, known: make([]Value, len(m.Metrics))}
	if err := r.Err(); err != nil {
		return nil, err
	}
	err := m.build(r, params, start)
	if err == nil {
		err = r.Err()
	}
	if err == nil && start.Table != nil {
		r.Notes, err = start.Table.Finish()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Frame returns what a table says of the run as it stands, besides its agents.
func (r *Run) Frame() table.Frame {
	return table.Frame{Tick: r.Tick(), Box: r.box(), Periodic: r.Picture.Periodic, DefaultBox: r.boxIsDefault()}
}

// CheckReplace fails if writing the agents over the table that the run started from would lose something that it holds,
// such as a column that is no field.
func (r *Run) CheckReplace() error {
	if r.table == nil {
		return nil
	}
	return r.table.CheckReplace(r.Frame())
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
