package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/cli/internal/picture"
	"github.com/shoal/shoal/cli/internal/record"
	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/cli/model"
)

// records samples a run, every so many ticks and at both ends, for --record, --trajectory and --chart.
type records struct {
	run    *model.Run
	every  uint64
	chosen []int // Among the model's metrics.
	values []float64

	metrics    *record.Metrics
	trajectory *record.Trajectory
	streams    []*record.Stream
	chart      *picture.Chart
	chartPath  string
	sampled    bool // Whether the present tick has been.
	flushed    time.Time
}

func (c *runCommand) openRecords(run *model.Run) (_ *records, err error) {
	r := &records{run: run, every: c.every, chartPath: c.chart}
	all := model.Names(c.model.Metrics)
	if c.metrics == nil {
		c.metrics = all
	}
	var names []string
	for _, name := range c.metrics {
		i, err := spelling.Find("metric", strings.TrimSpace(name), all)
		if err != nil {
			return nil, usage(err)
		}
		if !slices.Contains(r.chosen, i) {
			r.chosen, names = append(r.chosen, i), append(names, all[i])
		}
	}
	if c.chart != "" {
		if r.chart, err = picture.NewChart(c.model.Name, names); err != nil {
			return nil, usage(err)
		}
	}
	if c.record != "" {
		var earlier func(uint64, []float64)
		if r.chart != nil {
			earlier = r.chart.Add
		}
		if r.metrics, err = record.OpenMetrics(c.record, names, run.Tick(), earlier); err != nil {
			return nil, err
		}
		r.streams = append(r.streams, &r.metrics.Stream)
	}
	if c.trajectory != "" {
		if r.trajectory, err = record.OpenTrajectory(c.trajectory, run.Tick()); err != nil {
			return nil, errors.Join(err, r.close())
		}
		r.streams = append(r.streams, &r.trajectory.Stream)
	}
	return r, nil
}

// begin samples the first tick. Files that a resumed run carries on get it only if an unbroken run would have.
func (r *records) begin() error {
	if slices.ContainsFunc(r.streams, (*record.Stream).Continues) {
		return r.observe()
	}
	return r.sample()
}

func (r *records) observe() error {
	if r.sampled = false; r.run.Tick()%r.every != 0 {
		return nil
	}
	return r.sample()
}

func (r *records) end() error {
	if r.sampled {
		return nil
	}
	return r.sample()
}

func (r *records) sample() error {
	r.sampled = true
	if r.metrics != nil || r.chart != nil {
		all := r.run.Metrics()
		r.values = r.values[:0]
		for _, i := range r.chosen {
			r.values = append(r.values, all[i])
		}
	}
	if r.chart != nil {
		r.chart.Add(r.run.Tick(), r.values)
	}
	if r.metrics != nil {
		if err := r.metrics.Add(r.run.Tick(), r.values); err != nil {
			return err
		}
	}
	if r.trajectory != nil {
		if err := r.trajectory.Add(r.run.Tables(), frameOf(r.run)); err != nil {
			return err
		}
	}
	if len(r.streams) == 0 || time.Since(r.flushed) < 200*time.Millisecond {
		return nil
	}
	r.flushed = time.Now()
	return r.each((*record.Stream).Flush)
}

func (r *records) each(do func(*record.Stream) error) (err error) {
	for _, s := range r.streams {
		err = errors.Join(err, do(s))
	}
	return err
}

func (r *records) sync() error  { return r.each((*record.Stream).Sync) }
func (r *records) close() error { return r.each((*record.Stream).Close) }

func (r *records) writeChart() error {
	if r.chart == nil {
		return nil
	}
	chart, err := r.chart.Draw()
	if err != nil {
		return err
	}
	return writePNG(r.chartPath, chart)
}
