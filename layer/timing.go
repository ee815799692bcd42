package layer

import "time"

// Elapsed is the time that something took on the ticks that were timed.
type Elapsed struct {
	Last  time.Duration // On the last of them that ran it.
	Total time.Duration
}

func (e *Elapsed) since(began time.Time) {
	e.Last = time.Since(began)
	e.Total += e.Last
}

// Timing reports where a simulation's time went.
type Timing struct {
	Ticks uint64 // How many were timed.
	Elapsed
	Layers []TimedLayer
}

// TimedLayer is one layer's part of a [Timing].
type TimedLayer struct {
	Name string
	Elapsed
	Steps []TimedStep
}

// TimedStep is one step's part of a [Timing].
type TimedStep struct {
	Name string
	Kind string // "rule", "agents", "batch", "model" or "sort".
	Path string // The code that runs it: "avx512", "avx2", "portable", or "go" for all that is not compiled.
	Elapsed
	Finalizing Elapsed // The part that went into finalizing the lists it reads.
}

// SetTiming starts or stops the timing of ticks. It is off at first, and costs nothing then.
func (s *Simulation) SetTiming(on bool) { s.timed = on }

// Timing lists the layers and their steps, with the time that each has taken while timing was on.
func (s *Simulation) Timing() Timing {
	t := Timing{Ticks: s.timedTicks, Elapsed: s.elapsed}
	for _, l := range s.plan.stages {
		layer := TimedLayer{Name: l.name, Elapsed: l.elapsed}
		for _, e := range l.entries {
			layer.Steps = append(layer.Steps, TimedStep{e.name, e.kind, e.body.path(), e.elapsed, e.finalizing})
		}
		t.Layers = append(t.Layers, layer)
	}
	return t
}
