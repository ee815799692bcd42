package cli

import (
	"context"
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
	run   *model.Run
	every uint64

	chosen   []int // Among the model's metrics.
	values   []model.Value
	measured uint64 // The tick after that of the values.

	metrics *record.Metrics
	streams []stream
	begun   bool
	flushed time.Time
	// pipeFailed, if not nil, takes the failure of a pipe in place of the caller, so that the run can still be saved.
	pipeFailed func(error)

	chart     *picture.Chart
	chartPath string
	charted   uint64 // The tick after the chart's last.
	points    []float64
}

// stream is the file of --record or of --trajectory.
type stream struct {
	*record.Stream
	path string
	note string // Where a checkpoint keeps its mark.
}

// openRecords locks the files, and changes none of them.
func (c *runCommand) openRecords(run *model.Run) (_ *records, err error) {
	r := &records{run: run, every: c.every, chartPath: c.chart}
	r.metrics = &record.Metrics{Measure: r.measure}
	all := model.Names(c.model.Metrics)
	if c.metrics == nil {
		c.metrics = all
	}
	for _, name := range c.metrics {
		i, err := spelling.Find("metric", strings.TrimSpace(name), all)
		if err != nil {
			return nil, usage(err)
		}
		if !slices.Contains(r.chosen, i) {
			r.chosen, r.metrics.Names = append(r.chosen, i), append(r.metrics.Names, all[i])
		}
	}
	if c.chart != "" {
		if r.chart, err = picture.NewChart(c.model.Name, r.metrics.Names); err != nil {
			return nil, usage(err)
		}
	}
	if err := errors.Join(r.open(noteRecord, c.record, r.metrics), r.open(noteTrajectory, c.trajectory, record.Trajectory{Run: run})); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

func (r *records) open(note, path string, format record.Format) error {
	if path == "" {
		return nil
	}
	s, err := record.Open(path, format)
	if err == nil {
		r.streams = append(r.streams, stream{s, path, note})
	}
	return err
}

// measure returns the chosen metrics. It asks the model once a tick, since they may be costly.
func (r *records) measure() (tick uint64, values []model.Value) {
	if tick = r.run.Tick(); r.measured != tick+1 {
		all := r.run.Measure()
		r.measured, r.values = tick+1, r.values[:0]
		for _, i := range r.chosen {
			r.values = append(r.values, all[i])
		}
	}
	return tick, r.values
}

// begin starts the files. One that a resumed run carries on gets the first tick only if an unbroken run would give it.
func (r *records) begin(ctx context.Context) error {
	for _, s := range r.streams {
		fresh := !s.Continues()
		if err := awaitOpen(ctx, s.path, s.Start); err != nil {
			return err
		}
		if fresh {
			if err := r.tolerate(s, s.Add(r.run.Tick())); err != nil {
				return err
			}
		}
	}
	if r.begun = true; r.charted == 0 {
		r.addToChart()
	}
	return r.observe()
}

func (r *records) observe() error {
	if r.run.Tick()%r.every != 0 {
		return nil
	}
	return r.sample()
}

// sample adds the present tick wherever it is missing.
func (r *records) sample() error {
	r.addToChart()
	err := r.each(func(s *record.Stream) error { return s.Add(r.run.Tick()) })
	if err != nil || len(r.streams) == 0 || time.Since(r.flushed) < 200*time.Millisecond {
		return err
	}
	r.flushed = time.Now()
	return r.each((*record.Stream).Flush)
}

func (r *records) addToChart() {
	if r.chart == nil || r.run.Tick() < r.charted {
		return
	}
	tick, values := r.measure()
	r.points = r.points[:0]
	for _, v := range values {
		r.points = append(r.points, v.Float())
	}
	r.plot(tick, r.points)
}

func (r *records) plot(tick uint64, values []float64) {
	r.chart.Add(tick, values)
	r.charted = tick + 1
}

func (r *records) each(do func(*record.Stream) error) (err error) {
	for _, s := range r.streams {
		err = errors.Join(err, r.tolerate(s, do(s.Stream)))
	}
	return err
}

// tolerate passes the failure of a pipe to pipeFailed. That of a file must stand in the way of a checkpoint, since the
// file could not be carried on from there.
func (r *records) tolerate(s stream, err error) error {
	if err == nil || !s.IsPipe() || r.pipeFailed == nil {
		return err
	}
	r.pipeFailed(err)
	return nil
}

// close returns any failure that was tolerated, too.
func (r *records) close() error {
	r.pipeFailed = nil
	return r.each((*record.Stream).Close)
}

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
