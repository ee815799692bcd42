package peers

import (
	"fmt"
	"os/exec"
	"strconv"
)

// Baseline is an outside cell list in C++, at source, that checks that [Kit.Cells] is no straw man. It does Sum, for k
// neighbours a point, and Circles. It draws its own points from the same distribution, so its answers agree only roughly,
// and for Sum it reports its best of nine runs. Without the file, the peer fails with [ErrAbsent].
func (k Kit) Baseline(source, march string, neighbours int) Peer {
	return func(job Job) (Runner, error) {
		if !exists(source) {
			return nil, fmt.Errorf("%w: no %s", ErrAbsent, source)
		}
		program, err := k.compile(source, march)
		if err != nil {
			return nil, err
		}
		n := job.Points.Len()
		return &oneShot{run: func() (float64, Answer, error) {
			var ns, others, each float64
			if job.Work == Circles {
				err := scan(exec.Command(program, "circles", strconv.Itoa(n), strconv.Itoa(job.Steps)), "%f drift=%f", &ns, &each)
				return ns * 1e-9 * float64(n*job.Steps), Answer{float64(n), each * float64(n)}, err
			}
			cmd := exec.Command(program, "sum", strconv.Itoa(len(job.Points)), strconv.Itoa(neighbours), strconv.Itoa(n))
			err := scan(cmd, "%f neighbours=%f d2=%f", &ns, &others, &each)
			return ns * 1e-9 * float64(n), Answer{(others + 1) * float64(n), each * float64(n)}, err
		}}, nil
	}
}

// scan runs a command, and reads numbers from what it prints.
func scan(cmd *exec.Cmd, format string, into ...any) error {
	printed, err := output(cmd)
	if err == nil {
		_, err = fmt.Sscanf(printed, format, into...)
	}
	return err
}
