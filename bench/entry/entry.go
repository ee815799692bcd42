// Package entry enters shoal in the comparison: it does each kind of [peers.Job] through the public API.
package entry

import (
	"context"
	"fmt"
	"slices"

	"github.com/shoal/shoal/asm"
	"github.com/shoal/shoal/bench/peers"
	"github.com/shoal/shoal/layer"
	"github.com/shoal/shoal/messaging"
)

var works = map[peers.Work]func(job peers.Job, workers int) (peers.InProcess, error){
	peers.Sum: sum, peers.Read: read, peers.Lists: lists, peers.Pairs: pairs, peers.Nearest: nearest,
	peers.Circles: circlesRun, peers.Melt: melt,
}

// Shoal is shoal as a peer, on one instruction set. Read and the bulk searches take one worker, whatever is asked.
func Shoal(isa asm.ISA, workers int) peers.Peer {
	return func(job peers.Job) (peers.Runner, error) {
		defer asm.Use(isa)()
		runner, err := works[job.Work](job, workers)
		runner.Enter = func() (leave func()) { return asm.Use(isa) }
		return runner, err
	}
}

// box returns the options that give a list the job's box.
func box(job peers.Job) []messaging.Option {
	if job.Box == 0 {
		return nil
	}
	return []messaging.Option{messaging.Periodic(slices.Repeat([]float32{job.Box}, len(job.Points))...)}
}

// provePath runs a tick, and fails unless every rule ran as compiled code for the instruction set in use.
func provePath(sim *layer.Simulation) error {
	sim.SetTiming(true)
	defer sim.SetTiming(false)
	if err := sim.Run(context.Background(), 1); err != nil {
		return err
	}
	for _, l := range sim.Timing().Layers {
		for _, s := range l.Steps {
			if s.Kind == "rule" && s.Path != asm.Active().String() {
				return fmt.Errorf("layer %s ran as %s, and not as %s", l.Name, s.Path, asm.Active())
			}
		}
	}
	return nil
}
