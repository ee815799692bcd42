package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/memory"
	"github.com/shoal/shoal/layer"
)

// outcome is how a run ended.
type outcome byte

const (
	succeeded outcome = iota
	erred             // With an error or a panic of its own.
	starved           // For want of memory, which other runs may have taken.
)

// execute makes a run in this process, and appends its cells.
func (p *Plan) execute(ctx context.Context, cells []byte, index, workers int) ([]byte, outcome) {
	all, err := p.simulate(ctx, cells, index, workers)
	switch {
	case err == nil:
		return all, succeeded
	case errors.Is(err, memory.ErrExhausted):
		return append(cells, p.failure(err.Error())...), starved
	}
	return append(cells, p.failure(err.Error())...), erred
}

func (p *Plan) simulate(ctx context.Context, cells []byte, index, workers int) (_ []byte, err error) {
	defer recoverInto(&err)
	run, err := p.build(index, workers)
	if err != nil {
		return nil, err
	}
	if p.Table != nil {
		if set := p.setByTable(run); !maps.Equal(set, p.fromTable) {
			return nil, fmt.Errorf("the table sets the parameters %v in this run, but %v in the sweep: give them with --set or --vary", set, p.fromTable)
		}
	}
	if err := run.Until(ctx, p.Steps); err != nil {
		return nil, err
	}
	cells = strconv.AppendUint(cells, run.Tick(), 10)
	for _, v := range run.Measure() {
		cells = v.AppendCell(append(cells, ','))
	}
	return append(cells, ','), nil
}

func (p *Plan) build(index, workers int) (_ *model.Run, err error) {
	defer recoverInto(&err)
	params, seed, err := p.run(index)
	if err != nil {
		return nil, err
	}
	if p.adopted {
		params = params.Unchosen()
	}
	return p.Model.New(params, p.Table, layer.Seed(seed), layer.Workers(workers))
}

func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("panic: %w", cause)
	default:
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// setByTable returns the parameters that do not vary, and that a run has taken from the table.
func (p *Plan) setByTable(run *model.Run) map[string]string {
	set, given := p.fixed(run.Params), p.Params.Map()
	maps.DeleteFunc(set, func(name, value string) bool { return value == given[name] })
	return set
}
