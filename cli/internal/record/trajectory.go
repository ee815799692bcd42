package record

import (
	"bufio"
	"bytes"
	"errors"
	"strconv"

	"github.com/shoal/shoal/cli/table"
)

// Trajectory is an extended XYZ file with a frame for each recorded tick.
type Trajectory struct{ Stream }

var errForeign = errors.New("it is not a trajectory that shoal wrote")

// OpenTrajectory opens the trajectory of a run that stands at tick from.
func OpenTrajectory(path string, from uint64) (*Trajectory, error) {
	t := &Trajectory{}
	err := t.open(path, from > 0, func(r *bufio.Reader) (kept int64, err error) {
		for {
			size, tick, err := skipFrame(r)
			if err != nil || tick >= from {
				return kept, err
			}
			kept += size
		}
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// skipFrame reads past a frame, and returns its size in bytes and its tick.
func skipFrame(r *bufio.Reader) (size int64, tick uint64, err error) {
	var agents uint64
	for i := uint64(0); i < 2 || i-2 < agents; i++ {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return 0, 0, err
		}
		size += int64(len(line))
		switch line = bytes.TrimSpace(line); i {
		case 0:
			agents, err = strconv.ParseUint(string(line), 10, 64)
		case 1:
			_, line, _ = bytes.Cut(line, []byte(" tick="))
			tick, err = strconv.ParseUint(string(line), 10, 64)
		}
		if err != nil {
			return 0, 0, errForeign
		}
	}
	return size, tick, nil
}

// Add appends a frame.
func (t *Trajectory) Add(populations []table.Population, frame table.Frame) error {
	if err := t.begin(); err != nil {
		return err
	}
	return table.WriteXYZ(t.w, populations, frame)
}
