package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/shoal/shoal/bench/peers"
)

// contest is one job, the entrants that do it, and the ratios of their speeds that matter.
type contest struct {
	group, input string
	job          func() peers.Job
	per          measure
	tolerance    float64 // How far answers may differ, relative to the first entrant's.
	entrants     []entrant
	targets      []target
}

type entrant struct {
	name      string
	peer      peers.Peer
	tolerance float64          // Added to the contest's.
	ownJob    func() peers.Job // Replaces the contest's job, and so the answer is not compared.
}

// target says that one entrant should be so many times as fast as another. A factor of zero only reports the ratio.
type target struct {
	fast, slow string
	factor     float64
}

// measure is what a job's time is divided by.
type measure struct {
	unit  string
	count func(peers.Job) int
}

var (
	perPoint     = measure{"ns/point", func(j peers.Job) int { return j.Points.Len() }}
	perAgentStep = measure{"ns/agent-step", func(j peers.Job) int { return j.Points.Len() * j.Steps }}
	perCandidate = measure{"ns/candidate", func(j peers.Job) int { return j.Points.CandidatePairs() }}
)

func (c contest) name() string { return c.group + "/" + c.input }

func (c contest) file(dir string) string { return filepath.Join(dir, c.group+"-"+c.input+".txt") }

// starter is an entrant that is ready to run.
type starter struct {
	entrant
	runner peers.Runner
	count  int // What one run's time is divided by.
	times  int // Runs in a sample.
}

// hold runs the contest, and returns its samples in Go's benchmark format. A first, unrecorded round warms every entrant up
// and sizes its samples.
func (c contest) hold(rounds int, sampleTime time.Duration) (samples []byte, err error) {
	field, err := c.ready()
	defer func() {
		for _, s := range field {
			err = errors.Join(err, s.runner.Close())
		}
	}()
	if err != nil {
		return nil, err
	}
	samples = fmt.Appendf(nil, "goos: %s\ngoarch: %s\ncpu: %s\n", runtime.GOOS, runtime.GOARCH, cpuid.CPU.BrandName)
	for round := range rounds + 1 {
		runtime.GC()
		for _, s := range field {
			spent, err := s.runner.Run(s.times)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			each := spent / time.Duration(s.times)
			if round > 0 {
				samples = fmt.Appendf(samples, "Benchmark%s/input=%s/by=%s %d %.5g %s\n",
					c.group, c.input, s.name, s.times, float64(each)/float64(s.count), c.per.unit)
			}
			s.times = int(sampleTime/max(each, 1)) + 1
		}
	}
	return samples, c.check(field)
}

// check holds the last answers against the first entrant's.
func (c contest) check(field []*starter) error {
	var want peers.Answer
	for i, s := range field {
		got, err := s.runner.Answer()
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if i == 0 {
			want = got
		}
		if s.ownJob == nil && !agree(want, got, c.tolerance+s.tolerance) {
			return fmt.Errorf("%s answers %+v, but %s answers %+v", s.name, got, field[0].name, want)
		}
	}
	return nil
}

// ready sets up the entrants that this machine has. It returns those that need closing, also with an error.
func (c contest) ready() ([]*starter, error) {
	var field []*starter
	common := c.job()
	for _, e := range c.entrants {
		job := common
		if e.ownJob != nil {
			job = e.ownJob()
		}
		runner, err := e.peer(job)
		if errors.Is(err, peers.ErrAbsent) {
			continue
		} else if err != nil {
			return field, fmt.Errorf("%s: %w", e.name, err)
		}
		field = append(field, &starter{e, runner, c.per.count(job), 1})
	}
	return field, nil
}

// agree is false for NaN, and for an answer that shows no work.
func agree(want, got peers.Answer, tolerance float64) bool {
	near := func(want, got float64) bool { return want != 0 && math.Abs(got-want) <= tolerance*math.Abs(want) }
	return near(want.Count, got.Count) && near(want.Total, got.Total)
}
