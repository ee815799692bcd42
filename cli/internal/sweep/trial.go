package sweep

import (
	"context"
	"errors"
	"strings"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
)

// trial is what building one run showed about the table.
type trial struct {
	Built      bool
	Notes      []string
	FromTable  map[string]string
	Unused     []string
	Refusal    string // Why the table will not do for any run.
	Overridden bool   // Whether the reason is that it overrides a parameter.
}

func (p *Plan) try(index int) (t trial) {
	run, err := p.build(index, 1)
	if t.Overridden = errors.Is(err, model.ErrOverridden); t.Overridden || errors.Is(err, table.ErrMalformed) {
		t.Refusal = err.Error()
	} else if err == nil {
		t.Built, t.Notes, t.FromTable, t.Unused = true, run.Notes, p.setByTable(run), run.Unused()
	}
	return t
}

// overriddenError is a refusal that has crossed from a child process as text.
type overriddenError struct{ error }

func (overriddenError) Is(target error) bool { return target == model.ErrOverridden }

// tryTable builds a run, to learn whether the table loads and which parameters it sets. A run may fail for reasons of
// its own, so it tries a few, from all over the sweep.
func (f *Folder) tryTable(ctx context.Context) error {
	const trials = 8
	runs := len(f.entries)
	for index := 0; index < runs; index++ {
		if params, _, err := f.plan.run(index); err != nil || params.Check() != nil {
			index += f.plan.Seeds - 1 - index%f.plan.Seeds // On to the next combination.
			continue
		}
		switch t := f.plan.tryApart(ctx, index); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case t.Overridden:
			return overriddenError{errors.New(t.Refusal)}
		case t.Refusal != "":
			return errors.New(t.Refusal)
		case t.Built:
			if len(t.Notes) > 0 {
				f.access.Note(strings.Join(t.Notes, "; "))
			}
			f.plan.fromTable, f.plan.unused = t.FromTable, t.Unused
			return nil
		}
		index += runs / trials
	}
	return nil
}

// tryApart is try in a child process, if there can be one.
func (p *Plan) tryApart(ctx context.Context, index int) (t trial) {
	child, err := p.startChild(ctx, 1)
	if err != nil {
		if ctx.Err() != nil {
			return t
		}
		return p.try(index)
	}
	defer child.Close()
	if child.Send(appendRequest(nil, tryRequest, []int32{int32(index)})) == nil {
		if reply, err := child.Receive(); err == nil && decode(reply, &t) == nil {
			return t
		}
	}
	_ = child.Wait() // The run says why when its turn comes. This waits for a signal that was sent to both processes.
	return trial{}
}
