package entry

import (
	"context"
	"errors"
	"math"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/bench/points"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/models/circles"
	"github.com/shoal/shoal/models/lj"
)

// circlesRun is the bundled model. Each run starts again from the job's points in their random order, and pays for sorting them.
func circlesRun(job peers.Job, workers int) (peers.InProcess, error) {
	n, sim := job.Points.Len(), layer.New(layer.Workers(workers))
	w, err := circles.New(sim, circles.Params{Agents: n}, model.Start{})
	if err != nil {
		return peers.InProcess{}, err
	}
	return peers.InProcess{
		Reset: func() error {
			place(w.Circles, job.Points)
			sim.Resume(sim.Seed(), 0)
			return nil
		},
		Do:     func() error { return sim.Run(context.Background(), job.Steps) },
		Result: func() peers.Answer { return peers.Answer{Count: float64(n), Total: w.Metrics().Drift * float64(n)} },
	}, provePath(sim)
}

// MeltJob is the default start of the bundled lj model.
func MeltJob(steps int) peers.Job {
	w, err := lj.New(layer.New(), lj.Defaults, model.Start{})
	if err != nil {
		panic(err) // The defaults are valid.
	}
	job := peers.Job{Work: peers.Melt, Steps: steps, Box: float32(math.Cbrt(float64(lj.Defaults.Agents) / float64(lj.Defaults.Density)))}
	job.Points, job.Velocities = make(points.Set, 3), make(points.Set, 3)
	for axis, name := range axes {
		job.Points[axis], job.Velocities[axis] = agents.Column[float32](w.Atoms, name), agents.Column[float32](w.Atoms, "V"+name)
	}
	return job
}

// melt is the bundled model from its default start, which is what [MeltJob] gives the peers.
func melt(job peers.Job, workers int) (peers.InProcess, error) {
	var sim *layer.Simulation
	var w *lj.World
	return peers.InProcess{
		Reset: func() (err error) {
			sim = layer.New(layer.Workers(workers))
			if w, err = lj.New(sim, lj.Defaults, model.Start{}); err != nil {
				return err
			}
			return errors.Join(provePath(sim), sim.Run(context.Background(), job.Steps-1))
		},
		Do: func() error { return sim.Run(context.Background(), job.Steps) },
		Result: func() peers.Answer {
			return peers.Answer{Count: float64(w.Atoms.Len()), Total: w.Metrics().Potential}
		},
	}, nil
}
