package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
)

// checkResume is the command run --check-resume. It writes no file.
func (c *runCommand) checkResume(ctx context.Context, p Program) error {
	for _, flag := range append([]string{"resume", "overwrite", "json", "timing"}, outputFlags...) {
		if c.Changed(flag) {
			return usagef("--check-resume only tests the model, so --%s would do nothing", flag)
		}
	}
	from, err := c.findStart(ctx)
	if err != nil {
		return err
	}
	var reached uint64
	err = layer.CheckResume(ctx, int(c.steps), func() (*layer.Simulation, error) {
		run, err := c.build(from)
		if err != nil {
			return nil, err
		}
		for i, f := range c.model.Metrics {
			run.Register("metric "+f.Name, metricState{run, i})
		}
		run.Observe(func() error {
			reached = max(reached, run.Tick())
			return nil
		})
		return run.Simulation, nil
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("%w: the check is not finished", context.Cause(ctx))
	case errors.Is(err, layer.ErrResume):
		return fmt.Errorf("%w. A Metrics method that changes the model has the same effect", err)
	case err != nil:
		return err
	case reached < 2:
		return usagef("--check-resume needs a run of at least 2 ticks, and this one ends at tick %d", reached)
	}
	_, err = fmt.Fprintf(p.Stdout, "%s: resumed copies have the state and the metrics of an unbroken run, up to tick %d\n", c.model.Name, reached)
	return err
}

// metricState makes a metric part of the state that is compared, since it may show a variable that nothing else does.
type metricState struct {
	run   *model.Run
	index int
}

func (m metricState) SaveState(w io.Writer) error {
	_, err := io.WriteString(w, m.run.Measure()[m.index].String())
	return err
}

func (metricState) LoadState(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	return err
}
