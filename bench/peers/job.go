// Package peers runs the programs and libraries that shoal is measured against.
//
//   - Describe a piece of work: [Job]. Whatever does it, shoal included, is a [Runner].
//   - Install and build what is missing: the methods of [Kit], which give [Kit.Cells], [Kit.Baseline], [Kit.Nanoflann],
//     [Kit.Scipy], [Kit.Gromacs] and [Kit.Lammps].
//   - Peers in Go: [KDTree] and [GoCells].
package peers

import (
	"bytes"
	"encoding/binary"
	"errors"
	"time"

	"github.com/shoal/shoal/bench/points"
)

// Work is a kind of job. Searches have a radius of 1, find the asker too, and include building the index.
type Work string

// The kinds of work, each with the count and the total of its [Answer].
const (
	Sum     Work = "sum"     // Neighbours found, and the sum of their d², with readers in any order.
	Read    Work = "read"    // The same, with readers in input order.
	Lists   Work = "lists"   // Entries of the neighbour lists, and the sum of d² taken from the rows that they name.
	Pairs   Work = "pairs"   // Unique pairs, and the sum of d² taken from the rows that they name.
	Nearest Work = "nearest" // Entries of the lists of the nearest K, and the sum of d² times rank, counted from 1.
	Circles Work = "circles" // Agents, and the sum of their displacements in the last of Steps steps.
	Melt    Work = "melt"    // Atoms, and their potential energy after Steps untimed steps and Steps timed ones.
)

// Job is a piece of work on given points.
type Job struct {
	Work       Work
	Points     points.Set
	Velocities points.Set // For Melt.
	Readers    int        // The first Readers points ask.
	K          int        // For Nearest.
	Sets       int        // For Lists, Pairs and Nearest: Points are so many sets of one size, done in turn. The last one answers.
	Steps      int        // For Circles and Melt.
	Box        float32    // The side of a periodic box that starts at the origin, or 0 for open space.
}

// Split returns the job's sets.
func (j Job) Split() (sets []points.Set) {
	n := j.Points.Len() / max(j.Sets, 1)
	for first := 0; first < j.Points.Len(); first += n {
		sets = append(sets, j.Points.Rows(first, first+n))
	}
	return sets
}

// Answer sums up a job's result, so that runners can be held against each other.
type Answer struct{ Count, Total float64 }

// AddUp returns the answer that each reader's count and sum make.
func AddUp(counts []int32, sums []float32) (a Answer) {
	for i, sum := range sums {
		a.Count += float64(counts[i])
		a.Total += float64(sum)
	}
	return a
}

// Runner does one job, again and again.
type Runner interface {
	// Run does the job so many times. It returns the time that they took together.
	Run(times int) (time.Duration, error)
	// Answer sums up the last run.
	Answer() (Answer, error)
	Close() error
}

// Peer readies a runner for a job.
type Peer func(Job) (Runner, error)

// ErrAbsent reports an optional peer that this machine does not have.
var ErrAbsent = errors.New("peer is absent")

// encode gives the job file that peers in other languages read: dimensions, points, readers, K, sets and steps as int32,
// the box as float32, then each column as float32, all little-endian.
func (j Job) encode() ([]byte, error) {
	var file bytes.Buffer
	header := []int32{int32(len(j.Points)), int32(j.Points.Len()), int32(j.Readers), int32(j.K), int32(max(j.Sets, 1)), int32(j.Steps)}
	err := binary.Write(&file, binary.LittleEndian, header)
	for _, floats := range append(points.Set{{j.Box}}, j.Points...) {
		err = errors.Join(err, binary.Write(&file, binary.LittleEndian, floats))
	}
	return file.Bytes(), err
}

// InProcess is a runner made of Go functions. Only Do is timed.
type InProcess struct {
	Enter  func() (leave func()) // Optional: sets the process up for a Run.
	Reset  func() error          // Optional: called before each Do.
	Do     func() error
	Result func() Answer
}

// Run implements [Runner].
func (p InProcess) Run(times int) (spent time.Duration, _ error) {
	if p.Enter != nil {
		defer p.Enter()()
	}
	for range times {
		if p.Reset != nil {
			if err := p.Reset(); err != nil {
				return 0, err
			}
		}
		start := time.Now()
		if err := p.Do(); err != nil {
			return 0, err
		}
		spent += time.Since(start)
	}
	return spent, nil
}

// Answer implements [Runner].
func (p InProcess) Answer() (Answer, error) { return p.Result(), nil }

// Close implements [Runner].
func (InProcess) Close() error { return nil }
