package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
)

// Trajectory is the format of an extended XYZ file with a frame of the run's agents for each recorded tick.
type Trajectory struct{ Run *model.Run }

var errNoTrajectory = errors.New("it is not a trajectory that shoal wrote")

func (Trajectory) header() string { return "" }

func (t Trajectory) entry(w io.Writer) error { return table.WriteXYZ(w, t.Run.Tables(), t.Run.Frame()) }

func (Trajectory) skip(r *bufio.Reader) (size int64, tick uint64, err error) {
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
			return 0, 0, errNoTrajectory
		}
	}
	return size, tick, nil
}
