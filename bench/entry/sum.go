package entry

import (
	"context"
	"errors"

	"github.com/shoal/shoal/agents"
	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/bench/points"
	"github.com/shoal/shoal/bench/rules"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
)

var axes = [...]string{"X", "Y", "Z"}

// place copies positions into a population's columns.
func place(p agents.Store, at points.Set) {
	for axis, column := range at {
		copy(agents.Column[float32](p, axes[axis]), column)
	}
}

func populate(at points.Set) (*agents.Population[rules.Point], error) {
	p := agents.New[rules.Point]()
	err := p.Append(at.Len(), func(int, *rules.Point) {})
	place(p, at)
	return p, err
}

// sum is one tick of two compiled rules. The agents stay in their random order, and get their results there.
func sum(job peers.Job, workers int) (peers.InProcess, error) {
	senders, err := populate(job.Points)
	readers := senders
	if err == nil && job.Readers < job.Points.Len() {
		readers, err = populate(job.Points.Rows(0, job.Readers))
	}
	sim := layer.New(layer.Workers(workers))
	if err = errors.Join(err, addSum(sim, job, senders, readers)); err != nil {
		return peers.InProcess{}, err
	}
	return peers.InProcess{
		Do: func() error { return sim.Run(context.Background(), 1) },
		Result: func() (a peers.Answer) {
			for _, p := range readers.All() {
				a.Count += float64(p.Count)
				a.Total += float64(p.Sum)
			}
			return a
		},
	}, provePath(sim)
}

func addSum(sim *layer.Simulation, job peers.Job, senders, readers *agents.Population[rules.Point]) error {
	if len(job.Points) == 2 {
		list, err := messaging.NewSpatial2D[struct{}](1, box(job)...)
		if err == nil {
			sim.Add("announce", layer.Each(senders, &rules.Announce2D{To: list.Out()}))
			sim.Add("sum", layer.Each(readers, &rules.Sum2D{From: list.In()}))
		}
		return err
	}
	list, err := messaging.NewSpatial3D[struct{}](1, box(job)...)
	if err == nil {
		sim.Add("announce", layer.Each(senders, &rules.Announce3D{To: list.Out()}))
		sim.Add("sum", layer.Each(readers, &rules.Sum3D{From: list.In()}))
	}
	return err
}

// read is Output, Finalize and ReadNearby from plain Go, with each point's row as its message.
func read(job peers.Job, _ int) (peers.InProcess, error) {
	counts, sums := make([]int32, job.Readers), make([]float32, job.Readers)
	runner := peers.InProcess{Result: func() peers.Answer { return peers.AddUp(counts, sums) }}
	x, y, z := job.Points.XYZ()
	if z == nil {
		list, err := messaging.NewSpatial2D[int32](1, box(job)...)
		runner.Do = func() error {
			list.Clear()
			for i := range x {
				list.Output(int32(i), x[i], y[i])
			}
			list.Finalize()
			for i := range counts {
				count, sum := int32(0), float32(0)
				for _, d2 := range list.ReadNearby(x[i], y[i], 1) {
					count, sum = count+1, sum+d2
				}
				counts[i], sums[i] = count, sum
			}
			return nil
		}
		return runner, err
	}
	list, err := messaging.NewSpatial3D[int32](1, box(job)...)
	runner.Do = func() error {
		list.Clear()
		for i := range x {
			list.Output(int32(i), x[i], y[i], z[i])
		}
		list.Finalize()
		for i := range counts {
			count, sum := int32(0), float32(0)
			for _, d2 := range list.ReadNearby(x[i], y[i], z[i], 1) {
				count, sum = count+1, sum+d2
			}
			counts[i], sums[i] = count, sum
		}
		return nil
	}
	return runner, err
}
